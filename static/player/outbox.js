// Records wait in the browser's storage until the server has answered for them. Each travels by
// itself, so none holds up another.

import { atApi, insist } from "./api.js";
import { keep, saved } from "./saved.js";

/** Refusals that are about the person, not the record. */
const FATAL = ["Gone", "UnknownToken"];

/** @param {(error: Error) => void} onFatal */
export function openOutbox(onFatal) {
  const sent = Object.keys(saved.outbox).map(send);

  async function send(/** @type {string | number} */ step) {
    try {
      await insist("PUT", atApi(`records/${step}`), saved.outbox[step]);
    } catch (/** @type {any} */ refusal) {
      if (FATAL.includes(refusal.name)) return onFatal(refusal);
    }
    delete saved.outbox[step];
    keep();
  }

  addEventListener("beforeunload", (event) => {
    if (Object.keys(saved.outbox).length) event.preventDefault();
  });

  return {
    add(/** @type {number} */ step, /** @type {object} */ record) {
      saved.outbox[step] = record;
      keep();
      sent.push(send(step));
    },
    emptied: () => Promise.all(sent),
  };
}
