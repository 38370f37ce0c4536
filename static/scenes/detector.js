// The blicket detector: blocks are set on a machine, which lights up or stays off.

import { block } from "./detector/blocks.js";
import {
  at,
  BARK,
  box,
  CORAL,
  CREAM,
  ease,
  fill,
  GLINT,
  GOLD,
  INK,
  line,
  mix,
  NAVY,
  oval,
  SHADE,
  scatter,
  still,
  stroke,
  TEAL,
  WHITE,
  WIDE,
  WOOD,
  wash,
} from "./kit/paint.js";
import { SKINS } from "./kit/person.js";
import { outlook, plant, room, shelf } from "./kit/room.js";
import { wrap, write } from "./kit/text.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {DetectorSetting, SceneEvent, Timeline} from "./types.js" */
/** @typedef {{x: number, y: number, scale: number}} Spot */

const MOVE = 0.8;
const REACH = 0.45;
const PLATE = 222;
const TRAYS = [150, 810];

export const size = () => WIDE;

/** @type {(ctx: Ctx, timeline: Timeline<DetectorSetting>, now: number) => void} */
export function draw(ctx, timeline, now) {
  const { setting, events } = timeline;
  const light = events.findLast(
    ({ kind, time }) => (kind === "effect" || kind === "rest") && time <= now,
  );
  at(ctx, {}, () => {
    still(ctx, workshop);
    machine(ctx, light?.kind === "effect" ? now - light.time : undefined);
    for (const [i, label] of setting.trays.entries()) tray(ctx, TRAYS[i], label);
    const placed = setting.blocks.map((toy, i) => ({ ...toy, ...follow(timeline, i, now) }));
    placed.sort((a, b) => a.held - b.held || a.spot.y - b.spot.y);
    for (const { spot, lift } of placed)
      if (!lift) oval(ctx, SHADE, spot.x, spot.y, 46 * spot.scale, 7 * spot.scale);
    for (const { spot, look, label, held } of placed) {
      block(ctx, spot, look, label);
      if (held) hand(ctx, spot, held);
    }
  });
}

/** Where a block is, how far it is off the ground, and how near the hand is to it, from 0 to 1. */
function follow(
  /** @type {Timeline<DetectorSetting>} */ timeline,
  /** @type {number} */ index,
  now = 0,
) {
  const { blocks } = timeline.setting;
  const pitch = Math.min(230, 912 / blocks.length);
  const home = {
    x: 480 + (index - (blocks.length - 1) / 2) * pitch,
    y: 520,
    scale: Math.min(1.35, pitch / 110),
  };
  let [spot, lift, held] = [home, 0, 0];
  for (const event of timeline.events) {
    if (event.object !== blocks[index].id || !["enter", "leave"].includes(event.kind)) continue;
    const entering = event.kind === "enter";
    const start = event.time - (entering ? MOVE : 0);
    const to = entering
      ? onPlate(timeline, event)
      : event.detail
        ? inTray(timeline.events, event)
        : home;
    const share = ease(now, start, MOVE);
    const hop = 4 * share * (1 - share);
    spot = {
      x: mix(spot.x, to.x, share),
      y: mix(spot.y, to.y, share) - 90 * hop,
      scale: mix(spot.scale, to.scale, share),
    };
    lift += hop;
    held = Math.max(held, ease(now, start - REACH, REACH) - ease(now, start + MOVE, REACH));
  }
  return { spot, lift, held };
}

/** @type {(timeline: Timeline<DetectorSetting>, entry: SceneEvent) => Spot} */
function onPlate({ setting, events }, entry) {
  const end = (/** @type {SceneEvent} */ enter) =>
    events
      .slice(events.indexOf(enter))
      .find(({ kind, object }) => kind === "leave" && object === enter.object)?.time ?? Infinity;
  const company = events.filter(
    (other) => other.kind === "enter" && other.time < end(entry) && end(other) > entry.time,
  );
  const ids = setting.blocks
    .map(({ id }) => id)
    .filter((id) => id === entry.object || company.some(({ object }) => object === id));
  const pitch = Math.min(148, 320 / ids.length);
  return {
    x: 480 + (ids.indexOf(entry.object ?? "") - (ids.length - 1) / 2) * pitch,
    y: PLATE,
    scale: pitch / 110,
  };
}

/** @type {(events: SceneEvent[], exit: SceneEvent) => Spot} */
function inTray(events, exit) {
  const rank = events
    .filter(({ kind, detail }) => kind === "leave" && detail === exit.detail)
    .indexOf(exit);
  return {
    x: TRAYS[Number(exit.detail)] + ((rank % 4) - 1.5) * 57,
    y: 268 + Math.floor(rank / 4) * 50,
    scale: 0.5,
  };
}

/** @param {Ctx} ctx */
function workshop(ctx) {
  room(ctx, "#dfe7f2", "#dfe7f2");
  outlook(ctx, { x: 130, y: 104, scale: 0.7 }, 0, CORAL);
  shelf(ctx, { x: 790, y: 130, scale: 0.9 }, 6);
  plant(ctx, { x: 890, y: 130, scale: 0.55 }, 0);
  box(ctx, WOOD, 840, 130, 84, 8, 4);
  box(ctx, wash(ctx, 300, 540, "#dcb07e", "#efcf9f"), 0, 300, 961, 241);
  box(ctx, WOOD, 0, 296, 961, 6);
  for (const y of [346, 402, 468]) line(ctx, "#b97f5044", 2, 0, y, 960, y);
  for (let i = 0; i < 26; i++) {
    at(ctx, { x: scatter(i) * 960, y: 315 + scatter(i + 30) * 220 }, () =>
      stroke(ctx, "#b97f5030", 1.5, "M-40 0Q0-5 40 0"),
    );
  }
}

/** Fully lit from the first frame; `lit` is for how many seconds, or undefined when it is off. */
function machine(/** @type {Ctx} */ ctx, /** @type {number | undefined} */ lit) {
  const on = lit !== undefined;
  at(ctx, { x: 480, y: PLATE }, () => {
    if (on) {
      fill(ctx, wash(ctx, -210, 0, "#ffe14d00", "#ffe14ddd"), "M-160 0L-235-210H235L160 0Z");
      for (const face of [1, -1]) {
        at(ctx, { x: face * 196, y: -70 + 5 * Math.sin(lit * 4), angle: 0.15 * face }, () => {
          stroke(ctx, INK, 4, "M-8 14V-18L16-24V8M-8-9L16-15");
          for (const [x, y] of [
            [-14, 15],
            [10, 9],
          ])
            oval(ctx, INK, x, y, 8, 6);
        });
      }
    }
    oval(ctx, SHADE, 0, 146, 196, 14);
    for (const x of [-140, 100]) box(ctx, INK, x, 128, 40, 20, 6);
    box(ctx, TEAL, -172, 26, 344, 112, [0, 0, 22, 22]);
    box(ctx, SHADE, -172, 122, 344, 16, [0, 0, 22, 22]);
    fill(ctx, on ? "#fff6b0" : "#8b93ad", "M-150-16H150L178 12H-178Z");
    box(ctx, on ? "#ffd21f" : "#5c6483", -178, 12, 356, 26, [0, 0, 8, 8]);
    stroke(ctx, GLINT, 4, "M-160 24H-90M-76 24H-66");
    oval(ctx, CREAM, 0, 82, 37);
    oval(ctx, on ? "#ffd21f" : NAVY, 0, 82, 30);
    stroke(ctx, on ? WHITE : GLINT, 5, "M-18 76Q-14 65-3 63");
    for (const face of [1, -1]) {
      at(ctx, { face }, () => {
        if (on) stroke(ctx, "#ffe94d", 5, "M48 82H62M44 62L55 55M44 102L55 109");
        stroke(ctx, "#1f6b68", 6, "M92 64H144M92 82H144M92 100H144");
      });
    }
  });
}

/** @type {(ctx: Ctx, x: number, label: string) => void} */
function tray(ctx, x, label) {
  at(ctx, { x }, () => {
    box(ctx, SHADE, -126, 220, 260, 206, 14);
    box(ctx, BARK, -130, 210, 260, 210, 14);
    box(ctx, "#d9b98c", -121, 218, 242, 156, 7);
    box(ctx, CREAM, -121, 378, 242, 36, 7);
    const words = wrap(label, Infinity, 26, true);
    write(ctx, { ...words, width: Math.min(words.width, 230) }, INK, 0, 396);
  });
}

/** @type {(ctx: Ctx, spot: Spot, near: number) => void} */
function hand(ctx, { x, y, scale }, near) {
  at(ctx, { x, y: mix(-60, y - 80 * scale, near), scale: 0.6 + 0.4 * scale }, () => {
    stroke(ctx, "#b47c55", 12, "M10-30L24-6L22 8M2-30L11-4L10 8");
    stroke(ctx, SKINS[2], 13, "M-10-34L-27-12L-24 8M14-36L35-14L35 4");
    box(ctx, SKINS[2], -19, -66, 40, 50, 17);
    box(ctx, GOLD, -24, -620, 50, 550);
    box(ctx, "#dba02c", -27, -76, 56, 18, 6);
  });
}
