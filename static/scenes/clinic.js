// The story of the screening: a visit, a scan, what the image can show, and a result.

import { building, counter, report, scanner, viewer } from "./clinic/props.js";
import {
  at,
  box,
  CORAL,
  ease,
  INK,
  mix,
  NAVY,
  oval,
  SHADE,
  stroke,
  TEAL,
  WHITE,
  WIDE,
} from "./kit/paint.js";
import { HAIRS, person, SKINS } from "./kit/person.js";
import { chair, clipboard, lamp, outlook, plant, room, shelf, table } from "./kit/room.js";
import { bubble, pop, questionMark, storyteller, walk } from "./kit/story.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {Look} from "./kit/person.js" */
/** @import {Shot} from "./kit/story.js" */

/** @type {Look} */
const PATIENT = {
  skin: SKINS[1],
  hair: "#a9a2ad",
  style: "bob",
  top: "#b98cc2",
  vest: "#6d4577",
  legs: NAVY,
  skirt: true,
  glasses: true,
};
/** @type {Look} */
const GOWNED = { ...PATIENT, top: "#eb9bb4", legs: "#eb9bb4", vest: undefined };
/** @type {Look} */
const DOCTOR = {
  skin: SKINS[4],
  hair: HAIRS.black,
  style: "curls",
  top: TEAL,
  coat: WHITE,
  legs: NAVY,
};
/** @type {Look} */
const RADIOGRAPHER = { skin: SKINS[0], hair: HAIRS.red, style: "tail", top: TEAL, legs: "#277a77" };

const ward = (/** @type {Ctx} */ ctx) => room(ctx, "#d5ebe3", "#aad2c8", "#e3cfae");

/** @type {Shot} */
function scan(ctx, age) {
  ward(ctx);
  outlook(ctx, { x: 160, y: 190, scale: 0.9 }, age, "#eb9bb4");
  plant(ctx, { x: 90, y: 460 }, age);
  scanner(ctx, { x: 560, y: 484 }, ease(age, 1.8, 1));
  person(ctx, GOWNED, { ...walk(age, 230, 385, 2), y: 490, scale: 1.35, turn: 1, mood: "calm" });
  person(ctx, RADIOGRAPHER, {
    x: 860,
    y: 488,
    scale: 1.35,
    face: -1,
    turn: 1,
    now: age + 0.6,
    left: [30, -14 + 2 * Math.sin(age * 4)],
    right: [56, -16],
  });
  at(ctx, { x: 765, y: 496 }, () => {
    oval(ctx, SHADE, 0, 0, 54, 8);
    box(ctx, "#c9d3df", -22, -110, 44, 110, 6);
    box(ctx, WHITE, -58, -118, 124, 14, 7);
    box(ctx, "#c9d3df", -22, -140, 10, 24);
    box(ctx, NAVY, -58, -196, 80, 62, 8);
    stroke(ctx, "#a9d9e6", 4, "M-44-180H-10M-44-166H6M-44-152H-22");
  });
}

/**
 * Every reading has one staging, so that they differ only in what is on the image and the report.
 * @type {(finding: import("./clinic/props.js").Finding, positive: boolean) => Shot}
 */
const reading = (finding, positive) => (ctx, age) => {
  ward(ctx);
  counter(ctx, { x: 560, y: 490 });
  plant(ctx, { x: 880, y: 490, scale: 0.85 }, age);
  viewer(ctx, { x: 410, y: 200 }, finding, ease(age, 0.1, 1.8));
  /** @type {[number, number]} */
  const right = [mix(27, 60, ease(age, 0.3)), mix(2, -76, ease(age, 0.3))];
  person(ctx, DOCTOR, { x: 130, y: 500, scale: 1.45, now: age, turn: 1, mood: "calm", right });
  at(ctx, { x: 616 + 14 * ease(age, 1.6, 0.5), y: 200, alpha: ease(age, 1.6, 0.5) }, () =>
    stroke(ctx, INK, 9, "M-28 0H28M10-18L28 0L10 18"),
  );
  report(
    ctx,
    { x: 785, y: 200, scale: 1.25, angle: 0.04 + 0.01 * Math.sin(age) },
    positive,
    pop(age, 2.1),
  );
};

/** @type {Shot} */
function office(ctx, age) {
  ward(ctx);
  outlook(ctx, { x: 150, y: 180, scale: 0.9 }, age);
  shelf(ctx, { x: 830, y: 150 }, 7);
  plant(ctx, { x: 880, y: 470 }, age);
  oval(ctx, "#d9a98c", 480, 486, 340, 36);
}

/** @type {Record<string, Shot>} */
const SHOTS = {
  clinic(ctx, age) {
    building(ctx, age, ease(age, 1.8, 1));
    const turn = 0.65 + 0.35 * Math.cos(Math.max(0, age - 3) / 1.5);
    person(ctx, PATIENT, { ...walk(age, 170, 440), y: 502, scale: 1.15, turn });
  },
  scan,
  tumour: reading("tumour", true),
  "chance-positive": reading("nothing", true),
  cyst: reading("cyst", true),
  clear: reading("nothing", false),
  result(ctx, age) {
    office(ctx, age);
    lamp(ctx, { x: 480, y: 74 });
    const seats = [
      { x: 285, y: 490, scale: 1.45 },
      { x: 675, y: 490, scale: 1.45, face: -1 },
    ];
    for (const seat of seats) chair(ctx, seat, CORAL);
    const shown = ease(age, 0.5, 1.2);
    person(ctx, PATIENT, {
      ...seats[0],
      seated: true,
      now: age,
      turn: 1,
      mood: "calm",
      left: [14, -6],
      right: [34, -8],
    });
    const holding = () => clipboard(ctx, { x: 12, y: -20, angle: -0.2, scale: 0.8 });
    person(ctx, DOCTOR, {
      ...seats[1],
      seated: true,
      now: age + 0.8,
      turn: 1,
      mood: "calm",
      holding,
      left: [4, -8],
      right: [mix(36, 66, shown), mix(-8, -54, shown)],
    });
    table(ctx, { x: 480, y: 496 }, 190);
    report(
      ctx,
      { x: 480, y: mix(340, 250, shown), scale: mix(0.6, 1.1, shown), angle: -0.04 * shown },
      true,
      pop(age, 1.7),
    );
  },
  "second-scan"(ctx, age) {
    scan(ctx, age);
    at(ctx, { x: 780, y: 120, scale: pop(age, 0.7) }, () => {
      oval(ctx, WHITE, 0, 0, 58);
      ctx.rotate(-1.5 * (1 - ease(age, 0.7, 1.6)));
      stroke(ctx, TEAL, 10, "M30 10A32 32 0 1 1 26-19M29-38L28-17L8-17");
    });
  },
  question(ctx, age) {
    office(ctx, age);
    const seat = { x: 370, y: 494, scale: 1.55 };
    chair(ctx, seat, CORAL);
    const holding = () => report(ctx, { x: 72, y: -50, scale: 0.42, angle: 0.12 }, true);
    person(ctx, PATIENT, {
      ...seat,
      seated: true,
      now: age,
      turn: 1,
      mood: "calm",
      tilt: 0.06,
      holding,
      left: [12, -4],
      right: [54, -16],
    });
    bubble(ctx, { x: 560, y: 130 + 3 * Math.sin(age), scale: pop(age, 0.7) }, "thought", () =>
      questionMark(ctx, { scale: 1.1 }),
    );
  },
};

export const shots = Object.keys(SHOTS);
export const size = () => WIDE;
export const draw = storyteller(SHOTS);
