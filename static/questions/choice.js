// One of several options, answered by its position.

import { make } from "../player/page.js";

let groups = 0;

/** @type {(question: {options: string[]}, onChange: (event: Event) => void) => import("./types.js").Control} */
export function control({ options }, oninput) {
  const name = `choice-${groups++}`;
  const radios = options.map((_, value) => make("input", { type: "radio", name, value, oninput }));
  const labels = options.map((text, i) => make("label.option", {}, radios[i], text));
  return {
    element: make("div", {}, ...labels),
    typed: () => radios.find(({ checked }) => checked)?.value ?? "",
    clear() {
      for (const radio of radios) radio.checked = false;
    },
  };
}
