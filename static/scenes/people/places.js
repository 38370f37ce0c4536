// Where the classes, teams and agents are found. Nobody is in view: a group could be counted.

import { pine, tree, wisp } from "../kit/nature.js";
import {
  at,
  BARK,
  box,
  CORAL,
  CREAM,
  clamp,
  ease,
  fill,
  GLINT,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  PLUM,
  ring,
  SHADE,
  scatter,
  stroke,
  TEAL,
  WHITE,
  WOOD,
  wash,
} from "../kit/paint.js";
import { chair, lamp, outlook, plant, room, shelf, table } from "../kit/room.js";

/** @import {Ctx, Place} from "../kit/paint.js" */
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

/** @type {(ctx: Ctx, place: Place) => void} */
export function crest(ctx, place) {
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
