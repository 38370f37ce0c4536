// The town and its cabs.

import { wisp } from "../kit/nature.js";
import {
  at,
  box,
  CREAM,
  fill,
  GLINT,
  GOLD,
  line,
  oval,
  path,
  SHADE,
  scatter,
  stroke,
  WHITE,
  wash,
} from "../kit/paint.js";

/** @import {Ctx, Place} from "../kit/paint.js" */
/** @typedef {{paint: string, faded: string, emblem: string}} Company */

/** The emblems tell the companies apart for people who cannot tell the colours. */
export const GREEN = { paint: "#3db35a", faded: "#86c48f", emblem: "M0-11a11 11 0 1 0 .1 0Z" };
export const BLUE = { paint: "#2f6fe0", faded: "#7ba3e3", emblem: "M0-12L13 10H-13Z" };

const BODY =
  "M-124-22Q-128-58-104-62L-82-65L-60-102Q-56-108-46-108H26Q36-108 42-100L66-66L108-60Q128-56 126-22Z";
const WEAR =
  "M-130-44q14-12 22 0t20 2l6 26H-130ZM-22-20q0-16 14-14t18-2t20 16ZM96-66q2 14 14 12t20 12V-70ZM-66-112l4 14l26-5l10-9Z";

/**
 * A cab of no company is a pure grey, so that nobody can read a colour into it.
 * @type {(ctx: Ctx, place: Place, company?: Company, fading?: {towards: Company, share: number}) => void}
 */
export function cab(ctx, place, company, fading) {
  const paint = company?.paint ?? "#4c4c4c";
  at(ctx, place, () => {
    oval(ctx, "#00000033", 0, 0, 134, 9);
    box(ctx, company ? GOLD : "#8a8a8a", -34, -124, 48, 18, [7, 7, 0, 0]);
    stroke(ctx, "#333", 4, "M-22-115h1M-10-115h1M2-115h1");
    fill(ctx, paint, BODY);
    if (fading) {
      at(ctx, {}, () => {
        ctx.clip(path(BODY));
        at(ctx, { alpha: fading.share }, () => box(ctx, fading.towards.faded, -130, -112, 260, 92));
        fill(ctx, paint, WEAR);
      });
    }
    fill(
      ctx,
      company ? "#d9eef7" : "#262626",
      "M-68-67L-51-97H-14V-67ZM-6-67V-97H27Q32-97 35-92L52-67Z",
    );
    stroke(ctx, company ? WHITE : "#3a3a3a", 4, "M-44-74L-33-90M6-74L17-90");
    stroke(ctx, "#00000030", 2, "M-10-64V-26M58-62Q58-50 50-42M-26-58h9M0-58h9");
    const door = { x: 24, y: -44, alpha: 1 - 0.8 * (fading?.share ?? 0) };
    if (company) at(ctx, door, () => fill(ctx, WHITE, company.emblem));
    for (let i = 0; i < 7; i++) box(ctx, GLINT, -100 + i * 6, -59 + (i % 2) * 6, 6, 6);
    box(ctx, "#fff3bd", 113, -53, 13, 13, 5);
    box(ctx, "#e5634d", -126, -52, 8, 14, 3);
    stroke(ctx, "#b5b5b5", 9, "M-128-24H-108M108-24H130");
    for (const x of [-72, 76]) {
      at(ctx, { x, y: -22, angle: ((place.x ?? 0) * (place.face ?? 1)) / 40 }, () => {
        oval(ctx, "#1f1f1f", 0, 0, 24);
        oval(ctx, company ? "#e2e2e2" : "#777", 0, 0, 13);
        stroke(ctx, "#555", 3, "M-7 0h0M7 0h0M0-7h0M0 7h0");
      });
    }
  });
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function unknownCab(ctx, place) {
  at(ctx, place, () => {
    const beam = ctx.createLinearGradient(120, 0, 330, 0);
    beam.addColorStop(0, "#fff3bd88");
    beam.addColorStop(1, "#fff3bd00");
    fill(ctx, beam, "M122-52L330-84V10L122-40Z");
  });
  cab(ctx, place);
}

/** @type {(ctx: Ctx, place: Place, company: Company) => void} */
export function badge(ctx, place, company) {
  at(ctx, place, () => {
    box(ctx, CREAM, -25, -25, 50, 50, 13);
    box(ctx, company.paint, -21, -21, 42, 42, 10);
    fill(ctx, WHITE, company.emblem);
  });
}

/** The night is plum and amber, so that it favours neither green nor blue. */
export function night(/** @type {Ctx} */ ctx, /** @type {number} */ age) {
  box(ctx, wash(ctx, 0, 380, "#2c2140", "#6d4462"), 0, 0, 961, 400);
  for (let i = 0; i < 44; i++) {
    const size = 1.3 + 0.5 * Math.sin(age + i);
    oval(ctx, "#fff3bdbb", scatter(i) * 960, scatter(i + 70) * 170, size);
  }
  oval(ctx, "#fff3bd14", 850, 70, 50);
  fill(ctx, "#fff3bd", "M856 42a29 29 0 1 0 21 42a25 25 0 0 1-21-42Z");
  skyline(ctx, "#46304f");
  for (let i = 0; i < 7; i++) house(ctx, i);
  road(ctx, "#7b6575", "#6b626b");
}

/** @type {(ctx: Ctx, age: number) => void} */
export function day(ctx, age) {
  box(ctx, wash(ctx, 0, 380, "#f9d9b8", "#fdf1d2"), 0, 0, 961, 400);
  wisp(ctx, { x: 470 + 40 * Math.sin(age / 8), y: 84, scale: 1.2 });
  wisp(ctx, { x: 120 + 25 * Math.sin(age / 8), y: 70, face: -1 });
  skyline(ctx, "#ecc9b0");
  road(ctx, "#dcc9b4", "#8d8590");
}

/** @type {(ctx: Ctx, colour: string) => void} */
function skyline(ctx, colour) {
  for (let i = 0; i < 14; i++) box(ctx, colour, i * 70 - 6, 110 + 90 * scatter(i + 9), 72, 290, 3);
}

/** @type {(ctx: Ctx, pavement: string, tarmac: string) => void} */
function road(ctx, pavement, tarmac) {
  box(ctx, tarmac, 0, 400, 961, 141);
  box(ctx, pavement, 0, 378, 961, 44);
  for (let x = 0; x < 1000; x += 80) line(ctx, SHADE, 2, x, 380, x + (x - 480) / 14, 414);
  box(ctx, "#00000030", 0, 415, 961, 9);
  for (let x = 20; x < 960; x += 140) box(ctx, GLINT, x, 508, 76, 6, 3);
}

/** @type {(ctx: Ctx, i: number) => void} */
function house(ctx, i) {
  const floors = [3, 2, 3, 2, 2, 3, 2][i];
  const top = -floors * 56 - 30;
  at(ctx, { x: i * 142 - 14, y: 379 }, () => {
    box(ctx, ["#5d3c56", "#74485a", "#533a57"][i % 3], 0, top, 138, -top);
    at(ctx, { y: top }, () =>
      fill(ctx, "#35263f", i % 2 ? "M-6 2L22-34H96V-50h14V-34h6L144 2Z" : "M-5 4V-10H143V4Z"),
    );
    for (let pane = 0; pane < floors * 3; pane++) {
      const [x, y] = [17 + (pane % 3) * 39, -62 - Math.floor(pane / 3) * 56];
      if (pane === 1) box(ctx, "#35263f", x - 3, y + 4, 32, 58, [16, 16, 0, 0]);
      else {
        box(ctx, scatter(i * 13 + pane) < 0.36 ? "#f3c877" : "#3c2b47", x, y, 26, 34, [8, 8, 1, 1]);
        line(ctx, "#35263f88", 2, x + 13, y, x + 13, y + 34);
        box(ctx, "#ffffff22", x - 3, y + 34, 32, 4);
      }
    }
  });
}

/** @type {(ctx: Ctx, x: number) => void} */
export function streetLamp(ctx, x) {
  at(ctx, { x, y: 402 }, () => {
    fill(ctx, wash(ctx, -240, 10, "#ffe39a55", "#ffe39a08"), "M-12-240H12L110 4H-110Z");
    oval(ctx, "#ffe39a26", 0, 2, 112, 15);
    oval(ctx, "#ffe39a26", 0, -252, 42);
    stroke(ctx, "#241b30", 7, "M0 0V-232");
    fill(ctx, "#ffe9ad", "M-16-268H16L10-236H-10Z");
    fill(ctx, "#241b30", "M-22-266L0-286L22-266ZM-12-238H12L4-226H-4ZM-11 2L-7-36H7L11 2Z");
  });
}

/** @type {(ctx: Ctx, x: number, company: Company) => void} */
export function garage(ctx, x, company) {
  at(ctx, { x, y: 380 }, () => {
    box(ctx, "#d99a78", -170, -210, 340, 210);
    for (let i = 0; i < 26; i++)
      box(ctx, "#ffffff22", -164 + scatter(i) * 300, -200 + (i % 13) * 15, 26, 9, 2);
    box(ctx, CREAM, -180, -222, 360, 16, 5);
    box(ctx, "#5a4a58", -118, -146, 236, 146);
    box(ctx, "#d6d0cf", -118, -146, 236, 84);
    stroke(ctx, SHADE, 2, "M-117-104H117M-117-90H117M-117-76H117");
    for (let i = 0; i < 9; i++)
      box(ctx, i % 2 ? CREAM : company.paint, -144 + i * 32, -166, 32, 46, [0, 0, 16, 16]);
    badge(ctx, { y: -232, scale: 2.1 }, company);
  });
}

/** @type {(ctx: Ctx, place: Place) => void} */
export function courthouse(ctx, place) {
  at(ctx, place, () => {
    box(ctx, "#8d7285", -170, -190, 340, 190);
    box(ctx, "#f3c877", -24, -112, 48, 92, [24, 24, 0, 0]);
    for (const x of [-148, -72, 72, 148]) {
      box(ctx, "#d3bcc0", x - 14, -180, 28, 160);
      box(ctx, SHADE, x + 4, -180, 10, 160);
    }
    fill(ctx, "#d3bcc0", "M-190-178V-198L0-282L190-198V-178ZM-196 0V-12H-182V-24H182V-12H196V0Z");
    stroke(
      ctx,
      "#6b4f66",
      4,
      "M0-256V-202M-14-201H14M-34-244H34M-34-244L-46-220H-22ZM34-244L22-220H46Z",
    );
  });
}
