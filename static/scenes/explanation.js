// The debrief's picture: the story's causal graph, and its numbers as one mark for each member.

import { arrow, PAPER, plaque } from "./kit/diagram.js";
import { at, box, clamp, INK, oval, stroke, TEAL, WHITE } from "./kit/paint.js";
import { isRightToLeft, wrap, write } from "./kit/text.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {ExplanationSetting, Size, Timeline} from "./types.js" */
/** @typedef {{height: number, paint: (ctx: Ctx) => void}} Panel */

const MARGIN = 14;
const GAP = 12;
const ARROW = 44;
const SIDE_BY_SIDE = 640;

/**
 * Each is 10 units across, and has no hue, since a story may be about colours.
 * @type {Record<string, (ctx: Ctx) => void>}
 */
const MARKS = {
  hit: (ctx) => oval(ctx, "#1f1a26", 0, 0, 4.5),
  "false-alarm": (ctx) => stroke(ctx, INK, 1.3, "M0-3.9L4 3.5H-4Z"),
  rest: (ctx) => box(ctx, "#c2c0c8", -2.6, -2.6, 5.2, 5.2, 1.2),
};

/** Each node's row: effects lie below their causes, and a first cause just above its first effect. */
function rowsOf(/** @type {ExplanationSetting} */ { nodes, links }) {
  const rows = nodes.map(() => 0);
  for (const _ of nodes)
    for (const [from, to] of links) rows[to] = Math.max(rows[to], rows[from] + 1);
  return rows.map((row, node) => {
    const effects = links.filter(([from]) => from === node).map(([, to]) => rows[to]);
    return row === 0 && effects.length ? Math.min(...effects) - 1 : row;
  });
}

/** @type {(setting: ExplanationSetting, width: number, font: number) => Panel} */
function graph(setting, width, font) {
  const { nodes, links } = setting;
  const rows = rowsOf(setting);
  const peers = rows.map((row) => [...nodes.keys()].filter((node) => rows[node] === row));
  const pitch = Math.min(220, (width + GAP) / Math.max(2, ...peers.map(({ length }) => length)));
  const labels = nodes.map((name) => wrap(name, pitch - GAP - 16, font, true));
  const tall = Math.max(...labels.map(({ height }) => height)) + 22;
  const forward = isRightToLeft(nodes.join()) ? -1 : 1;
  const places = rows.map((row, node) => ({
    x: forward * (peers[node].indexOf(node) - (peers[node].length - 1) / 2) * pitch,
    y: row * (tall + ARROW) + tall / 2,
  }));
  const paint = (/** @type {Ctx} */ ctx) => {
    for (const [node, { x, y }] of places.entries()) {
      plaque(ctx, "#e2f3f2", TEAL, x, y, pitch - GAP, tall);
      write(ctx, labels[node], INK, x, y);
    }
    for (const [from, to] of links) {
      const [a, b] = [places[from], places[to]];
      if (rows[to] - rows[from] === 1) {
        const lean = (b.x - a.x) / 6;
        arrow(ctx, [a.x + lean, a.y + tall / 2 + 4], [b.x - 2 * lean, b.y - tall / 2 - 3]);
      } else {
        // Goes round the rows between, from its side if there is room.
        const edge = ((a.x < 0 ? -1 : 1) * (pitch - GAP + 8)) / 2;
        if (Math.abs(a.x + edge * 1.4) < width / 2) {
          arrow(ctx, [a.x + edge, a.y], [b.x + edge, b.y], [a.x + edge * 1.8, (a.y + b.y) / 2]);
        } else {
          const x = a.x + edge * 0.7;
          arrow(ctx, [x, a.y + tall / 2 + 4], [b.x + edge, b.y], [x, b.y]);
        }
      }
    }
  };
  return { height: Math.max(...rows) * (tall + ARROW) + tall, paint };
}

/** @type {(setting: ExplanationSetting, width: number, font: number) => Panel} */
function frequencies({ groups }, width, font) {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  // Rows are whole tens, so that the marks can be counted.
  const columns = 10 * Math.max(1, Math.round(Math.sqrt(total * 1.5) / 10));
  const cell = Math.min(22, (width - 2 * GAP) / columns);
  const field = Math.ceil(total / columns) * cell + 2 * GAP;
  const forward = isRightToLeft(groups[0].label) ? -1 : 1;
  const keys = groups.map(({ label, count }) => ({
    number: wrap(String(count), 48, font, true),
    words: wrap(label, width - 92, font),
  }));
  const paint = (/** @type {Ctx} */ ctx) => {
    plaque(ctx, WHITE, "#cbbfa8", 0, field / 2, columns * cell + 2 * GAP, field, 12, 1);
    for (const [i, role] of groups
      .flatMap(({ role, count }) => Array(count).fill(role))
      .entries()) {
      const x = forward * ((i % columns) - (columns - 1) / 2) * cell;
      at(ctx, { x, y: GAP + (Math.floor(i / columns) + 0.5) * cell, scale: cell / 10.5 }, () =>
        MARKS[role](ctx),
      );
    }
    let top = field + GAP;
    const along = (/** @type {number} */ x) => forward * (x - width / 2);
    for (const [i, { number, words }] of keys.entries()) {
      const y = top + number.height / 2;
      at(ctx, { x: along(16), y, scale: 1.8 }, () => MARKS[groups[i].role](ctx));
      write(ctx, number, INK, along(72 - number.width / 2), y);
      write(ctx, words, INK, along(84), top + words.height / 2, "start");
      top += words.height + GAP / 2;
    }
  };
  return {
    height: keys.reduce((sum, { words }) => sum + words.height + GAP / 2, field + GAP / 2),
    paint,
  };
}

function layout(/** @type {ExplanationSetting} */ setting, /** @type {number} */ room) {
  const width = Math.min(room, 960);
  const font = clamp(width / 44, 14, 16);
  const makers = [
    ...(setting.nodes.length ? [graph] : []),
    ...(setting.groups.length ? [frequencies] : []),
  ];
  const across = width >= SIDE_BY_SIDE ? makers.length : 1;
  const each = (width - MARGIN) / across - MARGIN;
  const panels = makers.map((make) => make(setting, each, font));
  const heights = panels.map(({ height }) => height + 2 * MARGIN);
  const height = across > 1 ? Math.max(...heights) : heights.reduce((sum, next) => sum + next, 0);
  const placed = panels.map((panel, i) =>
    across > 1
      ? { ...panel, x: MARGIN + each / 2 + i * (each + MARGIN), y: (height - panel.height) / 2 }
      : { ...panel, x: width / 2, y: MARGIN + (i ? heights[0] : 0) },
  );
  return { width, height: Math.ceil(height), placed };
}

/** @type {(timeline: Timeline<ExplanationSetting>, room: number) => Size} */
export function size({ setting }, room) {
  const { width, height } = layout(setting, room);
  return { width, height };
}

/** @type {(ctx: Ctx, timeline: Timeline<ExplanationSetting>, now: number, size: Size) => void} */
export function draw(ctx, { setting }, _now, { width, height }) {
  box(ctx, PAPER, 0, 0, width + 1, height + 1);
  for (const { x, y, paint } of layout(setting, width).placed) at(ctx, { x, y }, () => paint(ctx));
}
