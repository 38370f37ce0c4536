// Decides which frame shows each event. docs/timing.md gives the rules.

/** @import {SceneEvent} from "../scenes/types.js" */

const LOOK_AHEAD = 4;

export const tidy = (/** @type {number} */ x) => Math.round(x * 1e6) / 1e6;

/** The usual gap between frames: the mean of those near the median, so without any stall. */
export function usualGap(/** @type {number[]} */ gaps) {
  const median = Float64Array.from(gaps).sort()[gaps.length >> 1];
  const usual = gaps.filter((gap) => Math.abs(gap - median) <= median / 4);
  return usual.reduce((sum, gap) => sum + gap) / usual.length;
}

/** Keeps the time of each of `events` at when it was shown or, until then, when it is due. */
export function schedule(/** @type {SceneEvent[]} */ events) {
  const delays = events.map(({ time, anchor }) => time - (events[anchor ?? -1]?.time ?? 0));
  /** @type {(number | null)[]} */
  const shown = events.map(() => null);

  /** Returns the indexes of the events that the frame at `now` is the first to show. */
  function advance(/** @type {number} */ now, /** @type {number} */ frame) {
    const times = [...shown];
    /** @type {(i?: number) => number} */
    const timeOf = (i) => {
      if (i === undefined) return 0;
      if (times[i] === null) {
        const frames = Math.round((timeOf(events[i].anchor) + delays[i] - now) / frame);
        times[i] = frames > 0 ? tidy(now + frames * frame) : now;
      }
      return times[i];
    };
    const waiting = [...events.keys()].filter((i) => shown[i] === null);
    for (const i of waiting) {
      events[i].time = timeOf(i);
      if (timeOf(i) > now + LOOK_AHEAD * frame) continue;
      // Anchors still to come must keep the frames that this event counts on, even in a tie.
      for (let j = events[i].anchor; j !== undefined && shown[j] === null; j = events[j].anchor) {
        delays[j] = timeOf(j) - timeOf(events[j].anchor);
      }
    }
    const due = waiting.filter((i) => times[i] === now);
    for (const i of due) shown[i] = now;
    return due;
  }

  return { shown, advance };
}
