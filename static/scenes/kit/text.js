// Labels that come from a study, in any language and of any length.

/** @import {Ctx} from "./paint.js" */
/** @typedef {{lines: string[], size: number, bold: boolean, width: number, height: number}} Label */

const LEADING = 1.3;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const ruler = /** @type {Ctx} */ (document.createElement("canvas").getContext("2d"));
const words = new Intl.Segmenter(undefined, { granularity: "word" });

export const isRightToLeft = (/** @type {string} */ text) => RIGHT_TO_LEFT.test(text);

/** @type {(ctx: Ctx, colour: string, size: number, bold?: boolean) => void} */
export function lettering(ctx, colour, size, bold = false) {
  ctx.font = `${bold ? 700 : 400} ${size}px system-ui, sans-serif`;
  ctx.fillStyle = colour;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
}

/**
 * Breaks text into lines no wider than `room`. A single word that is wider is squeezed.
 * @type {(text: string, room: number, size: number, bold?: boolean) => Label}
 */
export function wrap(text, room, size, bold = false) {
  lettering(ruler, "", size, bold);
  const measure = (/** @type {string} */ line) => ruler.measureText(line.trim()).width;
  const lines = [""];
  for (const { segment, isWordLike } of words.segment(text)) {
    const line = lines[lines.length - 1];
    if (line && isWordLike && measure(line + segment) > room) lines.push(segment);
    else lines[lines.length - 1] += segment;
  }
  const width = Math.min(room, Math.max(...lines.map(measure)));
  return { lines, size, bold, width, height: lines.length * size * LEADING };
}

/** @type {(ctx: Ctx, label: Label, colour: string, x: number, y: number, align?: CanvasTextAlign) => void} */
export function write(ctx, { lines, size, bold, width }, colour, x, y, align = "center") {
  lettering(ctx, colour, size, bold);
  ctx.textAlign = align;
  ctx.direction = isRightToLeft(lines.join("")) ? "rtl" : "ltr";
  for (const [i, line] of lines.entries()) {
    ctx.fillText(
      line.trim(),
      x,
      y + (i - (lines.length - 1) / 2) * size * LEADING + size / 20,
      width + 1,
    );
  }
}
