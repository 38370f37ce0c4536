// The two classrooms. Nobody is in view, since a class could be counted.

import {
  at,
  box,
  CORAL,
  CREAM,
  ease,
  fill,
  GOLD,
  INK,
  NAVY,
  oval,
  PLUM,
  ring,
  scatter,
  stroke,
  TEAL,
  WHITE,
  WOOD,
} from "../kit/paint.js";
import { chair, outlook, plant, room, shelf, table } from "../kit/room.js";

/** @import {Ctx} from "../kit/paint.js" */
/** @import {Shot} from "../kit/story.js" */

const CHALK = "#f4f1e4";

/** @type {(ctx: Ctx, age: number, chalked: () => void, exhibit: () => void) => void} */
function classroom(ctx, age, chalked, exhibit) {
  room(ctx);
  outlook(ctx, { x: 135, y: 180, scale: 0.85 }, age, CORAL);
  shelf(ctx, { x: 850, y: 140 }, 6);
  shelf(ctx, { x: 850, y: 240 }, 7);
  plant(ctx, { x: 870, y: 456 }, age);
  box(ctx, WOOD, 268, 48, 464, 236, 10);
  box(ctx, "#37605a", 280, 60, 440, 212, 4);
  box(ctx, CHALK, 650, 266, 26, 6, 2);
  at(ctx, { x: 500, y: 166 }, () => {
    ctx.beginPath();
    ctx.rect(-220, -106, 440 * ease(age, 0.1, 2.4), 212);
    ctx.clip();
    chalked();
  });
  chair(ctx, { x: 215, y: 500, scale: 1.3 });
  chair(ctx, { x: 765, y: 500, scale: 1.3, face: -1 });
  table(ctx, { x: 490, y: 504 }, 420);
  at(ctx, { x: 490, y: 404 }, exhibit);
}

/** @type {Shot} */
export function poetryClass(ctx, age) {
  const verse =
    "M0 0q6-22 9-8t8 2t9 0t9 2m14 4q3-14 8-6t9 1q7-26 8-6t9 4t9-1m14 2q5-12 9-4t9 0t9 2q6-22 8-4t10 4";
  const chalked = () => {
    for (let i = 0; i < 5; i++)
      at(ctx, { x: -186 + (i % 2) * 26, y: -58 + i * 33, scale: 1 + 0.2 * scatter(i) }, () =>
        stroke(ctx, CHALK, 2.4, verse),
      );
    stroke(
      ctx,
      "#f9dc8a",
      3,
      "M140-78a36 36 0 1 0 36 50a32 32 0 0 1-36-50ZM176-68v14m-7-7h14M86-66v10m-5-5h10",
    );
    stroke(ctx, CHALK, 3, "M84 34q14-14 24 2q10-16 24-8M140 62q10-10 18 1q8-12 18-6");
  };
  classroom(ctx, age, chalked, () => {
    for (const [i, colour] of [NAVY, CORAL, GOLD].entries()) {
      box(ctx, colour, -190 + (i % 2) * 8, -19 * (i + 1), 84, 18, 4);
      box(ctx, CREAM, -178 + (i % 2) * 8, -19 * (i + 1) + 4, 72, 10);
    }
    fill(ctx, PLUM, "M-90 0L-80-78H80L90 0Z");
    for (const face of [1, -1]) {
      at(ctx, { face }, () => {
        fill(ctx, face > 0 ? WHITE : CREAM, "M0-4Q36-18 80-8L72-86Q32-98 0-80Z");
        stroke(
          ctx,
          "#a9a2ad",
          2.5,
          "M14-68Q36-78 58-73M14-54Q32-62 48-61M14-40Q38-50 62-45M14-26Q32-34 50-33",
        );
      });
    }
    at(ctx, { x: 144, y: -26, angle: 0.2 + 0.06 * Math.sin(age * 1.4) }, () => {
      fill(ctx, TEAL, "M0-18C-30-50-12-104 14-124C26-84 26-46 0-18Z");
      stroke(ctx, CREAM, 2.5, "M0 4Q0-60 11-106");
    });
    fill(ctx, INK, "M120 0V-18Q120-26 134-28V-36H154V-28Q168-26 168-18V0Z");
  });
}

/** @type {Shot} */
export function engineeringClass(ctx, age) {
  const chalked = () => {
    stroke(
      ctx,
      CHALK,
      3,
      "M-170-8V-62H-124l7-13l12 26l12-26l12 26l7-13H-6V-22M-6 22V62H-84M-98 62H-170V8M-190-8h40M-180 8h20M-84 46v32M-98 46v32M-21-15L9 15M9-15L-21 15",
    );
    ring(ctx, CHALK, 3, -6, 0, 22);
    stroke(ctx, CHALK, 2.4, "M62-66V62M56 0H196");
    stroke(ctx, "#f9dc8a", 3, "M62 0q16-92 32 0t32 0t32 0t32 0");
  };
  classroom(ctx, age, chalked, () => {
    box(ctx, NAVY, -190, -76, 116, 76, 8);
    box(ctx, "#bfe8d9", -181, -67, 74, 56, 5);
    stroke(ctx, TEAL, 3, "M-176-39q8-36 16 0t16 0t16 0t16 0");
    for (const y of [-56, -26]) oval(ctx, GOLD, -90, y, 8);
    stroke(ctx, CORAL, 4, "M-76-12Q-50-50-22-10");
    at(ctx, { alpha: ease(age, 1.2, 1) }, () => oval(ctx, "#ffe27a66", 0, -64, 50));
    oval(ctx, "#ffe27a", 0, -64, 27);
    stroke(ctx, "#d9805c", 2.5, "M-5-38L-9-64l6 5l4-6l5 6l4-5L5-38");
    box(ctx, "#aeb0b8", -12, -40, 24, 28, 4);
    box(ctx, PLUM, -30, -14, 60, 14, 5);
    at(ctx, { x: 144, y: -16, angle: 0.3 + 0.06 * Math.sin(age * 1.4) }, () => {
      stroke(ctx, TEAL, 18, "M0 0V-78L-62-92");
      stroke(ctx, INK, 5, "M-90-112L-74-108L-70-94L-80-82L-96-86");
      oval(ctx, CREAM, 0, -78, 5);
    });
    fill(ctx, INK, "M112 0C114-36 174-36 176 0Z");
  });
}
