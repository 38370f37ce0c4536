// A rating, which has no value and no handle until it is touched.

import { make, say } from "../player/page.js";

const HANDLE = 28;

/** @type {import("./types.js").MakeControl} */
export function control({ min, max, step, labels }, onChange) {
  const input = make("input", { type: "range", min, max, step });
  const value = make("bdi");
  const scale = (/** @type {unknown[]} */ marks) =>
    make("p.scale.hint", {}, ...marks.map((mark) => make("span", {}, make("bdi", {}, `${mark}`))));
  const shown = make("div.value", {}, value);
  const element = make("div.slider", {}, shown, input, scale([min, max]), scale(labels));
  let typed = "";

  function set(/** @type {string} */ to) {
    typed = to;
    input.value = to;
    value.textContent = to || say("slider_hint");
    input.setAttribute("aria-valuetext", value.textContent);
    element.classList.toggle("blank", !to);
  }

  input.oninput = (/** @type {Event} */ event) => {
    set(input.value);
    onChange(event);
  };
  // A tap on the hidden handle gives no input event, nor does a tap on the line in iOS.
  input.onclick = (/** @type {MouseEvent} */ event) => {
    if (typed) return;
    const share = event.detail ? (event.offsetX - HANDLE / 2) / (input.clientWidth - HANDLE) : 0.5;
    input.value = min + (max - min) * (document.dir === "rtl" ? 1 - share : share);
    input.oninput(event);
  };
  set("");
  return { element, typed: () => typed, clear: () => set("") };
}
