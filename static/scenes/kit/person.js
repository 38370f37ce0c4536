// One posable person, about 190 units tall, standing on the origin and facing right.

import {
  at,
  box,
  clamp,
  fill,
  INK,
  line,
  oval,
  ring,
  SHADE,
  sprite,
  stroke,
  WHITE,
} from "./paint.js";

/** @import {Ctx, Place, Point} from "./paint.js" */

export const SKINS = ["#f8d2b4", "#eab68c", "#d0956a", "#a86e48", "#8a5a3c"];
export const HAIRS = {
  black: "#2d2433",
  brown: "#63402e",
  red: "#b9562e",
  fair: "#e0b05a",
  grey: "#d5d2da",
};

const FRINGE = "M-25 4C-33-36 31-38 25 2Q22-10 11-16Q-2-6-19-7Z";
const CROP = "M-24 2C-33-20-18-33 0-31Q14-37 24-27Q29-14 23-4L19-14Q0-10-15-15L-19 2Z";

/** Each is the part behind the head, then the part in front. */
const STYLES = {
  short: ["", CROP],
  bald: ["", "M-24 4Q-28-10-19-17L-18 3ZM24 0Q26-10 19-17L21 0Z"],
  bob: ["M-26-8Q-36 24-20 27H20Q35 24 26-8Z", FRINGE],
  long: ["M-26-8Q-28 14-34 30Q-36 48-16 46H16Q34 46 31 28Q27 12 26-8Z", FRINGE],
  bun: ["M-26-30a13 13 0 1 0 0-.1Z", FRINGE],
  tail: ["M-18-22C-48-30-36 8-46 24C-22 26-22 4-18-4Z", FRINGE],
  curls: [
    "M-24 18a12 12 0 0 1-9-20a13 13 0 0 1 6-22a14 14 0 0 1 21-11a14 14 0 0 1 23 4a13 13 0 0 1 14 19a13 13 0 0 1 1 20a10 10 0 0 1-12 10Z",
    "M-24 0C-30-36 30-36 24-2a9 9 0 0 1-7-11a10 10 0 0 1-16-2a10 10 0 0 1-16 3a9 9 0 0 1-9 12Z",
  ],
};

/** Each is the crown, then the brim. */
const HATS = {
  bucket: ["M-23-14L-19-33Q0-40 19-33L23-14Z", "M-23-19H23L33-8Q0-15-33-8Z"],
  cap: ["M-25-11C-26-42 24-42 24-11Z", "M-2-17Q30-21 41-10H-2Z"],
  sun: ["M-21-16C-22-44 22-44 21-16Z", "M-44-11Q0-32 44-11Q0-15-44-11Z"],
};

const MOUTHS = {
  smile: "M-5 11Q0 16 5 11",
  calm: "M-4 13Q0 14.6 4 13",
  unsure: "M-4 14Q0 11 4 13",
};
const TORSO = "M-20 5Q-23-30-21-50Q-19-61-6-62H6Q19-61 21-50Q23-30 20 5Q0 9-20 5Z";
const STANDING = [-48, -212, 48, 9];

/**
 * @typedef {object} Look
 * @property {string} skin
 * @property {string} hair
 * @property {keyof typeof STYLES} style
 * @property {string} top
 * @property {string} legs
 * @property {[keyof typeof HATS, string]} [hat]
 * @property {string} [vest] Worn open over the top; a `coat` is longer, and has sleeves.
 * @property {string} [coat]
 * @property {string} [stripes]
 * @property {boolean} [skirt]
 * @property {boolean} [shorts]
 * @property {boolean} [beard]
 * @property {boolean} [glasses]
 *
 * @typedef {object} Pose
 * @property {number} [now] Makes them breathe, and blink once: early, so never in a last frame.
 * @property {number} [turn] 0 looks at us, 1 ahead.
 * @property {number} [tilt]
 * @property {number} [stride] -1 to 1.
 * @property {number} [taller] Units added to the legs.
 * @property {boolean} [seated] On something 44 units high.
 * @property {Point} [left] A hand, measured from the hips.
 * @property {Point} [right]
 * @property {keyof typeof MOUTHS} [mood]
 * @property {string} [name] For someone who stands, and whose arms alone move: draws them quicker.
 * @property {() => void} [holding] Paints, from the hips, between the body and the arms.
 */

/** @type {(ctx: Ctx, look: Look, pose: Pose & Place) => void} */
export function person(ctx, look, pose) {
  const { now = 1, stride = 0, taller = 0, seated, turn = 0.6, name } = pose;
  const { left = [-27 + 14 * stride, 2], right = [27 - 14 * stride, 2] } = pose;
  const hips = (seated ? -54 : -76 - taller) + 3 * Math.abs(stride);
  const breath = name ? Math.round(2 * Math.sin(now * 1.7)) / 2 : Math.sin(now * 1.7);
  const neck = { x: 2 * turn, y: hips - 86 + 0.7 * breath, angle: pose.tilt };
  const body = (/** @type {Ctx} */ ctx) => {
    oval(ctx, SHADE, seated ? 16 : 2, 0, 36, 7);
    for (const side of [1, -1]) leg(ctx, look, side, hips, pose);
    at(ctx, neck, () => fill(ctx, look.hair, STYLES[look.style][0]));
    at(ctx, { y: hips }, () => torso(ctx, look, seated));
    at(ctx, neck, () => head(ctx, look, pose));
  };
  at(ctx, pose, () => {
    if (name && !stride) sprite(ctx, `${name} ${breath} ${blinks(now)}`, STANDING, body);
    else body(ctx);
    ctx.translate(0, hips);
    pose.holding?.();
    arm(ctx, look, 1, right);
    arm(ctx, look, -1, left);
  });
}

const blinks = (/** @type {number} */ now) => Math.abs(now - 1.9) < 0.06;

/** @type {(ctx: Ctx, look: Look, side: number, hips: number, pose: Pose) => void} */
function leg(ctx, look, side, hips, { seated, stride = 0 }) {
  const x = side * 10;
  const foot = seated ? x + 32 : x * (1 - Math.abs(stride) / 2) + side * stride * 26;
  const knee = seated ? [x + 34, hips + 5] : [(x + foot) / 2 + 6 * Math.abs(stride), hips / 2];
  const bare = look.skirt || look.shorts;
  line(ctx, bare ? look.skin : look.legs, bare ? 12 : 17, x, hips, ...knee, foot, -12);
  if (bare) line(ctx, look.legs, 20, x, hips, (x + knee[0]) / 2, (hips + knee[1]) / 2);
  at(ctx, { x: foot }, () => fill(ctx, INK, "M-9 1V-7Q0-13 8-8Q18-7 17 1Z"));
}

/** @type {(ctx: Ctx, look: Look, seated?: boolean) => void} */
function torso(ctx, look, seated) {
  const sitting = "M-21-4H22Q54-8 54 22Q10 20-22 12Z";
  if (look.skirt) fill(ctx, look.legs, seated ? sitting : "M-20 0H20L30 42Q0 49-30 42Z");
  fill(ctx, look.top, TORSO);
  if (look.stripes) stroke(ctx, look.stripes, 4, "M-19-44H19M-20-31H20M-20-18H20M-19-5H19");
  if (look.vest) fill(ctx, look.vest, "M-21 3L-22-52L-9-62L-3-34V5ZM21 3L22-52L10-62L7-34V5Z");
  if (look.coat) {
    fill(ctx, look.coat, "M-26 30L-22-54L-8-63L0-28L-2 33ZM26 30L22-54L9-63L4-28L6 33Z");
    stroke(ctx, SHADE, 2, "M-10-61L-14-46L-1-30M11-61L15-46L5-30M-19 8h10M12 8h9");
  }
  box(ctx, look.skin, -6, -70, 14, 16, 7);
  oval(ctx, SHADE, 1, -62, 7, 4);
}

/** @type {(ctx: Ctx, look: Look, side: number, hand: Point) => void} */
function arm(ctx, look, side, [x, y]) {
  const shoulder = [side * 18, -52];
  const [dx, dy] = [x - shoulder[0], y - shoulder[1]];
  const reach = Math.hypot(dx, dy) || 1;
  // The elbow prefers down and out, and passes smoothly from one side of the arm to the other.
  const outward = clamp((3 * (dx - dy * side * 0.6)) / reach, -1, 1);
  const bend = (outward * Math.sqrt(Math.max(0, 800 - reach ** 2 / 4))) / reach;
  const elbow = [shoulder[0] + dx / 2 - dy * bend, shoulder[1] + dy / 2 + dx * bend];
  const cuff = [x + (elbow[0] - x) / 4, y + (elbow[1] - y) / 4];
  const sleeve = [...shoulder, ...elbow, ...(look.shorts ? [] : cuff)];
  line(ctx, look.skin, 10, ...elbow, x, y);
  line(ctx, SHADE, 14.5, ...sleeve);
  line(ctx, look.coat ?? look.top, 12.5, ...sleeve);
  oval(ctx, look.skin, x, y, 6.5);
}

/** @type {(ctx: Ctx, look: Look, pose: Pose) => void} */
function head(ctx, look, { now = 1, turn = 0.6, mood = "smile" }) {
  oval(ctx, look.skin, 0, 0, 23, 24);
  if (look.beard) fill(ctx, look.hair, "M-23 0Q-24 29 2 29Q24 28 23 0Q19 10 4 7Q-16 11-23 0Z");
  fill(ctx, look.hair, STYLES[look.style][1]);
  oval(ctx, look.skin, -23 + 2 * turn, 4, 4.5, 5.5);
  at(ctx, { x: 7 * turn }, () => {
    for (const x of [-8, 8]) {
      if (!look.beard) oval(ctx, "#e5634d40", x * 1.4, 9, 4.5, 3);
      oval(ctx, "#1f1a26", x, 1, 2.7, blinks(now) ? 0.7 : 3.3);
      if (!blinks(now)) oval(ctx, WHITE, x + 0.8, -0.2, 1);
      if (look.glasses) ring(ctx, INK, 1.4, x, 1, 6.8);
    }
    stroke(ctx, "#6b2f2055", 1.6, "M1 3Q5 7 0 8");
    stroke(ctx, look.beard ? WHITE : "#4f1d22", 1.9, MOUTHS[mood]);
  });
  if (look.hat) {
    const [crown, brim] = HATS[look.hat[0]];
    fill(ctx, look.hat[1], crown);
    fill(ctx, look.hat[1], brim);
    fill(ctx, SHADE, brim);
  }
}
