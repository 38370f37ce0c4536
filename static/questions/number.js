// A typed number within limits.

import { make, say } from "../player/page.js";

/** @type {import("./types.js").MakeControl} */
export function control({ min, max, step }, oninput) {
  const element = make("input.typed", { type: "number", min, max, step, oninput });
  return {
    element,
    typed: () => element.value,
    fault: () => (element.validity.valid ? undefined : say("number_range", { min, max, step })),
  };
}
