// Trees and clouds, for every scene that has an outdoors.

import { at, BARK, fill, oval, SHADE, stroke } from "./paint.js";

/** @import {Ctx, Place} from "./paint.js" */

const CROWN =
  "M-30-34a22 22 0 0 1-14-36a24 24 0 0 1 22-30a26 26 0 0 1 46 2a23 23 0 0 1 20 30a21 21 0 0 1-16 34Z";

/** @type {(ctx: Ctx, place: Place, leaves?: string) => void} */
export function tree(ctx, place, leaves = "#5da463") {
  at(ctx, place, () => {
    oval(ctx, SHADE, 4, 0, 34, 6);
    fill(ctx, leaves, CROWN);
    fill(ctx, "#1d4d4a26", "M-30-34a22 22 0 0 1-19-17Q10-38 44-68a21 21 0 0 1-16 34Z");
    stroke(ctx, "#fff6c055", 3, "M-30-78q4-9 13-9M-8-98q8-7 17-2M14-76q6-5 12-1");
    stroke(ctx, BARK, 4, "M0-30L-13-52M0-36L11-58");
    fill(ctx, BARK, "M-6 1L-3-40H3L6 1Z");
  });
}

/** @type {(ctx: Ctx, place: Place, needles?: string) => void} */
export function pine(ctx, place, needles = "#3f8a68") {
  at(ctx, place, () => {
    stroke(ctx, BARK, 6, "M0-2V-20");
    fill(ctx, needles, "M0-110L18-76H11L27-46H18L35-14Q0-6-35-14L-18-46H-27L-11-76H-18Z");
    fill(ctx, SHADE, "M0-110L18-76H11L27-46H18L35-14Q18-10 4-10Z");
  });
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function wisp(ctx, place) {
  const outline = "M-44 0a11 11 0 0 1 6-21a20 20 0 0 1 37-9a16 16 0 0 1 27 9a11 11 0 0 1 14 21Z";
  at(ctx, place, () => fill(ctx, "#ffffffcc", outline));
}
