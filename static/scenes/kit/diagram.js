// The boxes and arrows of causal diagrams.

import { at, box, fill, INK, pen } from "./paint.js";

/** @import {Ctx, Point} from "./paint.js" */

export const PAPER = "#f8f0df";

/** @type {(ctx: Ctx, inside: string, edge: string, x: number, y: number, w: number, h: number, radius?: number, border?: number) => void} */
export function plaque(ctx, inside, edge, x, y, w, h, radius = 12, border = 2) {
  box(ctx, edge, x - w / 2, y - h / 2, w, h, radius);
  box(
    ctx,
    inside,
    x - w / 2 + border,
    y - h / 2 + border,
    w - 2 * border,
    h - 2 * border,
    radius - border,
  );
}

/** @type {(ctx: Ctx, from: Point, to: Point, via?: Point) => void} */
export function arrow(ctx, from, [x, y], via = from) {
  const angle = Math.atan2(y - via[1], x - via[0]);
  pen(ctx, INK, 3);
  ctx.moveTo(...from);
  ctx.quadraticCurveTo(...via, x - 10 * Math.cos(angle), y - 10 * Math.sin(angle));
  ctx.stroke();
  at(ctx, { x, y, angle }, () => fill(ctx, INK, "M0 0L-15-7.5L-12 0L-15 7.5Z"));
}
