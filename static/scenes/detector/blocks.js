// Wooden toy blocks. No two looks share a shape, so colour is never needed to tell them apart.

import { at, CREAM, fill, INK, oval, stroke } from "../kit/paint.js";
import { lettering } from "../kit/text.js";

/** @import {Ctx, Place} from "../kit/paint.js" */

/** Outlines about 90 units across, standing on the origin, with their colours. */
const LOOKS = [
  ["M-38 0V-76H38V0Z", "#e0483b"], // square
  ["M0 0a42 42 0 1 1 .1 0Z", "#3474d4"], // circle
  ["M-46 0L0-92L46 0Z", "#f6c22f"], // triangle
  ["M-22 0L-45-39L-22-78H22L45-39L22 0Z", "#3da35a"], // hexagon
  ["M-30 0L-25-34L-47-57L-16-62L0-92L16-62L47-57L25-34L30 0L0-12Z", "#f28a2e"], // star
  ["M0 0C-84-52-30-110 0-70C30-110 84-52 0 0Z", "#f291bb"], // heart
  ["M-17 0V-24H-42V-58H-17V-82H17V-58H42V-24H17V0Z", "#8551b8"], // cross
  ["M-34 0V-50H-46L0-92L46-50H34V0Z", "#2aa7a1"], // house
  ["M-36 0V-52a36 36 0 0 1 72 0V0Z", "#96603a"], // dome
  ["M0 0L-44-44L0-88L44-44Z", "#7cc6ee"], // diamond
  ["M-36 0L-45-78L-20-60L0-88L20-60L45-78L36 0Z", "#a6ce45"], // crown
  ["M-18-24a20 20 0 1 1 0-36a20 20 0 1 1 36 0a20 20 0 1 1 0 36a20 20 0 1 1-36 0Z", "#c93a86"], // clover
  ["M-46 0L-24-72H24L46 0Z", "#3b4a7c"], // trapezium
  ["M-40 0L-20-41L-40-82H40L20-41L40 0Z", "#f4a988"], // hourglass
  ["M0-96C20-66 37-56 37-34A37 34 0 0 1-37-34C-37-56-20-66 0-96Z", "#79d3b0"], // drop
  ["M-36 0V-86H-21V-70H-8V-86H8V-70H21V-86H36V0Z", "#8b909c"], // tower
  ["M0 0Q-44-20-40-82Q-16-76 0-88Q16-76 40-82Q44-20 0 0Z", "#9c2f42"], // shield
  ["M-44-20H0V0L46-42L0-84V-64H-44Z", "#b9a2e8"], // arrow
  ["M-44 0V-84H-6V-58H20V-30H44V0Z", "#7d8a35"], // steps
  ["M-22 0V-38H-46C-46-102 46-102 46-38H22V0Z", "#d9b37c"], // mushroom
  ["M-46 0L-20-74H46L20 0Z", "#1f6b58"], // slant
  ["M-46 0Q-32-16-32-48C-32-98 32-98 32-48Q32-16 46 0Z", "#c99412"], // bell
  ["M-26 0C-60-40-26-62-14-68V-82H-24V-92H24V-82H14V-68C26-62 60-40 26 0Z", "#45434f"], // vase
  ["M-38 0V-90L-14-68H14L38-90V0L0-12Z", "#ece5d8"], // ears
];

/** @type {(ctx: Ctx, place: Place, look: number, label: string) => void} */
export function block(ctx, place, look, label) {
  const [outline, colour] = LOOKS[look];
  at(ctx, place, () => {
    /** @type {(depth: number, paint: string, edge: number) => void} */
    const slice = (depth, paint, edge) =>
      at(ctx, { x: depth - 3, y: -3 - depth * 0.7 }, () => {
        stroke(ctx, paint, edge, outline);
        fill(ctx, paint, outline);
      });
    for (const depth of [8, 4, 0]) slice(depth, INK, 9);
    for (const depth of [8, 4]) slice(depth, darker(colour), 5);
    slice(0, colour, 5);
    if (!label) return;
    oval(ctx, CREAM, -3, -43, 22);
    lettering(ctx, INK, 32, true);
    ctx.fillText(label, -3, -42, 36);
  });
}

const darker = (/** @type {string} */ hex) =>
  `rgb(${[1, 3, 5].map((i) => 0.72 * Number.parseInt(hex.slice(i, i + 2), 16))})`;
