// The parts of the pond that hold still: its banks, and the cloud.

import { pine, tree, wisp } from "../kit/nature.js";
import {
  at,
  BARK,
  box,
  CREAM,
  fill,
  GOLD,
  line,
  oval,
  SHADE,
  scatter,
  stroke,
  WHITE,
  wash,
} from "../kit/paint.js";

/** @import {Ctx} from "../kit/paint.js" */

const SHORE =
  "M480 192C590 186 690 200 765 228C850 250 905 290 885 345C868 400 770 436 660 446C570 456 540 450 480 452C420 450 390 456 300 446C190 436 92 400 75 345C55 290 110 250 195 228C270 200 370 186 480 192Z";

/** @param {Ctx} ctx */
export function banks(ctx) {
  box(ctx, wash(ctx, 0, 150, "#a3d8ee", "#fdf1d2"), 0, 0, 961, 200);
  oval(ctx, "#fff6d066", 150, 58, 46);
  oval(ctx, "#fff3bd", 150, 58, 29);
  wisp(ctx, { x: 340, y: 62, scale: 0.8 });
  wisp(ctx, { x: 700, y: 52, face: -1 });
  fill(ctx, "#b2d2c4", "M0 120Q120 70 260 116Q400 76 540 112Q720 62 961 118V200H0Z");
  fill(ctx, "#9cc795", "M0 132Q170 104 360 142Q600 108 760 134Q880 116 961 128V220H0Z");
  for (let i = 0; i < 26; i++) {
    const place = { x: i * 38 + scatter(i) * 26, y: 166, scale: 0.26 + scatter(i + 40) * 0.2 };
    (i % 3 ? tree : pine)(ctx, place, i % 2 ? "#76b27c" : "#66a67e");
  }
  fill(ctx, wash(ctx, 150, 540, "#b9d97e", "#7dba62"), "M0 166Q480 150 961 166V541H0Z");
  fill(ctx, "#5da45633", "M0 500Q200 470 420 512Q700 480 961 504V541H0Z");
  for (let i = 0; i < 150; i++) {
    const y = 180 + scatter(i + 200) * 360;
    at(ctx, { x: scatter(i) * 960, y, scale: y / 480 }, () => {
      stroke(ctx, "#58a058", 2, "M-3 0L-6-7M0 0V-10M3 0L6-7");
      if (i % 4) return;
      for (let a = 0; a < 5; a++)
        oval(ctx, CREAM, 4 * Math.sin(a * 1.26), 4 * Math.cos(a * 1.26) - 13, 2.8);
      oval(ctx, GOLD, 0, -13, 2.5);
    });
  }
  stroke(ctx, "#ecd9a2", 24, SHORE);
  stroke(ctx, "#b7e3d8", 7, SHORE);
  fill(ctx, wash(ctx, 190, 450, "#86cddb", "#4ea7c9", "#4299c2"), SHORE);
  oval(ctx, "#2a7fb31c", 480, 335, 340, 92);
  oval(ctx, "#2a7fb31c", 480, 340, 240, 60);
  for (const face of [1, -1]) at(ctx, { x: 480, face }, () => shoreline(ctx, face));
}

/** Both sides have the same features, so that neither draws the eye. */
function shoreline(/** @type {Ctx} */ ctx, /** @type {number} */ face) {
  pine(ctx, { x: 385, y: 196, scale: 0.9 });
  tree(ctx, { x: 445, y: 232, scale: 1.3, face });
  for (const [x, y, r] of [
    [340, 300, 17],
    [366, 318, 12],
    [312, 272, 11],
  ]) {
    at(ctx, { x, y, scale: r / 17 }, () => fill(ctx, "#62b572", "M0 0L16-3A17 7 0 1 0 15 4Z"));
  }
  at(ctx, { x: 337, y: 299 }, () =>
    fill(ctx, "#ffd9e2", "M0 0Q-11 0-10-9L-4-6L0-13L4-6L10-9Q11 0 0 0Z"),
  );
  for (let i = 0; i < 7; i++) {
    const [x, top, lean] = [398 + i * 5, 268 + scatter(i) * 26, (i - 3) * 3];
    line(ctx, "#3f8a58", 2.5, x, 328, x + lean, top);
    if (i % 2) line(ctx, BARK, 6, x + lean * 0.9, top + 5, x + lean * 0.7, top + 17);
  }
  for (const [x, y, scale] of [
    [205, 466, 1],
    [232, 466, 0.6],
    [420, 338, 0.8],
  ]) {
    at(ctx, { x, y, scale }, () => {
      oval(ctx, SHADE, 0, 0, 24, 5);
      fill(ctx, "#aeb0b8", "M-20 0Q-20-18-2-19Q18-19 20 0Z");
      stroke(ctx, "#d6d7da", 3, "M-11-10Q-8-14-1-14");
    });
  }
}

export const CLOUD_HEIGHT = 335;

/** @param {Ctx} ctx */
export function cloud(ctx) {
  oval(ctx, "#1d4d7a26", 480, 292, 385, 38);
  oval(ctx, "#dde7f6", 480, 205, 390, 80);
  billows(ctx, "#c3d3ec", "#dde7f6", 262, 355, 11, 34);
  billows(ctx, "#d0ddf1", "#eff4fc", 206, 385, 10, 42);
  billows(ctx, "#e0e9f7", WHITE, 124, 300, 9, 52);
}

/** @type {(ctx: Ctx, shade: string, light: string, y: number, reach: number, count: number, least: number) => void} */
function billows(ctx, shade, light, y, reach, count, least) {
  for (const lit of [0, 1]) {
    for (let i = 0; i < count; i++) {
      const out = (2 * i) / (count - 1) - 1;
      const r = least * (1.25 + 0.3 * Math.sin(i * 2.4 + count) - 0.25 * out ** 4);
      const level = y + (200 - y) * 0.2 * out ** 4 + 7 * Math.sin(i * 1.7);
      oval(
        ctx,
        lit ? light : shade,
        480 + out * reach - 3 * lit,
        level - 7 * lit,
        r * 1.15 - 3 * lit,
        r - 5 * lit,
      );
    }
  }
}
