// A sample of cases above their causal diagram. Each case is the diagram in small: the two causes
// side by side over the effect. A present state is a dark label and an absent one a pale label.

import { arrow, PAPER, plaque } from "./kit/diagram.js";
import { at, box, clamp, INK, line, WHITE } from "./kit/paint.js";
import { isRightToLeft, wrap, write } from "./kit/text.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {Label} from "./kit/text.js" */
/** @import {SamplesSetting, Size, Timeline} from "./types.js" */

/** Dark, then pale, for each variable. */
const COLOURS = [
  ["#1f6f78", "#e2f3f2"],
  ["#74468a", "#f2e9f6"],
  ["#b04a22", "#fdeedd"],
];
const COLUMNS = [6, 4, 3];

function layout(/** @type {SamplesSetting} */ { variables, cases }, /** @type {number} */ room) {
  const width = Math.min(room, 960);
  const margin = clamp((width - 300) / 20, 3, 16);
  const gap = clamp(width / 100, 4, 10);
  const inner = width - 2 * margin;
  const font = clamp(width / 58, 12, 15);
  const states = (/** @type {number} */ limit, size = font) =>
    variables.map(({ absent, present }) => [
      wrap(absent, limit, size),
      wrap(present, limit, size, true),
    ]);
  const widest = Math.max(
    ...states(9 * font)
      .flat()
      .map((label) => label.width),
  );
  const pitchOf = (/** @type {number} */ columns) => (inner + gap) / columns;
  const pillOf = (/** @type {number} */ columns) =>
    Math.min(160, (pitchOf(columns) - 2.5 * gap) / 2);
  const columns = COLUMNS.find((count) => pillOf(count) * 1.15 >= widest + 6) ?? 2;
  const pill = pillOf(columns);
  const labels = states(pill - 6);
  const pillHeight = Math.max(...labels.flat().map(({ height }) => height)) + gap * 0.7;
  const card = { width: pitchOf(columns) - gap, height: 2 * pillHeight + 1.5 * gap };
  const grid = Math.ceil(cases.length / columns) * (card.height + gap);

  const nodeWidth = Math.min(260, inner / 2 - gap);
  const nodeFont = font + (cases.length ? 2 : 3);
  const names = variables.map(({ name }) => wrap(name, nodeWidth - 16, nodeFont, true));
  const keys = states(nodeWidth - 40, nodeFont - 1).map(([, present]) => present);
  const nodeHeight =
    Math.max(...names.map((name, i) => name.height + keys[i].height)) + 3 * gap + 6;
  const top = margin + (cases.length ? grid + 2 * gap : gap);
  const height = Math.ceil(top + 2 * nodeHeight + 34 + 2 * gap + margin);
  return {
    width,
    height,
    margin,
    gap,
    columns,
    pill,
    pillHeight,
    labels,
    card,
    top,
    nodeWidth,
    nodeHeight,
    names,
    keys,
  };
}

/** @type {(timeline: Timeline<SamplesSetting>, room: number) => Size} */
export function size({ setting }, room) {
  const { width, height } = layout(setting, room);
  return { width, height };
}

/** @type {(ctx: Ctx, timeline: Timeline<SamplesSetting>, now: number, size: Size) => void} */
export function draw(ctx, { setting }, _now, { width, height }) {
  const plan = layout(setting, width);
  const { margin, gap, columns, card, pill, pillHeight, top, nodeWidth, nodeHeight } = plan;
  const forward = isRightToLeft(setting.variables[0].name) ? -1 : 1;
  /** Where each variable sits, in the diagram and in every case. */
  const seats = [
    [-forward, -1],
    [forward, -1],
    [0, 1],
  ];
  at(ctx, { x: width / 2 }, () => {
    box(ctx, PAPER, -width / 2, 0, width + 1, height + 1);
    for (const [i, values] of setting.cases.entries()) {
      const x = forward * ((i % columns) - (columns - 1) / 2) * (card.width + gap);
      const y = margin + Math.floor(i / columns) * (card.height + gap) + card.height / 2;
      plaque(ctx, WHITE, "#cbbfa8", x, y, card.width, card.height, 9, 1);
      for (const [v, [across, down]] of seats.entries()) {
        const centre = {
          x: x + (across * (pill + gap / 2)) / 2,
          y: y + (down * (pillHeight + gap / 2)) / 2,
        };
        at(ctx, centre, () =>
          state(ctx, v, values[v], plan.labels[v][values[v]], pill, pillHeight),
        );
      }
    }
    if (setting.cases.length)
      line(
        ctx,
        "#cbbfa8",
        1,
        margin - width / 2,
        top - 1.5 * gap,
        width / 2 - margin,
        top - 1.5 * gap,
      );

    const spread = Math.min(nodeWidth * 0.62, width / 2 - margin - nodeWidth / 2);
    const effectTop = top + nodeHeight + 34 + gap;
    for (const [v, [across, down]] of seats.entries()) {
      const y = (down < 0 ? top : effectTop) + nodeHeight / 2;
      const [name, key] = [plan.names[v], plan.keys[v]];
      at(ctx, { x: across * spread, y }, () => {
        plaque(ctx, COLOURS[v][1], COLOURS[v][0], 0, 0, nodeWidth, nodeHeight);
        write(ctx, name, INK, 0, -(key.height + gap) / 2 - 1);
        ctx.translate(0, (name.height + gap) / 2 - 1);
        state(ctx, v, 1, key, key.width + 24, key.height + 3);
      });
    }
    for (const cause of setting.links) {
      const across = seats[cause][0];
      arrow(
        ctx,
        [across * spread * 0.8, top + nodeHeight + 4],
        [across * nodeWidth * 0.2, effectTop - 3],
      );
    }
  });
}

/** @type {(ctx: Ctx, variable: number, value: number, label: Label, width: number, height: number) => void} */
function state(ctx, variable, value, label, width, height) {
  const [dark, pale] = COLOURS[variable];
  plaque(ctx, value ? dark : pale, value ? dark : `${dark}55`, 0, 0, width, height, 7, 1);
  write(ctx, label, value ? WHITE : INK, 0, 0);
}
