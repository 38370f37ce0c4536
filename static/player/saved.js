// What outlives a reload. Only the tab that was opened last may change it.

import { button, config, find, heading, reload, takeOver } from "./page.js";

const KEY = `causelab ${config.visitor}`;
const OWNER = `${KEY} tab`;
const tab = randomToken();
const storage = () => (config.preview ? sessionStorage : localStorage);

/** @type {import("./types.js").Saved} */
export const saved = { outbox: {}, logs: {} };

export function randomToken() {
  return btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(33))));
}

/** Take over from any other tab, and load what it left. False if the browser keeps nothing. */
export function restore() {
  try {
    storage().setItem(OWNER, tab);
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    if (config.preview && arrival.type !== "reload") forget();
    Object.assign(saved, JSON.parse(storage().getItem(KEY) ?? "{}"));
  } catch {
    return false;
  }
  addEventListener("storage", ({ key }) => key === OWNER && ownsStudy());
  return true;
}

/** Whether this tab is still the one. If not, it says so. */
export function ownsStudy() {
  if ((storage().getItem(OWNER) ?? tab) === tab) return true;
  find("#withdraw").hidden = true;
  takeOver()(heading("other_tab"), button("continue_here", reload));
  return false;
}

export function keep(/** @type {Partial<typeof saved>} */ changes = {}) {
  Object.assign(saved, changes);
  try {
    if (ownsStudy()) storage().setItem(KEY, JSON.stringify(saved));
  } catch {
    // Storage is full. Records still go out from memory, and any that is lost is asked for again.
  }
}

export const forget = () => storage().removeItem(KEY);
