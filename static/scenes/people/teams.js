// The two sports grounds. Nobody is in view, since a team could be counted.

import { pine, tree, wisp } from "../kit/nature.js";
import {
  at,
  box,
  CORAL,
  CREAM,
  clamp,
  fill,
  GLINT,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  ring,
  SHADE,
  scatter,
  stroke,
  TEAL,
  WHITE,
  wash,
} from "../kit/paint.js";
import { table } from "../kit/room.js";

/** @import {Ctx, Place} from "../kit/paint.js" */
/** @import {Shot} from "../kit/story.js" */

/** @type {Shot} */
function field(ctx, age) {
  box(ctx, wash(ctx, 0, 320, "#a3d8ee", "#fdf1d2"), 0, 0, 961, 360);
  wisp(ctx, { x: 220 + 40 * Math.sin(age / 8), y: 140, scale: 1.2 });
  wisp(ctx, { x: 780 + 24 * Math.sin(age / 8), y: 160, face: -1 });
  fill(ctx, "#b2d2c4", "M0 270Q160 200 360 270Q700 190 961 260V360H0Z");
  for (let i = 0; i < 15; i++)
    (i % 3 ? tree : pine)(
      ctx,
      { x: i * 68 + 20 * scatter(i), y: 326, scale: 0.55 + 0.35 * scatter(i + 5) },
      i % 2 ? "#76b27c" : "#66a67e",
    );
  box(ctx, "#9ccb72", 0, 320, 961, 221);
  stroke(ctx, CREAM, 2, "M0 20Q480 100 960 20");
  for (let i = 1; i < 20; i++) {
    const share = i / 20;
    const place = {
      x: 960 * share,
      y: 20 + 160 * share * (1 - share),
      angle: 0.17 - 0.34 * share + 0.08 * Math.sin(age * 2 + i),
    };
    at(ctx, place, () => fill(ctx, [CORAL, GOLD, TEAL, CREAM][i % 4], "M-15 0H15L0 34Z"));
  }
}

/** @type {(ctx: Ctx) => void} */
function trophy(ctx) {
  table(ctx, { x: 110, y: 506, scale: 0.7 }, 170);
  at(ctx, { x: 110, y: 436 }, () => {
    stroke(ctx, "#dba02c", 5, "M-22-66C-52-70-40-36-14-38M22-66C52-70 40-36 14-38");
    fill(ctx, GOLD, "M-27-76H27Q27-32 5-28V-16L16-10H-16L-5-16V-28Q-27-32-27-76Z");
    stroke(ctx, GLINT, 4, "M-16-66Q-16-48-9-42");
    box(ctx, INK, -22, -11, 44, 11, 2);
  });
}

/** @type {Shot} */
export function racingTeam(ctx, age) {
  field(ctx, age);
  box(ctx, "#e3bf8c", 0, 392, 961, 149);
  for (let i = 0; i < 40; i++)
    oval(ctx, "#cfa56e", scatter(i) * 960, 404 + scatter(i + 50) * 130, 7, 2);
  for (let x = 30; x < 960; x += 100) line(ctx, WHITE, 7, x, 336, x, 392);
  stroke(ctx, WHITE, 7, "M0 336H960M0 362H960");
  stroke(ctx, WHITE, 10, "M830 400V220");
  oval(ctx, WHITE, 830, 200, 36);
  ring(ctx, CORAL, 11, 830, 200, 25);
  trophy(ctx);
  const share = clamp(age / 2.8);
  const trot = 1 - share ** 3;
  const place = {
    x: 250 + 240 * Math.sin((share * Math.PI) / 2),
    y: 492 - 5 * trot * Math.abs(Math.sin(age * 6)),
    scale: 1.25,
  };
  horse(ctx, place, age, trot);
}

/** @type {(ctx: Ctx, place: Place, age: number, trot: number) => void} */
function horse(ctx, place, age, trot) {
  const [coat, mane] = ["#a8643c", "#4a2f2a"];
  at(ctx, place, () => {
    oval(ctx, SHADE, 4, 0, 110, 9);
    at(ctx, { x: -82, y: -140, angle: 0.1 * Math.sin(age * 2) + 0.4 * trot }, () =>
      fill(ctx, mane, "M4-6C-50-16-30 50-52 84C-4 78-16 26 6 12Z"),
    );
    for (const [i, x] of [-48, 66, -66, 48].entries()) {
      const swing = trot * Math.sin(age * 6 + (i % 3 ? Math.PI : 0));
      const colour = i < 2 ? "#8a4f30" : coat;
      at(ctx, { x, y: -108, angle: 0.4 * swing }, () => {
        fill(ctx, colour, "M-20-14H18L8 56H-8Z");
        at(
          ctx,
          { y: 54, angle: 0.5 * Math.max(0, trot * Math.cos(age * 6 + (i % 3 ? 0 : Math.PI))) },
          () => {
            stroke(ctx, colour, 14, "M0 0V28");
            stroke(ctx, CREAM, 13, "M0 32V44");
            fill(ctx, mane, "M-8 44H8L12 55H-8Z");
          },
        );
      });
    }
    fill(
      ctx,
      coat,
      "M-88-120C-90-166-40-160-10-152Q30-148 56-162L82-112Q76-82 30-84Q-10-80-44-90Q-86-84-88-120Z",
    );
    at(ctx, { x: 56, y: -136, angle: 0.035 * Math.sin(age * 1.5) }, () => {
      fill(ctx, mane, "M-34-14C-30-60 0-104 42-102L20-40Z");
      fill(
        ctx,
        coat,
        "M-24-12Q-2-78 34-96L36-118L50-98Q66-92 72-78L98-44Q102-26 82-24Q60-36 48-48Q36-20 26 26Z",
      );
      stroke(ctx, CREAM, 6, "M63-84L88-50");
      fill(ctx, mane, "M34-100Q60-106 62-86Q46-84 34-100Z");
      oval(ctx, INK, 56, -73, 3.5);
      oval(ctx, mane, 91, -39, 2.5);
      stroke(ctx, CORAL, 3, "M84-60L68-33M38-90Q44-56 74-43Q30 6-24-22");
    });
    box(ctx, TEAL, -42, -158, 72, 54, [6, 6, 12, 12]);
    stroke(ctx, GOLD, 3, "M-35-112H23");
    fill(ctx, mane, "M-34-166Q-6-150 22-168Q26-126-4-126Q-32-128-34-166Z");
    stroke(ctx, "#d6d7da", 3, "M-3-128V-100l-7 12h14l-7-12");
  });
}

/** @type {Shot} */
export function volleyballTeam(ctx, age) {
  field(ctx, age);
  box(ctx, "#e3bf8c", 0, 372, 961, 169);
  for (let i = 0; i < 40; i++)
    oval(ctx, "#cfa56e", scatter(i) * 960, 384 + scatter(i + 50) * 150, 7, 2);
  stroke(ctx, WHITE, 5, "M310 390H770L890 516H210ZM262 450H828");
  for (let x = 260; x < 830; x += 19) line(ctx, "#33304a88", 1.5, x, 216, x, 316);
  for (let y = 235; y < 316; y += 20) line(ctx, "#33304a88", 1.5, 250, y, 836, y);
  stroke(ctx, WHITE, 9, "M250 216H836M250 316H836");
  for (const x of [246, 840]) {
    oval(ctx, SHADE, x, 452, 26, 6);
    line(ctx, NAVY, 10, x, 200, x, 448);
    box(ctx, CORAL, x - 12, 340, 24, 112, 9);
  }
  trophy(ctx);
  const flown = clamp(age / 2.8);
  const height = 300 * (1 - flown) ** 1.2 * Math.abs(Math.cos(flown * 2.5 * Math.PI));
  const x = 330 + 230 * Math.sin((flown * Math.PI) / 2) + 3 * Math.sin(age * 1.5);
  oval(ctx, SHADE, x, 500, 50 - height / 12, 9);
  at(ctx, { x, y: 448 - height, angle: x / 52 }, () => {
    oval(ctx, WHITE, 0, 0, 52);
    ctx.clip();
    for (const [i, colour] of [GOLD, TEAL, CORAL].entries()) {
      at(ctx, { angle: (i * 2 * Math.PI) / 3 }, () => {
        fill(ctx, colour, "M17 6Q38-24 14-58L40-50Q54-20 32 18Z");
        stroke(ctx, NAVY, 2, "M0 0Q18-28-6-54M17 6Q38-24 14-58M32 18Q54-20 40-50");
      });
    }
    ring(ctx, NAVY, 4, 0, 0, 52);
  });
}
