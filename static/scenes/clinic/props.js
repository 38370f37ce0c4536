// The clinic's building, its scanner, and the images and reports that come from it.

import { pine, tree, wisp } from "../kit/nature.js";
import {
  at,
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
  path,
  pen,
  ring,
  SHADE,
  scatter,
  stroke,
  TEAL,
  WHITE,
  WOOD,
  wash,
} from "../kit/paint.js";
import { lamp, plant } from "../kit/room.js";

/** @import {Ctx, Place} from "../kit/paint.js" */

const TISSUE = "M-150-128C-100-96-30-104 30-66C92-24 84 62 10 94C-50 118-110 104-150 126Z";

/** @type {(ctx: Ctx, age: number, doorsOpen: number) => void} */
export function building(ctx, age, doorsOpen) {
  box(ctx, wash(ctx, 0, 380, "#a3d8ee", "#fdf1d2"), 0, 0, 961, 420);
  wisp(ctx, { x: 150 + 40 * Math.sin(age / 8), y: 100, scale: 1.3 });
  wisp(ctx, { x: 830 + 24 * Math.sin(age / 8), y: 66, face: -1 });
  for (let i = 0; i < 2; i++) {
    const place = {
      x: ((age * 34 + 120 - i * 46) % 1100) - 70,
      y: 46 + 16 * i + 6 * Math.sin(age + i),
    };
    const wing = 5 * Math.sin(age * 5 + i * 2) - 3;
    at(ctx, place, () =>
      line(ctx, NAVY, 2.5, -13, wing, -6, wing / 2 - 3, 0, 0, 6, wing / 2 - 3, 13, wing),
    );
  }
  fill(ctx, "#b2d2c4", "M0 300Q140 230 300 300Q700 220 961 290V420H0Z");
  box(ctx, "#9ccb72", 0, 380, 961, 161);
  pine(ctx, { x: 200, y: 396, scale: 1.6 });
  tree(ctx, { x: 90, y: 420, scale: 2.1 });
  at(ctx, { x: 590, y: 424 }, () => {
    box(ctx, "#f9e9d2", -290, -280, 580, 280);
    box(ctx, "#e69672", -302, -294, 604, 20, 6);
    box(ctx, CREAM, -104, -340, 208, 340);
    box(ctx, "#e69672", -116, -352, 232, 20, 6);
    for (const x of [-262, -186, 128, 204]) {
      for (const y of [-244, -138]) {
        box(ctx, WHITE, x - 4, y - 4, 66, 80, 6);
        box(ctx, "#a9d9e6", x, y, 58, 72, 3);
        line(ctx, GLINT, 6, x + 12, y + 40, x + 34, y + 12);
        box(ctx, "#8cc7bd", x, y, 58, 16);
      }
    }
    oval(ctx, TEAL, 0, -278, 40);
    fill(ctx, WHITE, "M0-254C-46-284-16-314 0-290C16-314 46-284 0-254Z");
    box(ctx, WHITE, -78, -196, 156, 196);
    box(ctx, "#d5ebe3", -70, -188, 140, 188);
    box(ctx, "#e3cfae", -70, -40, 140, 40);
    lamp(ctx, { y: -150, scale: 0.2 });
    box(ctx, WOOD, -34, -84, 104, 52, 3);
    box(ctx, CREAM, -38, -90, 108, 8, 3);
    plant(ctx, { x: -18, y: -90, scale: 0.24 }, age);
    for (const face of [1, -1]) {
      at(ctx, { face }, () => {
        box(ctx, "#a9d9e6", 1 + 52 * doorsOpen, -188, 69 - 52 * doorsOpen, 188);
        line(ctx, WHITE, 4, 2 + 52 * doorsOpen, -188, 2 + 52 * doorsOpen, -2);
        for (let i = 0; i < 5; i++) {
          oval(ctx, i % 2 ? "#5da463" : "#4f9764", 136 + i * 38, -10, 30, 24 + 6 * scatter(i));
          for (const dx of [-10, 9])
            oval(ctx, "#ffd9e2", 136 + i * 38 + dx, -16 + dx * Math.sin(i * 2), 4);
        }
      });
    }
    box(ctx, TEAL, -98, -218, 196, 26, [12, 12, 4, 4]);
  });
  fill(ctx, "#ecd9b8", "M510 424H670L690 462H961V516H0V462H490Z");
  for (let x = 30; x < 960; x += 90) line(ctx, "#33304a14", 2, x, 464, x + (x - 480) / 16, 514);
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function counter(ctx, place) {
  at(ctx, place, () => {
    oval(ctx, SHADE, 0, 0, 280, 10);
    box(ctx, "#e9eef5", -250, -84, 500, 84, [0, 0, 6, 6]);
    for (const x of [-242, -119, 4, 127]) {
      box(ctx, WHITE, x, -74, 115, 64, 5);
      line(ctx, TEAL, 5, x + 44, -60, x + 72, -60);
    }
    box(ctx, WOOD, -262, -96, 524, 14, 6);
    box(ctx, NAVY, -210, -104, 120, 8, 3);
    oval(ctx, NAVY, -62, -100, 13, 5);
    for (const [i, colour] of [TEAL, GOLD, CORAL].entries()) {
      box(ctx, colour, 130 + (i % 2) * 7, -107 - i * 11, 92, 10, 3);
    }
  });
}

/** Its plates face left. */
export function scanner(/** @type {Ctx} */ ctx, /** @type {Place} */ place, lowered = 0) {
  at(ctx, place, () => {
    oval(ctx, SHADE, 10, 0, 110, 12);
    box(ctx, "#c9d3df", -60, -18, 160, 18, 8);
    box(ctx, WHITE, 10, -350, 84, 336, [26, 26, 0, 0]);
    box(ctx, "#eb9bb4", 66, -326, 10, 290, 5);
    box(ctx, "#c9d3df", -6, -250, 30, 60, 6);
    box(ctx, "#e9eef5", -36, -330, 42, 200, 12);
    box(ctx, WHITE, -128, -362, 140, 62, [30, 22, 8, 14]);
    box(ctx, "#eb9bb4", -106, -338, 70, 9, 4);
    box(ctx, NAVY, -104, -302, 50, 10, [0, 0, 6, 6]);
    at(ctx, { alpha: lowered }, () =>
      fill(ctx, wash(ctx, -292, -160, "#fff3bdcc", "#fff3bd22"), "M-98-292H-60L-38-160H-122Z"),
    );
    box(ctx, "#a9d9e6", -118, -232 + 36 * lowered, 90, 9, 4);
    box(ctx, WHITE, -128, -160, 110, 26, 9);
    box(ctx, NAVY, -124, -164, 90, 7, 3);
    oval(ctx, TEAL, 40, -290, 6);
    box(ctx, NAVY, 26, -270, 28, 20, 4);
  });
}

/** @typedef {"tumour" | "cyst" | "nothing"} Finding */

/** @type {(ctx: Ctx, finding: Finding) => void} */
function image(ctx, finding) {
  box(ctx, "#1f2438", -150, -140, 300, 280, 6);
  at(ctx, {}, () => {
    const glow = ctx.createRadialGradient(-150, 0, 20, -110, 0, 210);
    glow.addColorStop(0, "#8593b3");
    glow.addColorStop(1, "#434e70");
    fill(ctx, glow, TISSUE);
    ctx.clip(path(TISSUE));
    for (let i = 0; i < 16; i++) {
      const y = (i - 7.5) * 15;
      pen(ctx, "#ffffff1c", 1 + 3 * scatter(i));
      ctx.moveTo(-150, y);
      ctx.bezierCurveTo(
        -90,
        y + 50 * scatter(i + 3) - 25,
        -20,
        y * 0.8 + 40 * scatter(i + 7) - 20,
        64,
        8 + y / 6,
      );
      ctx.stroke();
    }
    if (finding === "nothing") return;
    ctx.translate(-24, -8);
    oval(ctx, "#ffffff2a", 0, 0, 25);
    const lump =
      "M-15-6Q-16-16-5-14Q2-21 8-12Q20-11 15-1Q21 10 9 11Q3 21-5 13Q-19 14-14 4Q-21-1-15-6Z";
    if (finding === "tumour") fill(ctx, "#f1f3fa", lump);
    else oval(ctx, "#f1f3fa", 0, 0, 17, 16);
  });
}

/** A screen showing a scan, over which a lens travels as `searched` goes from 0 to 1. */
export function viewer(
  /** @type {Ctx} */ ctx,
  /** @type {Place} */ place,
  /** @type {Finding} */ finding,
  searched = 1,
) {
  at(ctx, place, () => {
    box(ctx, SHADE, -158, -146, 328, 308, 18);
    box(ctx, WHITE, -164, -154, 328, 308, 18);
    image(ctx, finding);
    const [x, y] = [
      -24 + 84 * (1 - searched) * Math.cos(searched * 5),
      -8 + 84 * (1 - searched) * Math.sin(searched * 5 + 1),
    ];
    at(ctx, { x, y }, () => {
      stroke(ctx, GOLD, 13, "M42 42L76 76");
      at(ctx, {}, () => {
        oval(ctx, "#1f2438", 0, 0, 56);
        ctx.clip();
        ctx.scale(1.6, 1.6);
        ctx.translate(-x, -y);
        image(ctx, finding);
      });
      ring(ctx, GOLD, 7, 0, 0, 57);
      stroke(ctx, GLINT, 4, "M-42-14Q-36-36-14-42");
    });
  });
}

/** A sheet 140 by 180, whose mark grows with `stamped`. */
export function report(
  /** @type {Ctx} */ ctx,
  /** @type {Place} */ place,
  /** @type {boolean} */ positive,
  stamped = 1,
) {
  at(ctx, place, () => {
    box(ctx, SHADE, -66, -85, 140, 180, 8);
    box(ctx, WHITE, -70, -90, 140, 180, 8);
    stroke(ctx, INK, 6, "M-48-66H6");
    stroke(ctx, "#cdd1df", 5, "M-48-50H46M-48 68H22");
    ring(ctx, "#e4e7f0", 3, 0, 10, 38);
    at(ctx, { y: 10, scale: stamped }, () => {
      oval(ctx, positive ? CORAL : TEAL, 0, 0, 42);
      stroke(ctx, WHITE, 12, positive ? "M-21 0H21M0-21V21" : "M-21 0H21");
    });
  });
}
