// Gender is shown only in portraits, which have no height; height only from behind, in a hood.

import {
  at,
  box,
  CORAL,
  CREAM,
  fill,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  PLUM,
  SHADE,
  stroke,
  TEAL,
  WHITE,
} from "../kit/paint.js";
import { HAIRS, person, SKINS } from "../kit/person.js";

/** @import {Ctx, Place} from "../kit/paint.js" */
/** @import {Look, Pose} from "../kit/person.js" */
/** @typedef {"women" | "men" | "short" | "tall"} Trait */

/** @type {Look} */
const HOODED = { skin: SKINS[2], hair: TEAL, style: "bald", top: TEAL, legs: NAVY };
/** @type {Record<"women" | "men", Look>} */
const SITTERS = {
  women: { skin: SKINS[2], hair: HAIRS.black, style: "long", top: TEAL, legs: NAVY },
  men: { skin: SKINS[2], hair: HAIRS.black, style: "short", top: TEAL, legs: NAVY, beard: true },
};
const SYMBOLS = {
  women: "M0 4a11 11 0 1 1 .1 0V21M-8 13H8",
  men: "M4-4a11 11 0 1 0 .1 .1L15-15M4-16H16V-4",
};

/** @type {(ctx: Ctx, place: Place, gender: "women" | "men") => void} */
function symbol(ctx, place, gender) {
  at(ctx, place, () => {
    oval(ctx, PLUM, 0, 0, 30);
    stroke(ctx, WHITE, 4.5, SYMBOLS[gender]);
  });
}

/** Head and shoulders in a circle of radius 100. */
export function portrait(
  /** @type {Ctx} */ ctx,
  /** @type {"women" | "men"} */ gender,
  /** @type {Pose} */ pose,
) {
  at(ctx, {}, () => {
    oval(ctx, "#cfe8ee", 0, 0, 100);
    ctx.clip();
    person(ctx, SITTERS[gender], { y: 272, scale: 1.8, turn: 0.2, ...pose });
  });
  symbol(ctx, { x: 74, y: 76 }, gender);
}

/** @type {(ctx: Ctx, pose: Pose & Place) => void} */
export function hooded(ctx, pose) {
  const holding = () => {
    fill(ctx, TEAL, "M-22-50H22L26 16Q0 22-26 16Z");
    oval(ctx, SHADE, 0, -57, 21, 8);
    oval(ctx, CREAM, 0, -89, 31, 29);
    oval(ctx, "#3aa39e", 0, -85, 28, 28);
    stroke(ctx, "#277a77", 1.8, "M0-112V-58M0 4V18M-23 10Q0 15 23 10");
    stroke(ctx, "#dba02c", 5, "M-11-46L-16-56M11-46L16-56");
    box(ctx, GOLD, -16, -50, 32, 46, [12, 12, 6, 6]);
    box(ctx, "#dba02c", -11, -26, 22, 17, 4);
  };
  person(ctx, HOODED, { ...pose, turn: 0, holding });
}

/** A rule 230 units high, with the story's dividing height marked at 190 and carried `reach` across. */
export function rule(
  /** @type {Ctx} */ ctx,
  /** @type {Place} */ place,
  /** @type {number} */ reach,
) {
  at(ctx, place, () => {
    box(ctx, SHADE, -11, -228, 26, 228, 4);
    box(ctx, CREAM, -13, -230, 26, 230, 4);
    for (let i = 1; i < 23; i++) line(ctx, INK, 1.2, 12, -10 * i, i % 5 === 4 ? -3 : 5, -10 * i);
    for (let x = 16; x < reach; x += 12) line(ctx, CORAL, 3, x, -190, x + 6, -190);
    fill(ctx, CORAL, "M-20-199L-2-190L-20-181Z");
  });
}

/** A card 240 by 310 that stands for one trait. */
export function card(
  /** @type {Ctx} */ ctx,
  /** @type {Place} */ place,
  /** @type {Trait} */ trait,
  now = 0,
) {
  at(ctx, place, () => {
    box(ctx, SHADE, -115, -148, 240, 310, 16);
    box(ctx, WHITE, -120, -155, 240, 310, 16);
    if (trait === "women" || trait === "men") {
      at(ctx, { y: -22 }, () => portrait(ctx, trait, { now }));
      stroke(ctx, "#cdd1df", 7, "M-86 110H30M-86 130H70");
    } else {
      box(ctx, "#cfe8ee", -106, -141, 212, 282, 8);
      rule(ctx, { x: -66, y: 130, scale: 1.1 }, 146);
      const build = trait === "tall" ? { scale: 1.16, taller: 16 } : { scale: 0.98, taller: -14 };
      hooded(ctx, { x: 22, y: 128, now, ...build });
    }
  });
}
