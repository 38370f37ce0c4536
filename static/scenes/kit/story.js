// Plays a story's shots in turn, and holds the props that all stories share.

import { at, box, CREAM, ease, fill, INK, oval, SHADE, stroke, WIDE } from "./paint.js";

/** @import {Ctx, Place} from "./paint.js" */
/** @import {Timeline} from "../types.js" */

/**
 * Paints the whole frame. Its action is over within a few seconds, and then it only idles.
 * @typedef {(ctx: Ctx, age: number) => void} Shot
 */

const FADE = 0.6;
const veil = document.createElement("canvas");

/** @type {(shots: Record<string, Shot>) => (ctx: Ctx, timeline: Timeline, now: number) => void} */
export const storyteller = (shots) => (ctx, timeline, now) => {
  const cuts = timeline.events
    .filter(({ kind }) => kind === "shot")
    .filter(({ object }, i, all) => object !== all[i - 1]?.object);
  const current = Math.max(
    0,
    cuts.findLastIndex(({ time }) => time <= now),
  );
  /** @type {(onto: Ctx, index: number) => void} */
  const film = (onto, index) => {
    const age = Math.max(0, now - cuts[index].time);
    at(onto, { x: 480, y: 270, scale: 1.045 - 0.04 * Math.exp(-age / 6) }, () => {
      onto.translate(-480, -270);
      shots[cuts[index].object ?? ""](onto, age);
    });
  };
  film(ctx, current);
  const lingering = current ? 1 - ease(now, cuts[current].time, FADE) : 0;
  at(ctx, { alpha: lingering }, () => {
    const { a, d } = ctx.getTransform();
    veil.width = Math.ceil(WIDE.width * a);
    veil.height = Math.ceil(WIDE.height * d);
    const own = /** @type {Ctx} */ (veil.getContext("2d"));
    own.scale(a, d);
    film(own, current - 1);
    ctx.drawImage(veil, 0, 0, veil.width / a, veil.height / d);
  });
};

/** Grows from 0 to 1, overshooting a little. */
export function pop(/** @type {number} */ age, /** @type {number} */ start) {
  const grown = ease(age, start, 0.55);
  return grown + 0.22 * Math.sin(grown * Math.PI);
}

/** The pose of someone who walks from one x to another and stops there. */
export function walk(/** @type {number} */ age, from = 0, to = 0, length = 2.6) {
  const share = Math.min(1, age / length);
  const x = from + (to - from) * Math.sin((share * Math.PI) / 2);
  return { x, now: age, stride: 0.8 * Math.sin(share * 5 * Math.PI) * (1 - share ** 3) };
}

/**
 * A bubble 240 by 140, whose tail hangs to the lower left.
 * @type {(ctx: Ctx, place: Place, kind: "said" | "thought", contents: () => void) => void}
 */
export function bubble(ctx, place, kind, contents) {
  at(ctx, place, () => {
    box(ctx, SHADE, -116, -64, 240, 140, 56);
    box(ctx, CREAM, -120, -70, 240, 140, 56);
    if (kind === "said") fill(ctx, CREAM, "M-84 56Q-86 86-112 102Q-60 98-40 62Z");
    else {
      oval(ctx, CREAM, -100, 82, 13);
      oval(ctx, CREAM, -120, 106, 7);
    }
    at(ctx, { face: place.face }, contents);
  });
}

/** @type {(ctx: Ctx, place: Place, colour?: string) => void} */
export function questionMark(ctx, place, colour = INK) {
  at(ctx, place, () => {
    stroke(ctx, colour, 13, "M-21-21C-20-48 24-47 22-20C21-4 0-6 0 13");
    oval(ctx, colour, 0, 36, 8);
  });
}
