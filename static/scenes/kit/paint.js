// The brushes that every scene paints with. Outlines are written as SVG path data.

/** @typedef {CanvasRenderingContext2D} Ctx */
/** @typedef {string | CanvasGradient} Paint */
/** @typedef {[number, number]} Point */

export const INK = "#33304a";
export const WHITE = "#ffffff";
export const CREAM = "#fff6e3";
export const GOLD = "#f6bd3f";
export const CORAL = "#e5634d";
export const TEAL = "#2f8f8b";
export const NAVY = "#364a73";
export const PLUM = "#85578f";
export const WOOD = "#b97f50";
export const BARK = "#7c5238";
export const SHADE = "#33304a22";
export const GLINT = "#ffffff55";
export const TAU = 2 * Math.PI;
export const WIDE = { width: 960, height: 540 };

export const clamp = (/** @type {number} */ x, low = 0, high = 1) =>
  Math.min(high, Math.max(low, x));

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** Goes smoothly from 0 at `start` to 1 at `start + length`. */
export function ease(/** @type {number} */ now, start = 0, length = 1) {
  const x = clamp((now - start) / length);
  return x * x * (3 - 2 * x);
}

/** A number from 0 to 1 that looks random, and is always the same for one seed. */
export const scatter = (/** @type {number} */ seed) =>
  Math.abs(Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1;

/** @type {Map<string, Path2D>} */
const paths = new Map();

/** Parses path data once, so pass only constants. */
export function path(/** @type {string} */ data) {
  const parsed = paths.get(data) ?? new Path2D(data);
  paths.set(data, parsed);
  return parsed;
}

/** @type {(ctx: Ctx, paint: Paint, data: string) => void} */
export function fill(ctx, paint, data) {
  ctx.fillStyle = paint;
  ctx.fill(path(data));
}

/** @type {(ctx: Ctx, paint: Paint, width: number) => void} */
export function pen(ctx, paint, width) {
  ctx.strokeStyle = paint;
  ctx.lineWidth = width;
  ctx.lineCap = ctx.lineJoin = "round";
  ctx.beginPath();
}

/** @type {(ctx: Ctx, paint: Paint, width: number, data: string) => void} */
export function stroke(ctx, paint, width, data) {
  pen(ctx, paint, width);
  ctx.stroke(path(data));
}

/** @type {(ctx: Ctx, paint: Paint, width: number, ...xys: number[]) => void} */
export function line(ctx, paint, width, ...xys) {
  pen(ctx, paint, width);
  for (let i = 0; i < xys.length; i += 2) ctx.lineTo(xys[i], xys[i + 1]);
  ctx.stroke();
}

/** @type {(ctx: Ctx, paint: Paint, x: number, y: number, rx: number, ry?: number) => void} */
export function oval(ctx, paint, x, y, rx, ry = rx) {
  ctx.fillStyle = paint;
  ctx.beginPath();
  ctx.ellipse(x, y, rx, ry, 0, 0, TAU);
  ctx.fill();
}

/** @type {(ctx: Ctx, paint: Paint, width: number, x: number, y: number, rx: number, ry?: number) => void} */
export function ring(ctx, paint, width, x, y, rx, ry = rx) {
  pen(ctx, paint, width);
  ctx.ellipse(x, y, rx, ry, 0, 0, TAU);
  ctx.stroke();
}

/** @type {(ctx: Ctx, paint: Paint, x: number, y: number, w: number, h: number, radius?: number | number[]) => void} */
export function box(ctx, paint, x, y, w, h, radius = 0) {
  ctx.fillStyle = paint;
  ctx.beginPath();
  ctx.roundRect(x, y, w, h, radius);
  ctx.fill();
}

/** @type {(ctx: Ctx, top: number, bottom: number, ...colours: string[]) => CanvasGradient} */
export function wash(ctx, top, bottom, ...colours) {
  const gradient = ctx.createLinearGradient(0, top, 0, bottom);
  for (const [i, colour] of colours.entries()) {
    gradient.addColorStop(i / (colours.length - 1), colour);
  }
  return gradient;
}

/** @typedef {{x?: number, y?: number, scale?: number, face?: number, angle?: number, alpha?: number}} Place */

/**
 * Paints around a new origin; a `face` of -1 mirrors.
 * @type {(ctx: Ctx, place: Place, paint: () => void) => void}
 */
export function at(ctx, { x = 0, y = 0, scale = 1, face = 1, angle = 0, alpha = 1 }, paint) {
  if (alpha <= 0 || scale <= 0) return;
  ctx.save();
  ctx.transform(scale * face, 0, 0, scale, x, y);
  if (angle) ctx.rotate(angle);
  if (alpha < 1) ctx.globalAlpha *= alpha;
  paint();
  ctx.restore();
}

/** @type {Map<(ctx: Ctx) => void, {scale: number, canvas: HTMLCanvasElement}>} */
const layers = new Map();

/**
 * Paints something that never changes, from a copy made at the screen's own resolution. At
 * the full height it is a backdrop, and must cover everything.
 * @type {(ctx: Ctx, paint: (ctx: Ctx) => void, height?: number) => void}
 */
export function still(ctx, paint, height = WIDE.height) {
  const { a, d } = ctx.getTransform();
  const scale = Math.max(a, d);
  let layer = layers.get(paint);
  if (layer?.scale !== scale) {
    const canvas = document.createElement("canvas");
    canvas.width = Math.ceil(WIDE.width * scale);
    canvas.height = Math.ceil(height * scale);
    const own = /** @type {Ctx} */ (canvas.getContext("2d", { alpha: height < WIDE.height }));
    own.scale(scale, scale);
    paint(own);
    layer = { scale, canvas };
    layers.set(paint, layer);
  }
  ctx.imageSmoothingEnabled = false;
  ctx.drawImage(layer.canvas, 0, 0, layer.canvas.width / a, layer.canvas.height / d);
}

const MOST_SPRITES = 200;
/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * Like `still`, for something small and upright that moves; it lands on the nearest half pixel.
 * `name` says all that it depends on, and `bounds` are its left, top, right and bottom.
 * @type {(ctx: Ctx, name: string, bounds: number[], paint: (ctx: Ctx) => void) => void}
 */
export function sprite(ctx, name, [left, top, right, bottom], paint) {
  const { a, d, e, f } = ctx.getTransform();
  const [x, y] = [e, f].map((pixels) => Math.round(2 * pixels) / 2);
  const [x0, y0] = [x + Math.min(a * left, a * right), y + d * top].map(Math.floor);
  const key = [name, a, d, x - x0, y - y0].join();
  let copy = sprites.get(key);
  if (!copy) {
    if (sprites.size >= MOST_SPRITES) sprites.clear();
    copy = document.createElement("canvas");
    copy.width = Math.abs(a) * (right - left) + 2;
    copy.height = d * (bottom - top) + 2;
    const own = /** @type {Ctx} */ (copy.getContext("2d"));
    own.setTransform(a, 0, 0, d, x - x0, y - y0);
    paint(own);
    sprites.set(key, copy);
  }
  ctx.save();
  ctx.resetTransform();
  ctx.drawImage(copy, x0, y0);
  ctx.restore();
}
