// Stories of classes, teams and agents, and of how gender and height go together in them.

import {
  at,
  BARK,
  box,
  CORAL,
  ease,
  mix,
  oval,
  ring,
  SHADE,
  stroke,
  TEAL,
  WHITE,
  WIDE,
  WOOD,
} from "./kit/paint.js";
import { lamp, outlook, plant, room, shelf } from "./kit/room.js";
import { pop, questionMark, storyteller, walk } from "./kit/story.js";
import { agency, office } from "./people/agents.js";
import { engineeringClass, poetryClass } from "./people/classes.js";
import { card, hooded, portrait, rule } from "./people/figures.js";
import { racingTeam, volleyballTeam } from "./people/teams.js";

/** @import {Shot} from "./kit/story.js" */
/** @import {Trait} from "./people/figures.js" */

/** Belongs to no one story, so that every condition can share it. @type {Shot} */
function hall(ctx, age) {
  room(ctx);
  outlook(ctx, { x: 140, y: 180, scale: 0.85 }, age, TEAL);
  shelf(ctx, { x: 830, y: 230 }, 6);
  lamp(ctx, { x: 830, y: 100 });
  plant(ctx, { x: 850, y: 474, scale: 1.1 }, age);
}

/**
 * Two cards on a notice board, of which one is picked.
 * @type {(traits: [Trait, Trait], chosen: Trait) => Shot}
 */
const board = (traits, chosen) => (ctx, age) => {
  room(ctx);
  box(ctx, SHADE, 156, 50, 660, 410, 16);
  box(ctx, WOOD, 150, 42, 660, 410, 16);
  box(ctx, "#dfb77f", 164, 56, 632, 382, 8);
  plant(ctx, { x: 80, y: 486 }, age);
  plant(ctx, { x: 880, y: 486, face: -1 }, age);
  const picked = ease(age, 1.2, 0.8);
  for (const [i, trait] of traits.entries()) {
    const side = i ? 1 : -1;
    const scale = mix(0.9, 1, ease(age, 0.2, 0.8)) + picked * (trait === chosen ? 0.08 : -0.12);
    at(
      ctx,
      { x: 480 + side * 155, y: 248, scale, angle: side * 0.025 + 0.008 * Math.sin(age + i) },
      () => {
        if (trait === chosen)
          at(ctx, { alpha: picked }, () => box(ctx, TEAL, -129, -164, 258, 328, 24));
        card(ctx, {}, trait, age + i);
        oval(ctx, CORAL, 0, -150, 9);
        at(ctx, { x: 112, y: -144, scale: trait === chosen ? pop(age, 1.8) : 0 }, () => {
          oval(ctx, WHITE, 0, 0, 42);
          oval(ctx, TEAL, 0, 0, 36);
          stroke(ctx, WHITE, 9, "M-16 1L-5 13L17-12");
        });
      },
    );
  }
};

/**
 * Two cards let down on strings: the two values of a trait, with no word on how common each is.
 * @type {(traits: [Trait, Trait]) => Shot}
 */
const mobile = (traits) => (ctx, age) => {
  hall(ctx, age);
  for (const [i, trait] of traits.entries()) {
    const angle = 0.012 * Math.sin(age * 1.3 + i * 2);
    at(ctx, { x: 372 + 244 * i, y: -120 * (1 - ease(age, 0, 1.4)), angle }, () => {
      stroke(ctx, BARK, 3, "M0-20V96");
      card(ctx, { y: 236, scale: 0.92 }, trait, age + i);
      box(ctx, CORAL, -8, 80, 16, 28, 5);
    });
  }
};

/** @type {Record<string, Shot>} */
const SHOTS = {
  "poetry-class": poetryClass,
  "engineering-class": engineeringClass,
  "racing-team": racingTeam,
  "volleyball-team": volleyballTeam,
  agency,
  office,
  "choose-women": board(["women", "men"], "women"),
  "choose-men": board(["women", "men"], "men"),
  "choose-short": board(["short", "tall"], "short"),
  "choose-tall": board(["short", "tall"], "tall"),
  gender: mobile(["women", "men"]),
  height: mobile(["short", "tall"]),
  "meet-man"(ctx, age) {
    hall(ctx, age);
    at(ctx, { x: 490, y: 245, scale: 1.75 * mix(0.85, 1, ease(age, 0, 1.2)) }, () => {
      oval(ctx, SHADE, 3, 4, 107);
      oval(ctx, WHITE, 0, 0, 107);
      portrait(ctx, "men", {
        now: age,
        right: [
          40 + 5 * Math.sin(age * 5) * (1 - ease(age, 2, 2)),
          mix(0, -78, ease(age, 0.3, 0.8)),
        ],
      });
    });
  },
  "meet-tall"(ctx, age) {
    hall(ctx, age);
    rule(ctx, { x: 390, y: 470, scale: 1.75 }, 150);
    hooded(ctx, { ...walk(age, 700, 530, 2.2), y: 474, scale: 1.85, taller: 16, face: -1 });
  },
  question(ctx, age) {
    hall(ctx, age);
    at(ctx, { x: 490, y: 235 + 4 * Math.sin(age), scale: pop(age, 0.3) }, () => {
      oval(ctx, SHADE, 5, 7, 150);
      oval(ctx, WHITE, 0, 0, 150);
      ring(ctx, "#cfe8ee", 12, 0, 0, 130);
      questionMark(ctx, { scale: 2.1 }, TEAL);
    });
  },
};

export const shots = Object.keys(SHOTS);
export const size = () => WIDE;
export const draw = storyteller(SHOTS);
