// The "now" button: the first press since the last effect predicts the next one.

import { tidy } from "./clock.js";
import { make, say } from "./page.js";

/** @import {Game, SceneEvent} from "../scenes/types.js" */

const MOST_PRESSES = 2000;
/** Seconds for which the last effect and its points stay in view. */
const LINGER = 1.5;

export function createGame(/** @type {Game} */ rules) {
  const now = make("button.first", { disabled: true }, say("now"));
  const [news, tally] = [make("p"), make("p.hint")];
  news.setAttribute("role", "status");
  const fresh = () => ({
    presses: /** @type {number[]} */ ([]),
    points: 0,
    count: 0,
    prediction: /** @type {number | undefined} */ (undefined),
    end: Infinity,
    origin: NaN,
  });
  let state = fresh();

  function report(/** @type {string} */ text) {
    const made = { count: Math.min(state.count, rules.count), total: rules.count };
    news.textContent = text;
    tally.textContent = `${say("points", state)} · ${say("predictions", made)}`;
  }

  function press(/** @type {Event} */ { timeStamp }) {
    const time = tidy((timeStamp - state.origin) / 1000);
    if (now.disabled || !(time >= 0)) return;
    if (state.presses.length < MOST_PRESSES) state.presses.push(time);
    state.prediction = state.prediction ?? time;
    report(say("predicted"));
  }

  function onKey(/** @type {KeyboardEvent} */ event) {
    const elsewhere = event.target instanceof HTMLButtonElement && event.target !== now;
    if (elsewhere || !(event.key === " " || (event.key === "Enter" && event.target === now)))
      return;
    event.preventDefault();
    if (!event.repeat) press(event);
  }

  now.onpointerdown = press;
  // Screen readers and voice control click with no pointer.
  now.onclick = (/** @type {MouseEvent} */ event) => event.detail || press(event);
  report("");

  return {
    element: make("div.game", {}, now, make("div", {}, news, tally)),
    start() {
      state = fresh();
      report(say("now_hint"));
      now.disabled = false;
      now.focus({ preventScroll: true });
      addEventListener("keydown", onKey);
    },
    onEvent(/** @type {SceneEvent} */ { kind, time }) {
      if (kind !== "effect" || state.prediction === undefined || state.prediction > time) return;
      const points = Math.round(100 * Math.max(0, 1 - (time - state.prediction) / rules.window));
      state.points += points;
      state.prediction = undefined;
      if (++state.count === rules.count) state.end = Math.max(time, rules.not_before) + LINGER;
      report(say("won", { points }));
    },
    isOver(/** @type {number} */ time, /** @type {number} */ origin) {
      state.origin = origin;
      return time >= state.end;
    },
    stop() {
      now.disabled = true;
      report("");
      removeEventListener("keydown", onKey);
      return { presses: state.presses, points: state.points };
    },
  };
}
