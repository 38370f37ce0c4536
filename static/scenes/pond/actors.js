// Fishers and the duck feeder, and what they throw.

import {
  at,
  BARK,
  CORAL,
  CREAM,
  clamp,
  ease,
  fill,
  GOLD,
  INK,
  mix,
  NAVY,
  oval,
  PLUM,
  pen,
  ring,
  stroke,
  TEAL,
  WHITE,
  WOOD,
} from "../kit/paint.js";
import { HAIRS, person, SKINS } from "../kit/person.js";
import { TOKENS } from "../kit/tokens.js";

/** @import {Ctx, Place, Point} from "../kit/paint.js" */
/** @import {Look, Pose} from "../kit/person.js" */
/** @import {PondActor, SceneEvent} from "../types.js" */

const CAST = 0.8;
const RECOVERY = 0.8;
const WALK = 2;
/** An object outlasts the explosion by this much, so that its entry is seen even with no delay. */
const SHOCK = 0.2;

/** Where a person stands and comes from, and where what they throw lands. */
const SPOTS = {
  "near-left": { x: 105, y: 490, scale: 0.76, face: 1, from: [-130, 500], water: [300, 372] },
  "near-right": { x: 855, y: 490, scale: 0.76, face: -1, from: [1090, 500], water: [660, 372] },
  "near-middle": { x: 365, y: 530, scale: 0.72, face: 1, from: [230, 720], water: [510, 406] },
  "far-left": { x: 225, y: 214, scale: 0.54, face: 1, from: [-80, 250], water: [350, 250] },
  "far-right": { x: 735, y: 214, scale: 0.54, face: -1, from: [1040, 250], water: [610, 250] },
};

/** @type {[Look["style"], keyof typeof HAIRS, NonNullable<Look["hat"]>[0], string][]} */
const WARDROBE = [
  ["short", "brown", "bucket", CORAL],
  ["tail", "black", "cap", GOLD],
  ["short", "grey", "sun", PLUM],
  ["long", "red", "bucket", CREAM],
  ["curls", "black", "cap", "#ee8f45"],
  ["bob", "fair", "sun", "#4b4a5c"],
  ["short", "black", "cap", "#eb9bb4"],
  ["long", "black", "sun", TEAL],
  ["short", "red", "bucket", "#4673c4"],
  ["bob", "grey", "bucket", WOOD],
];

/** @type {(actor: PondActor) => Look} */
function dress({ look, kind }) {
  const [style, hair, hat, top] = WARDROBE[look];
  const base = { skin: SKINS[(look * 2 + 1) % 5], hair: HAIRS[hair], style, top, legs: NAVY };
  if (kind === "feeder") return { ...base, style: "bun", skirt: true, glasses: true };
  const beard = look % 6 === 2;
  return { ...base, beard, vest: "#6f7f52", hat: [hat, hat === "sun" ? "#efd494" : top] };
}

/** @type {(ctx: Ctx, actor: PondActor, now: number, pose: Pose) => void} */
function thrower(ctx, actor, now, pose) {
  const name = actor.kind + actor.look;
  person(ctx, dress(actor), { ...pose, name, now: now + actor.look, turn: 1 });
}

/**
 * Where an actor is in the round of cast, wait and recover. Only the cast looks ahead.
 * @type {(id: string, events: SceneEvent[], now: number) => Round}
 * @typedef {{cast: number, sinceEntry: number, sinceEnd: number, wet: boolean, blown: boolean}} Round
 */
function round(id, events, now) {
  const entries = events.filter((event) => event.kind === "enter" && event.object === id);
  const entered = entries.findLast((event) => event.time <= now)?.time ?? -Infinity;
  const next = entries.find((event) => event.time > now)?.time ?? Infinity;
  const end = events.find(
    ({ kind, object, time }) =>
      time >= entered && time <= now && (kind === "effect" || (kind === "leave" && object === id)),
  );
  const begun = entered > -Infinity;
  return {
    cast: clamp(1 - (next - now) / CAST),
    sinceEntry: now - entered,
    sinceEnd: begun ? now - (end?.time ?? now) : Infinity,
    wet: begun && !end,
    blown: begun && end?.kind === "effect",
  };
}

/** @type {(ctx: Ctx, actor: PondActor, events: SceneEvent[], now: number) => void} */
export function drawActor(ctx, actor, events, now) {
  const present = now - (actor.arrives ?? -Infinity);
  if (present < 0) return;
  const walked = clamp(present / WALK);
  const spot = SPOTS[actor.spot];
  const { scale, face, from, water } = spot;
  const along = Math.sin((walked * Math.PI) / 2);
  const [x, y] = [mix(from[0], spot.x, along), mix(from[1], spot.y, along)];
  const stride = Math.sin(walked * 6 * Math.PI) * (1 - walked ** 4);
  const state = round(actor.id, events, now);
  /** @type {Point} */
  const target = [((water[0] - x) * face) / scale, (water[1] - y) / scale];
  const act = actor.kind === "feeder" ? feed : fish;
  at(ctx, { x, y, scale, face }, () => act(ctx, actor, state, target, stride, now));
}

/** @typedef {(ctx: Ctx, actor: PondActor, state: Round, target: Point, stride: number, now: number) => void} Act */

/** How far the arm is drawn back (negative) or thrown forward (1). */
function swing(/** @type {Round} */ { cast, sinceEnd }) {
  const held = 1 - ease(sinceEnd, 0, RECOVERY);
  return cast ? 2 * ease(cast, 0.3, 0.35) - ease(cast, 0, 0.3) : held;
}

/** @type {(from: Point, to: Point, share: number, height: number) => {x: number, y: number}} */
const arc = (from, to, share, height) => ({
  x: mix(from[0], to[0], share),
  y: mix(from[1], to[1], share) - 4 * height * share * (1 - share),
});

/** @type {Act} */
function fish(ctx, actor, state, target, stride, now) {
  const { cast, sinceEnd, wet, blown } = state;
  const thrown = swing(state);
  const angle = 0.5 + thrown * (thrown < 0 ? 0.3 : 0.52);
  /** @type {(length: number) => Point} */
  const rod = (length) => [26 + length * Math.sin(angle), -18 - length * Math.cos(angle)];
  const holding = () =>
    at(ctx, { x: 26, y: -18, angle }, () => {
      stroke(ctx, BARK, 3.5, "M0 0Q-5-80 0-150");
      stroke(ctx, INK, 7, "M0 16V-26");
      oval(ctx, "#d6d7da", 8, -4, 7);
    });
  thrower(ctx, actor, now, { stride, holding, left: rod(-8), right: rod(18) });

  const tip = [rod(150)[0], rod(150)[1] - 76 + 3 * Math.abs(stride)];
  /** @type {Point} */
  const hanging = [tip[0] + 8 + 3 * Math.sin(now * 2) - 14 * Math.sin(cast * 6), tip[1] + 34];
  const out = cast ? clamp((cast - 0.35) / 0.65) : 1 - ease(sinceEnd, blown ? SHOCK : 0, 0.5);
  const end = arc(hanging, target, out, cast ? 90 : 30);
  if (cast) shadow(ctx, end.x, target, out);
  pen(ctx, "#33304a99", 1.5);
  ctx.moveTo(tip[0], tip[1]);
  ctx.quadraticCurveTo(mix(tip[0], end.x, 0.4), mix(tip[1], end.y, 0.75), end.x, end.y - 16);
  ctx.stroke();

  const [outline, colour] = TOKENS[actor.look];
  const lure = () => {
    stroke(ctx, WHITE, 8, outline);
    stroke(ctx, INK, 3.5, outline);
    fill(ctx, colour, outline);
  };
  if (wet || (blown && sinceEnd < SHOCK)) afloat(ctx, target, state.sinceEntry, lure);
  else {
    at(ctx, { ...end, scale: mix(0.9, 1.15, out) * (blown ? ease(sinceEnd, 0.6, 0.2) : 1) }, () => {
      stroke(ctx, INK, 2.2, "M0 12V31a6 6 0 0 1-12 0v-3");
      lure();
    });
  }
  aftermath(ctx, state, target, colour);
}

/** @type {Act} */
function feed(ctx, actor, state, target, stride, now) {
  const { cast, sinceEnd, sinceEntry, wet, blown } = state;
  const thrown = cast ? swing(state) : 1 - ease(sinceEntry, 0, RECOVERY);
  /** @type {Point} */
  const right = [48 + thrown * (thrown < 0 ? 22 : 18), -32 - 38 * thrown];
  const holding = () => {
    stroke(ctx, BARK, 3, "M-46 16Q-28-26-10 16");
    stroke(ctx, "#e9bb76", 11, "M-36 18L-44 2M-24 18L-17 4");
    fill(ctx, WOOD, "M-51 13H-5L-11 40H-45Z");
    stroke(ctx, BARK, 1.5, "M-48 22H-8M-46 31H-10");
  };
  thrower(ctx, actor, now, { stride, holding, right });
  const bread = () => {
    const slice = "M-15 17V-3C-27-22 27-22 15-3V17Z";
    stroke(ctx, WHITE, 11, slice);
    stroke(ctx, "#a8662e", 7, slice);
    fill(ctx, "#fbe6b5", slice);
    stroke(ctx, "#dfb977", 2.5, "M-6-4h0M6 1h0M-2 8h0");
  };
  if (wet || (blown && sinceEnd < SHOCK)) afloat(ctx, target, sinceEntry, bread);
  else {
    const sunk = blown ? 1 : ease(sinceEnd, 0, 0.3);
    at(ctx, { x: target[0], y: target[1] + 14 * sunk, alpha: 1 - sunk }, bread);
    const flown = clamp((cast - 0.45) / 0.55);
    const place = arc([right[0] + 10, right[1] - 90], target, flown, 80);
    shadow(ctx, place.x, target, flown);
    const scale = mix(0.8, 1.15, flown) * ease(sinceEnd, 0.5, 0.3);
    at(ctx, { ...place, scale, angle: flown * 2 * Math.PI }, bread);
  }
  aftermath(ctx, state, target, "#fbe6b5");
}

/** Shows that a thrown thing is still in the air. @type {(ctx: Ctx, x: number, target: Point, flown: number) => void} */
function shadow(ctx, x, target, flown) {
  at(ctx, { alpha: flown }, () => oval(ctx, "#1d4d7a44", x, target[1] + 18, 20, 6));
}

/** @type {(ctx: Ctx, target: Point, age: number, object: () => void) => void} */
function afloat(ctx, [x, y], age, object) {
  at(ctx, { x, y }, () => {
    const spread = (age / 1.8) % 1;
    at(ctx, { alpha: 1 - spread }, () =>
      ring(ctx, WHITE, 2, 0, 14, 36 + 34 * spread, 11 + 11 * spread),
    );
    oval(ctx, "#d9f4fb", 0, 14, 38, 12);
    splash(ctx, age);
    at(ctx, { y: 2 * Math.sin(age * 3), angle: 0.1 * Math.sin(age * 2), scale: 1.15 }, object);
    fill(ctx, "#a5dcefcc", "M-38 14Q-19 9 0 14T38 14C34 32-34 32-38 14Z");
  });
}

/** At full size in its first frame. */
function splash(/** @type {Ctx} */ ctx, /** @type {number} */ age) {
  const spent = age / 0.55;
  at(ctx, { y: 14, scale: 1 + spent / 3, alpha: 1 - ease(spent, 0.4, 0.6) }, () => {
    oval(ctx, WHITE, 0, 2, 66, 20);
    fill(
      ctx,
      WHITE,
      "M-44 0Q-48-22-68-38Q-44-36-34-22Q-34-46-42-64Q-20-52-13-34Q-8-60 0-72Q8-60 13-34Q20-52 42-64Q34-46 34-22Q44-36 68-38Q48-22 44 0Z",
    );
    for (const x of [-70, -26, 26, 70]) {
      oval(
        ctx,
        WHITE,
        x * (1 + spent / 3),
        Math.abs(x) / 2 - 88 - 50 * spent * (1 - 1.5 * spent),
        5,
      );
    }
  });
}

/** @type {(ctx: Ctx, state: Round, target: Point, colour: string) => void} */
function aftermath(ctx, { blown, sinceEnd }, [x, y], colour) {
  const spent = (sinceEnd - SHOCK) / 0.55;
  if (!blown || spent < 0 || spent > 1) return;
  for (let i = 0; i < 7; i++) {
    const reach = 12 + 55 * spent;
    const place = {
      x: x + reach * Math.sin(i * 0.9),
      y: y + reach * (0.6 * Math.cos(i * 0.9) + spent - 0.9) + 10,
    };
    at(ctx, { ...place, angle: i + 5 * spent, scale: 1 - spent ** 2 }, () =>
      fill(ctx, colour, "M-9-6L10-4L0 10Z"),
    );
  }
}

/** Ducks keep near the feeder and take no notice of anything, so they give nothing away. */
export function drawDucks(/** @type {Ctx} */ ctx, /** @type {PondActor} */ feeder, now = 0) {
  const { water, scale, face } = SPOTS[feeder.spot];
  for (const [i, size] of [1, 0.6, 0.6].entries()) {
    const x = water[0] - face * scale * (118 + 50 * i + 10 * Math.sin(now / 2 - i));
    const y = water[1] - scale * (52 - 4 * i) + Math.sin(now * 2 + i);
    at(ctx, { x, y, face, scale: scale * size }, () => {
      const down = i ? "#ffe27a" : CREAM;
      oval(ctx, "#ffffff55", 0, 4, 36, 8);
      fill(ctx, down, "M-29-21Q-14-12 6-18L18-22Q34 6 6 7H-8Q-28 4-29-21Z");
      fill(ctx, "#ee8f45", "M24-33L40-28L24-23Z");
      oval(ctx, down, 16, -29, 12);
      oval(ctx, INK, 20, -32, 2);
      stroke(ctx, "#c9a86a88", 2.5, "M-14-9Q-4 4 9-7");
    });
  }
}
