// Walls and furniture, for every scene that has an indoors.

import { tree, wisp } from "./nature.js";
import {
  at,
  BARK,
  box,
  CORAL,
  CREAM,
  fill,
  GLINT,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  PLUM,
  SHADE,
  scatter,
  stroke,
  TEAL,
  WHITE,
  WOOD,
  wash,
} from "./paint.js";

/** @import {Ctx, Place} from "./paint.js" */

/** The wall meets the floor at y = 420. */
export function room(
  /** @type {Ctx} */ ctx,
  wall = "#f6e3c3",
  panel = "#e9cda3",
  floor = "#cf9f6e",
) {
  box(ctx, wall, 0, 0, 961, 420);
  for (let x = 20; x < 960; x += 64) box(ctx, "#ffffff1f", x, 0, 32, 320);
  box(ctx, panel, 0, 320, 961, 100);
  box(ctx, CREAM, 0, 314, 961, 8);
  box(ctx, floor, 0, 418, 961, 123);
  for (let i = -7; i <= 7; i++) line(ctx, "#33304a12", 2, 480 + i * 72, 420, 480 + i * 112, 541);
  box(ctx, wash(ctx, 420, 460, SHADE, "#33304a00"), 0, 420, 961, 40);
  box(ctx, CREAM, 0, 408, 961, 13);
}

/** @type {(ctx: Ctx, place: Place, age: number, curtains?: string) => void} */
export function outlook(ctx, place, age, curtains = GOLD) {
  at(ctx, place, () => {
    box(ctx, WHITE, -84, -100, 168, 200, 8);
    at(ctx, {}, () => {
      box(ctx, wash(ctx, -90, 90, "#a3d8ee", "#fdf1d2"), -75, -91, 150, 182);
      ctx.clip();
      wisp(ctx, { x: 36 * Math.sin(age / 7 - 0.6), y: -38, scale: 0.8 });
      oval(ctx, "#9cc795", -20, 100, 130, 52);
      tree(ctx, { x: 34, y: 92, scale: 0.8 });
    });
    stroke(ctx, WHITE, 6, "M0-92V92M-76-6H76");
    box(ctx, WHITE, -96, 92, 192, 12, 5);
    for (const face of [1, -1]) {
      at(ctx, { face }, () => {
        fill(ctx, curtains, "M48-108H102V84H78Q80 50 88 24Q52-20 48-108Z");
        stroke(ctx, SHADE, 2.5, "M68-100Q72-30 92 16M86-100Q88-40 96 6M87 24H101");
      });
    }
    stroke(ctx, BARK, 6, "M-110-108H110");
  });
}

/** @type {(ctx: Ctx, place: Place, age: number) => void} */
export function plant(ctx, place, age) {
  at(ctx, place, () => {
    oval(ctx, SHADE, 0, 0, 36, 7);
    for (const i of [-2, 2, -1, 1, 0]) {
      const angle = i * 0.42 + 0.025 * Math.sin(age + i);
      at(ctx, { y: -40, angle, scale: 1 - Math.abs(i) * 0.13 }, () => {
        fill(ctx, i % 2 ? "#3f8a68" : "#5da463", "M0-20C-34-56-14-96 0-112C14-96 34-56 0-20Z");
        stroke(ctx, "#2c6b50", 2.5, "M0 0V-84");
      });
    }
    fill(ctx, "#d9805c", "M-27-44H27L20 0H-20Z");
    box(ctx, "#e69672", -31, -50, 62, 13, 4);
  });
}

/** @type {(ctx: Ctx, place: Place, width: number) => void} */
export function table(ctx, place, width) {
  at(ctx, place, () => {
    oval(ctx, SHADE, 0, 0, width * 0.56, 9);
    for (const side of [-1, 1])
      line(ctx, BARK, 11, side * (width / 2 - 24), -84, side * (width / 2 - 14), -4);
    box(ctx, BARK, 14 - width / 2, -92, width - 28, 20);
    box(ctx, WOOD, -width / 2, -100, width, 14, 6);
  });
}

/** Fits a seated person at the same place. */
export function chair(/** @type {Ctx} */ ctx, /** @type {Place} */ place, colour = TEAL) {
  at(ctx, place, () => {
    stroke(ctx, BARK, 6, "M-24-40L-30-3M26-40L32-3");
    box(ctx, colour, -36, -112, 20, 76, 9);
    box(ctx, colour, -34, -47, 70, 14, 7);
  });
}

/** @type {(ctx: Ctx, place: Place, books: number) => void} */
export function shelf(ctx, place, books) {
  at(ctx, place, () => {
    for (let i = 0; i < books; i++) {
      const [x, height] = [(i - books / 2) * 18, 40 + 18 * scatter(i + books)];
      box(ctx, [CORAL, NAVY, GOLD, TEAL, PLUM][(i + books) % 5], x, -height, 16, height, 2);
      line(ctx, GLINT, 3, x + 4, 10 - height, x + 12, 10 - height);
    }
    box(ctx, SHADE, -books * 9 - 10, 4, books * 18 + 24, 10, 4);
    box(ctx, WOOD, -books * 9 - 14, 0, books * 18 + 28, 9, 4);
  });
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function lamp(ctx, place) {
  at(ctx, place, () => {
    stroke(ctx, INK, 3, "M0-200V-30");
    oval(ctx, "#fff3bd", 0, 0, 12);
    fill(ctx, CORAL, "M-38 0C-36-44 36-44 38 0Z");
    stroke(ctx, GLINT, 3, "M-24-10Q-20-22-8-25");
  });
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function clipboard(ctx, place) {
  at(ctx, place, () => {
    box(ctx, BARK, -18, -24, 36, 48, 3);
    box(ctx, WHITE, -15, -19, 30, 40, 1);
    box(ctx, "#aeb0b8", -7, -26, 14, 9, 2);
    stroke(ctx, "#b9bdd0", 2, "M-9-8H9M-9 0H9M-9 8H3");
  });
}
