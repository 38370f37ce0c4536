// The story of the cab: a street at night, two companies, a witness and a court's test.

import { tree } from "./kit/nature.js";
import { at, CORAL, CREAM, ease, fill, GOLD, mix, oval, stroke, WIDE } from "./kit/paint.js";
import { HAIRS, person, SKINS } from "./kit/person.js";
import { clipboard } from "./kit/room.js";
import { bubble, pop, questionMark, storyteller } from "./kit/story.js";
import {
  BLUE,
  badge,
  cab,
  courthouse,
  day,
  GREEN,
  garage,
  night,
  streetLamp,
  unknownCab,
} from "./street/town.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {Look} from "./kit/person.js" */
/** @import {Shot} from "./kit/story.js" */

/** @type {Look} */
const WITNESS = {
  skin: SKINS[1],
  hair: HAIRS.brown,
  style: "short",
  top: CORAL,
  coat: "#e0a94e",
  legs: "#4a3c52",
};
/** @type {Look} */
const OFFICIAL = {
  skin: SKINS[3],
  hair: HAIRS.black,
  style: "bun",
  top: CREAM,
  coat: "#a8566b",
  legs: "#35263f",
  glasses: true,
};

/** Slows to a stop, from 0 to 1. */
const brake = (/** @type {number} */ age, length = 2.6) => 1 - (1 - Math.min(1, age / length)) ** 3;

/** @type {(ctx: Ctx, age: number, place: import("./kit/paint.js").Place) => void} */
function noteTaker(ctx, age, place) {
  const holding = () => clipboard(ctx, { x: 30, y: -30, angle: 0.2 });
  /** @type {[number, number]} */
  const left = [22 + 3 * Math.sin(age * 5), -28 + 3 * Math.sin(age)];
  person(ctx, OFFICIAL, {
    ...place,
    now: age + 0.7,
    turn: 1,
    mood: "calm",
    holding,
    left,
    right: [46, -16],
  });
}

/**
 * Both accounts of the errors have one staging: each cab is taken for the other kind. They differ
 * only in whether the paint changes under the court's eye, or the witness is unsure.
 * @type {(ctx: Ctx, age: number, faded: boolean) => void}
 */
function confusion(ctx, age, faded) {
  night(ctx, age);
  streetLamp(ctx, 95);
  streetLamp(ctx, 865);
  const share = ease(age, 0.7, 1.3);
  for (const [i, [own, other]] of [
    [GREEN, BLUE],
    [BLUE, GREEN],
  ].entries()) {
    const side = i ? 1 : -1;
    const place = { x: 480 + side * 255, y: 484, scale: 1.2, face: -side };
    cab(ctx, place, own, faded ? { towards: other, share } : undefined);
    bubble(
      ctx,
      { x: 480 + side * 190, y: 150, face: side, scale: pop(age, 1.7 + 0.4 * i) },
      "thought",
      () => cab(ctx, { y: 44, scale: 0.72, face: -side }, other),
    );
  }
  const place = { x: 480, y: 494, scale: 1.2 };
  if (faded) return noteTaker(ctx, age, place);
  person(ctx, WITNESS, {
    ...place,
    now: age,
    turn: Math.sin(age * 0.9 - 1.6),
    right: [mix(27, 24, share) + 30 * Math.sin(share * Math.PI), mix(2, -84, share)],
    mood: "unsure",
    tilt: -0.1 * share,
  });
}

/** @type {Record<string, Shot>} */
const SHOTS = {
  "night-street"(ctx, age) {
    night(ctx, age);
    streetLamp(ctx, 270);
    const x = mix(-170, 1230, ease(age, 0, 4.5));
    // The story does not say what was hit, so only the jolt is shown.
    const jolt = Math.sin(Math.PI * ease(age, 1.4, 0.45));
    unknownCab(ctx, { x, y: 482 - 12 * jolt, scale: 1.15, angle: -0.07 * jolt });
    at(ctx, { x: 375, y: 425, scale: 1.7 * pop(age, 1.25) * (1 - ease(age, 2.2, 0.5)) }, () =>
      fill(
        ctx,
        GOLD,
        "M0-40L9-15L34-26L19-3L42 10L15 13L16 38L-2 19L-22 36L-18 10L-43 2L-18-7L-28-32L-8-17Z",
      ),
    );
    for (let i = 0; i < 4; i++) {
      const puff = (age / 2 + i / 4) % 1;
      at(ctx, { alpha: 0.3 * Math.sin(puff * Math.PI) }, () =>
        oval(ctx, "#ccc", x - 155 - 70 * puff, 456 - 20 * puff, 7 + 14 * puff),
      );
    }
  },
  "two-companies"(ctx, age) {
    day(ctx, age);
    tree(ctx, { x: 480, y: 392, scale: 1.25 }, "#e0a04e");
    for (const [i, company] of [GREEN, BLUE].entries()) {
      const side = i ? 1 : -1;
      garage(ctx, 480 + side * 250, company);
      cab(
        ctx,
        { x: 480 + side * mix(660, 240, brake(age)), y: 486, scale: 1.2, face: -side },
        company,
      );
    }
  },
  witness(ctx, age) {
    night(ctx, age);
    streetLamp(ctx, 160);
    const told = ease(age, 0.5, 0.8);
    /** @type {[number, number]} */
    const right = [mix(27, 62, told), mix(2, -50, told) + 2 * Math.sin(age * 2)];
    person(ctx, WITNESS, { x: 290, y: 500, scale: 1.45, now: age, turn: 1, mood: "calm", right });
    noteTaker(ctx, age, { x: 660, y: 500, scale: 1.4, face: -1 });
    bubble(ctx, { x: 480, y: 128, scale: 1.15 * pop(age, 0.9) }, "said", () =>
      cab(ctx, { y: 44, scale: 0.72 }, BLUE),
    );
  },
  "court-test"(ctx, age) {
    night(ctx, age);
    courthouse(ctx, { x: 300, y: 382, scale: 1.1 });
    streetLamp(ctx, 590);
    unknownCab(ctx, { x: mix(-170, 320, brake(age)), y: 476, scale: 1.1 });
    for (const x of [130, 510]) {
      at(ctx, { x, y: 504 }, () => {
        fill(ctx, "#ee8f45", "M-4-46H4L16-5H22V0H-22V-5H-16Z");
        stroke(ctx, CREAM, 7, "M-6-23H6");
      });
    }
    noteTaker(ctx, age, { x: 740, y: 504, scale: 1.35, face: -1 });
  },
  "mistaken-eye": (ctx, age) => confusion(ctx, age, false),
  "old-paint": (ctx, age) => confusion(ctx, age, true),
  question(ctx, age) {
    night(ctx, age);
    streetLamp(ctx, 130);
    streetLamp(ctx, 830);
    cab(ctx, { x: 480, y: 490, scale: 1.55 });
    const y = 176 + 4 * Math.sin(age * 1.2);
    badge(ctx, { x: 325, y: y + 24, scale: 2 * pop(age, 1) }, GREEN);
    badge(ctx, { x: 635, y: y + 24, scale: 2 * pop(age, 1) }, BLUE);
    at(ctx, { x: 480, y, scale: pop(age, 0.5) }, () => {
      oval(ctx, CREAM, 0, 0, 76);
      fill(ctx, CREAM, "M-20 68L0 100L20 68Z");
      questionMark(ctx, { scale: 1.15 });
    });
  },
};

export const shots = Object.keys(SHOTS);
export const size = () => WIDE;
export const draw = storyteller(SHOTS);
