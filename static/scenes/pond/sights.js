// The explosion, the other things that might be causing it, and the stopwatch.

import {
  at,
  box,
  CORAL,
  CREAM,
  ease,
  fill,
  GLINT,
  GOLD,
  INK,
  line,
  NAVY,
  oval,
  ring,
  scatter,
  sprite,
  stroke,
  TAU,
  TEAL,
  WHITE,
} from "../kit/paint.js";

/** @import {Ctx} from "../kit/paint.js" */

export const EXPLOSION_LENGTH = 1;

const BURST =
  "M-50 12L-98-4L-64-22L-104-62L-56-60L-66-116L-26-86L0-146L24-88L68-120L57-62L106-60L65-22L98-2L50 12Q0 26-50 12Z";

/** Depends on its age alone, and is at full size in its first frame. */
export function explosion(/** @type {Ctx} */ ctx, /** @type {number} */ age) {
  const spent = age / EXPLOSION_LENGTH;
  const spread = 1 - (1 - spent) ** 3;
  at(ctx, { x: 480, y: 312 }, () => {
    at(ctx, { alpha: 1 - spent }, () =>
      ring(ctx, WHITE, 5, 0, 10, 90 + 230 * spread, 22 + 80 * spread),
    );
    for (let i = 0; i < 7; i++) {
      const x = Math.sin(i * 0.9) * (34 + 34 * spread);
      const y = -44 + Math.cos(i * 0.9) * 28 - 60 * spent;
      oval(ctx, i % 2 ? "#8d879c" : "#a7a2b3", x, y, 34 * (1 - ease(spent, 0.45, 0.55)));
    }
    at(ctx, { scale: (1 + 0.2 * spread) * (1 - ease(spent, 0.3, 0.3)) }, () => {
      fill(ctx, "#e8402a", BURST);
      at(ctx, { y: -4, scale: 0.76 }, () => fill(ctx, "#ff9a26", BURST));
      at(ctx, { y: -6, scale: 0.5 }, () => fill(ctx, "#ffe94d", BURST));
    });
    for (let i = 0; i < 10; i++) {
      const [turn, reach] = [(i - 4.5) * 0.28, (120 + 50 * scatter(i)) * (0.8 + 0.5 * spread)];
      const y = 150 * spent ** 2 - reach * Math.cos(turn);
      oval(ctx, i % 2 ? GOLD : "#8fd3ee", reach * Math.sin(turn), y, 7 * (1 - spent));
    }
  });
}

/** Seen from above, swimming round the near half. */
export function diver(/** @type {Ctx} */ ctx, /** @type {number} */ now) {
  /** @type {(time: number) => {x: number, y: number}} */
  const course = (time) => ({
    x: 480 + 275 * Math.cos(time * 0.3 + 1),
    y: 374 + 50 * Math.sin(time * 0.3 + 1),
  });
  const [here, behind, ahead] = [now, now - 0.7, now + 0.7].map(course);
  at(ctx, here, () => {
    ctx.scale(0.95, 0.72);
    ctx.rotate(Math.atan2((ahead.y - behind.y) / 0.72, ahead.x - behind.x));
    for (const side of [-1, 1]) {
      const kick = Math.sin(now * 4) * side;
      const [x, y] = [-48 + 3 * kick, side * (10 + 3 * kick)];
      at(ctx, { x, y, angle: -side * 0.2 }, () => fill(ctx, GOLD, "M2-4L-24-10L-20 0L-24 10L2 4Z"));
      line(ctx, "#23405f", 11, -10, side * 6, -30, side * 9, x, y);
      line(
        ctx,
        "#23405f",
        8,
        16,
        side * 12,
        30,
        side * 24,
        46,
        side * (17 + 4 * Math.sin(now * 2)),
      );
      oval(ctx, "#eab68c", 49, side * (16 + 4 * Math.sin(now * 2)), 4.5);
    }
    box(ctx, "#23405f", -18, -14, 42, 28, 11);
    oval(ctx, "#eab68c", 35, 0, 11);
    oval(ctx, "#23405f", 31, 0, 10.5);
    box(ctx, "#c9f1fa", 38, -9, 8, 18, 4);
    box(ctx, GOLD, -14, -7, 33, 14, 7);
    stroke(ctx, INK, 2.5, "M-4-7V7M9-7V7M19 0Q26-20 40-11");
  });
  for (let i = 0; i < 4; i++) {
    const age = Math.abs(now + i * 0.4) % 1.6;
    const { x, y } = course(now - age + 0.5);
    at(ctx, { x, y: y - 10 - 12 * age, alpha: 1 - age / 1.6 }, () =>
      oval(ctx, "#ffffffb0", 0, 0, 2 + 2.5 * age),
    );
  }
}

/** Two planes, timed so that one is always in the sky. */
export function planes(/** @type {Ctx} */ ctx, /** @type {number} */ now) {
  for (const [i, colour] of [CORAL, TEAL].entries()) {
    const face = i ? -1 : 1;
    const x = 480 + face * (((now * 105 + 260 + i * 520) % 1200) - 600);
    at(ctx, { x, y: 34 + 30 * i + 4 * Math.sin(now + i), face, scale: 0.9 }, () => {
      sprite(ctx, `plane ${colour}`, [-111, -25, 43, 26], (ctx) => {
        stroke(ctx, GLINT, 4, "M-58-2H-84M-94-2H-108");
        oval(ctx, NAVY, 12, -11, 13, 9);
        fill(ctx, colour, "M-48-24H-38L-26-9H26Q42-8 42 2Q42 12 22 12Q-20 12-44 0Z");
        stroke(ctx, CREAM, 3, "M-34-2H36");
        fill(ctx, GOLD, "M0 2H22L2 25H-12ZM-46-4H-32L-42 7H-52Z");
      });
      oval(ctx, "#33304a55", 45, 2, 2.5, 15 + 2 * Math.sin(now * 9));
    });
  }
}

/** The hand goes round once in ten seconds. */
export function stopwatch(/** @type {Ctx} */ ctx, /** @type {number} */ seconds) {
  at(ctx, { x: 480, y: 66 }, () => {
    box(ctx, INK, -96, -32, 200, 68, 34);
    box(ctx, CREAM, -92, -28, 192, 60, 30);
    ctx.translate(-58, 2);
    stroke(ctx, INK, 8, "M0-44V-54M-8-56H8M31-33L36-39");
    oval(ctx, INK, 0, 0, 46);
    oval(ctx, WHITE, 0, 0, 40);
    const angle = (seconds / 10) * TAU;
    ctx.beginPath();
    ctx.moveTo(0, 0);
    ctx.arc(0, 0, 40, -TAU / 4, angle - TAU / 4);
    ctx.fillStyle = GOLD;
    ctx.fill();
    for (let i = 0; i < 10; i++)
      at(ctx, { angle: (i * TAU) / 10 }, () => stroke(ctx, INK, 2, "M0-31V-36"));
    at(ctx, { angle }, () => stroke(ctx, CORAL, 4, "M0 6V-33"));
    oval(ctx, INK, 0, 0, 4.5);
    ctx.font = "700 40px system-ui, sans-serif";
    ctx.textAlign = "right";
    ctx.fillText(seconds.toFixed(1), 136, 14, 84);
  });
}
