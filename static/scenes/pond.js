// The pond: people throw things in, and now and then the water explodes.

import { at, ease, scatter, sprite, still, stroke, WIDE } from "./kit/paint.js";
import { drawActor, drawDucks } from "./pond/actors.js";
import { banks, CLOUD_HEIGHT, cloud } from "./pond/landscape.js";
import { diver, EXPLOSION_LENGTH, explosion, planes, stopwatch } from "./pond/sights.js";

/** @import {Ctx} from "./kit/paint.js" */
/** @import {PondSetting, SceneEvent, Timeline} from "./types.js" */

const CLOUD_SLIDE = 1.5;

export const size = () => WIDE;

/** @type {(ctx: Ctx, timeline: Timeline<PondSetting>, now: number) => void} */
export function draw(ctx, { setting, events }, now) {
  const cloudy = setting.cloud !== undefined;
  const cover = ease(now, setting.cloud ?? Infinity, CLOUD_SLIDE);
  /** @param {string} side */
  const bank = (side) => {
    const actors = setting.actors.filter(({ spot }) => spot.startsWith(side));
    for (const actor of actors) if (actor.kind === "feeder") drawDucks(ctx, actor, now);
    for (const actor of actors) drawActor(ctx, actor, events, now);
  };
  at(ctx, {}, () => {
    still(ctx, cover < 1 ? banks : clouded);
    ripples(ctx, now, cloudy ? CLOUD_HEIGHT : 0);
    if (setting.diver) diver(ctx, now);
    if (cover < 1) bank("far");
    // Both are drawn while out of sight, so that no copy is made in the middle of a trial.
    if (cloudy && cover < 1) {
      at(ctx, { x: (cover - 1) * WIDE.width }, () => still(ctx, cloud, CLOUD_HEIGHT));
      at(ctx, { x: -2 * WIDE.width }, () => still(ctx, clouded));
    }
    if (setting.planes) planes(ctx, now);
    if (setting.stopwatch) stopwatch(ctx, timed(events, now));
    for (const { kind, time } of events) {
      if (kind === "effect" && now >= time && now < time + EXPLOSION_LENGTH)
        explosion(ctx, now - time);
    }
    bank("near");
  });
}

/** One backdrop for both, since most of a trial is spent under the cloud. */
function clouded(/** @type {Ctx} */ ctx) {
  banks(ctx);
  cloud(ctx);
}

/** @type {(ctx: Ctx, now: number, top: number) => void} */
function ripples(ctx, now, top) {
  for (let i = 0; i < 14; i++) {
    const x = 210 + i * 41 + 7 * Math.sin(now * 0.6 + i);
    const y = 240 + scatter(i) * 180;
    if (y < top) continue;
    at(ctx, { x, y, scale: y / 380, alpha: 0.25 + 0.2 * Math.sin(now * 0.9 + i * 2) }, () =>
      sprite(ctx, "ripple", [-18, -2, 18, 4], (ctx) =>
        stroke(ctx, "#fff", 2, "M-16 0q8 4 16 0q8 4 16 0"),
      ),
    );
  }
}

/** Seconds from the latest entry to the explosion after it, or to now. */
function timed(/** @type {SceneEvent[]} */ events, /** @type {number} */ now) {
  const start = events.findLast(({ kind, time }) => kind === "enter" && time <= now)?.time ?? now;
  const stop = events.find(({ kind, time }) => kind === "effect" && time >= start)?.time ?? now;
  return Math.min(now, stop) - start;
}
