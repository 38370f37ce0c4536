// The agency, outside and in. Nobody is in view, since agents could be counted.

import { pine } from "../kit/nature.js";
import {
  at,
  BARK,
  box,
  CORAL,
  CREAM,
  ease,
  fill,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  scatter,
  stroke,
  WOOD,
  wash,
} from "../kit/paint.js";
import { lamp, outlook, plant, room, table } from "../kit/room.js";

/** @import {Ctx, Place} from "../kit/paint.js" */
/** @import {Shot} from "../kit/story.js" */

/** @type {(ctx: Ctx, place: Place) => void} */
function crest(ctx, place) {
  at(ctx, place, () => {
    fill(ctx, GOLD, "M0-44Q18-32 38-34Q44 24 0 46Q-44 24-38-34Q-18-32 0-44Z");
    oval(ctx, NAVY, 0, -8, 11);
    fill(ctx, NAVY, "M-4-4H4L10 22H-10Z");
  });
}

/** @type {Shot} */
export function agency(ctx, age) {
  box(ctx, wash(ctx, 0, 420, "#5a5f99", "#f3b999"), 0, 0, 961, 430);
  for (let i = 0; i < 30; i++)
    oval(ctx, "#fff3bdbb", scatter(i) * 960, scatter(i + 70) * 150, 1.3 + 0.5 * Math.sin(age + i));
  for (let i = 0; i < 14; i++)
    pine(ctx, { x: i * 74, y: 430, scale: 1.2 + 0.7 * scatter(i) }, i % 2 ? "#47667a" : "#3d5a6e");
  box(ctx, "#5b8a72", 0, 420, 961, 121);
  fill(ctx, "#c9b6ad", "M420 430H540L640 541H320Z");
  at(ctx, { x: 480, y: 432 }, () => {
    stroke(ctx, "#d6d7da", 4, "M-200-220V-320M-216-296h32M-210-310h20M200-220V-256");
    at(ctx, { x: 200, y: -262, angle: 0.5 * Math.sin(age / 1.5) }, () => {
      fill(ctx, "#e9eef5", "M-44-26Q0 34 44-26Z");
      stroke(ctx, "#e9eef5", 3, "M-24-26L0-52L24-26");
      oval(ctx, CORAL, 0, -53, 5);
    });
    box(ctx, "#b9b4c9", -290, -214, 580, 214);
    box(ctx, NAVY, -300, -226, 600, 16, 4);
    for (let i = 0; i < 36; i++) {
      const [x, y] = [-272 + (i % 12) * 46.5, -190 + Math.floor(i / 12) * 60];
      box(ctx, "#56608a", x, y, 32, 38, 3);
      at(ctx, { alpha: ease(age, scatter(i) * 2, 0.6) }, () =>
        box(ctx, "#f9dc8a", x, y, 32, 38, 3),
      );
    }
    box(ctx, "#d9d4e0", -96, -296, 192, 296);
    box(ctx, NAVY, -108, -308, 216, 16, 4);
    oval(ctx, NAVY, 0, -206, 64);
    crest(ctx, { y: -204, scale: 1.05 });
    box(ctx, NAVY, -50, -108, 100, 108, [8, 8, 0, 0]);
    for (const x of [-42, 3]) box(ctx, "#f9dc8a", x, -98, 39, 98);
    for (let i = -8; i <= 8; i++)
      if (Math.abs(i) > 2) oval(ctx, i % 2 ? "#3f7560" : "#356854", i * 38, 0, 28, 20);
  });
}

/** @type {Shot} */
export function office(ctx, age) {
  room(ctx, "#d8dcec", "#aeb6d3", "#b98d66");
  outlook(ctx, { x: 135, y: 180, scale: 0.85 }, age, NAVY);
  plant(ctx, { x: 110, y: 470 }, age);
  box(ctx, WOOD, 288, 56, 424, 226, 10);
  box(ctx, "#bfe0e6", 299, 67, 402, 204, 4);
  fill(
    ctx,
    "#ecd9a2",
    "M322 104q40-26 96-10q4 24-26 40q-14 20 4 34q42 6 34 36q-14 22-28 48q-18-30-16-66q-36-24-38-58ZM478 110q30-26 70-16q70-16 128 8q-8 30-34 44q-4 26-26 32q-22-26-48-14q4 44-34 72q-20-24-20-52q-40-8-26-40q14-14-10-34ZM624 216q24-20 48-2q4 28-44 22Z",
  );
  at(ctx, {}, () => {
    ctx.setLineDash([420 * ease(age, 0.4, 2.2), 999]);
    stroke(ctx, CORAL, 2.5, "M372 118L530 190L610 122");
  });
  for (const [x, y] of [
    [372, 118],
    [530, 190],
    [610, 122],
  ])
    oval(ctx, CORAL, x, y, 6);
  lamp(ctx, { x: 830, y: 110 });
  box(ctx, "#7d88ad", 776, 226, 116, 224, 6);
  for (const y of [236, 306, 376]) {
    box(ctx, "#97a1c2", 785, y, 98, 62, 4);
    line(ctx, CREAM, 6, 820, y + 26, 848, y + 26);
  }
  box(ctx, INK, 450, 322, 100, 110, 24);
  table(ctx, { x: 500, y: 504 }, 400);
  box(ctx, BARK, 334, 318, 44, 30, 9);
  box(ctx, "#d8a860", 316, 336, 112, 68, 8);
  crest(ctx, { x: 372, y: 370, scale: 0.5 });
  box(ctx, "#e9eef5", 470, 346, 104, 58, [6, 6, 0, 0]);
  oval(ctx, "#aeb6d3", 522, 374, 8);
  stroke(ctx, CORAL, 5, "M654 380q16 6 0 16");
  box(ctx, CORAL, 624, 372, 32, 32, [2, 2, 9, 9]);
  at(ctx, { x: 640 + 2 * Math.sin(age * 2), y: 364 }, () =>
    stroke(ctx, "#ffffffaa", 3, "M-6 0q-6-8 0-14t0-14M6 0q-6-8 0-14t0-14"),
  );
}
