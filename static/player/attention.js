// Notes hidden time, losses of focus and scripted input in the current step's log.

import { keep } from "./saved.js";

/** @type {import("./types.js").Log | undefined} */
let log;
/** @type {number | undefined} */
let hiddenSince;

export function logAttention(/** @type {typeof log} */ into = undefined) {
  noteHidden();
  log = into;
}

function noteHidden() {
  const now = performance.now();
  if (log && hiddenSince !== undefined) {
    log.hidden_ms += Math.ceil(now - hiddenSince);
    keep();
  }
  hiddenSince = document.visibilityState === "hidden" ? now : undefined;
}

document.addEventListener("visibilitychange", noteHidden);
addEventListener("blur", () => log && log.focus_losses++);
for (const type of ["click", "input", "keydown"]) {
  addEventListener(type, ({ isTrusted }) => {
    if (log && !isTrusted) log.automated = true;
  });
}
