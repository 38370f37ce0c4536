// Free text.

import { make } from "../player/page.js";

const LONGEST = 10_000;

/** @type {import("./types.js").MakeControl} */
export function control(_, oninput) {
  const element = make("textarea.typed", { rows: 4, maxLength: LONGEST, dir: "auto", oninput });
  return { element, typed: () => element.value.slice(0, LONGEST) };
}
