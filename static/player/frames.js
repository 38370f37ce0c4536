// Plays a timeline frame by frame, and measures how that went.

import { schedule, tidy, usualGap } from "./clock.js";
import { config } from "./page.js";

/** @import {SceneEvent, Timeline} from "../scenes/types.js" */

/**
 * @typedef {object} Audience
 * @property {HTMLCanvasElement} canvas
 * @property {(now: number) => void} draw
 * @property {(event: SceneEvent) => void} onEvent
 * @property {(now: number, origin: number) => boolean} [isOver] Ends the scene before its time.
 */

export const BEFORE_START = -0.001;
const WARM_UP = 15;
// The display lags for some frames around a stall.
const NEAR = 3;
const LATE = 1.5;

/**
 * Resolves to the viewing, or to nothing if the scene must start again.
 * @type {(timeline: Timeline, audience: Audience) => Promise<object | undefined>}
 */
export function playFrames({ events, duration }, { canvas, draw, onEvent, isOver }) {
  const { shown, advance } = schedule(events);
  /** @type {(number | null)[]} */
  const frame_gaps_ms = events.map(() => null);
  /** @type {number[]} */
  const gaps = [];
  let last = { stamp: NaN, slot: NaN, drawn: NaN };
  /** @type {{gap: number, due: number[]}[]} */
  let recent = [];
  let frame = 0;
  let origin = NaN;
  let longest = 0;
  let behind = false;
  let wasHidden = false;
  const onHide = () => {
    wasHidden = true;
  };
  document.addEventListener("visibilitychange", onHide);

  /** @returns {object | false | undefined} The viewing at the end, and false to start again. */
  function onFrame(/** @type {number} */ stamp) {
    const covered = document.visibilityState === "hidden" || document.querySelector("dialog[open]");
    if (covered) wasHidden = true;
    if (wasHidden && config.when_hidden === "replay") return false;
    if (covered || stamp <= last.stamp) return;
    if (last.stamp >= 0) gaps.push(stamp - last.stamp);
    last.stamp = stamp;
    if (gaps.length < WARM_UP) return void draw(BEFORE_START);
    if (gaps.length % WARM_UP === 0) frame = usualGap(gaps.slice(-240));

    // After a stall the stamp is stale, so move on to the frame that we are really in.
    const slot = stamp + Math.max(0, Math.floor((performance.now() - stamp) / frame)) * frame;
    if (slot < last.slot + frame / 4) return;
    if (Number.isNaN(origin)) origin = slot;
    else if (wasHidden) origin += slot - last.slot - frame;
    wasHidden = false;

    const now = tidy((slot - origin) / 1000);
    const due = advance(now, frame / 1000);
    // A late picture leaves those after it queued a frame behind, until one is left out.
    const resting = behind && !due.length;
    if (!resting) draw(now);
    for (const i of due) onEvent(events[i]);
    const drawn = performance.now();
    const gap = Math.round(100 * Math.max(slot - last.slot, drawn - last.drawn)) / 100 || 0;
    behind = !resting && (behind || gap > LATE * frame);
    recent = [...recent.slice(-NEAR), { gap, due }];
    for (const i of due) frame_gaps_ms[i] = Math.max(...recent.slice(-NEAR).map((f) => f.gap));
    for (const i of recent.flatMap((f) => f.due)) {
      frame_gaps_ms[i] = Math.max(frame_gaps_ms[i] ?? 0, gap);
    }
    longest = Math.max(longest, gap);
    last = { stamp, slot, drawn };

    const over = isOver?.(now, origin) || (now >= duration && !shown.includes(null));
    if (!over || due.length) return;
    const refresh_hz = tidy(1000 / usualGap(gaps));
    return { shown, frame_gaps_ms, ended: now, refresh_hz, longest_gap_ms: longest };
  }

  return new Promise((resolve, reject) => {
    requestAnimationFrame(function loop(stamp) {
      try {
        const result = onFrame(stamp);
        if (result !== undefined) resolve(result || undefined);
        else if (canvas.isConnected) requestAnimationFrame(loop);
      } catch (error) {
        reject(error);
      }
    });
  }).finally(() => document.removeEventListener("visibilitychange", onHide));
}
