// A visit from end to end: the device check, consent, a place, the steps and the way out.

import { atApi, atRun, insist, Refusal } from "./api.js";
import { button, config, find, fits, heading, make, reload, say, show, takeOver } from "./page.js";
import { forget, keep, randomToken, restore, saved } from "./saved.js";
import { playPlan } from "./steps.js";

/** @import {Ending} from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
// The newest things that the player and the scenes use.
const modern = [dialog.showModal, [].findLast, CanvasRenderingContext2D.prototype.roundRect];

/** @returns {Promise<Ending>} */
async function visit() {
  if (!(modern.every(Boolean) && restore())) {
    await choose([heading("problem"), make("p", {}, say("unsupported"))], "leave");
    return leave("incompatible-device");
  }
  if (saved.withdrawn) return withdraw(show);
  if (!saved.token) {
    if (!config.open) return leave("screened-out");
    if (!(await wideEnough())) return leave("incompatible-device");
    const consent = /** @type {HTMLTemplateElement} */ (find("#consent")).content;
    if ((await choose([consent], "agree", "decline")) === "decline") return leave("no-consent");
    keep({ token: randomToken(), consent_hash: config.consent_hash });
  }
  show(heading("loading"));
  const place = await insist("POST", atRun("enrol"), {
    consent_hash: saved.consent_hash,
    device: {
      window_width: innerWidth,
      window_height: innerHeight,
      pixel_ratio: devicePixelRatio,
      touch: navigator.maxTouchPoints > 0,
    },
  });
  if (place.ending) {
    forget();
    return place;
  }
  // A server that has lost the person gives a new plan, which the old records do not fit.
  if (place.reference !== saved.reference) {
    keep({ reference: place.reference, outbox: {}, logs: {}, stopped: false });
  }
  showReference();
  find("#withdraw").hidden = false;
  return playPlan(place.steps, place.stored, fail);
}

/** @type {(content: Node[], ...messages: string[]) => Promise<string>} */
function choose(content, ...messages) {
  return new Promise((resolve) => {
    const buttons = messages.map((m, i) => button(m, () => resolve(m), i ? "second" : "first"));
    show(...content, make("p.actions", {}, ...buttons));
  });
}

function wideEnough() {
  if (fits.matches) return true;
  return new Promise((resolve) => {
    fits.onchange = () => resolve(true);
    choose([heading("consent"), make("p", {}, say("too_narrow"))], "leave").then(() =>
      resolve(false),
    );
  });
}

function leave(/** @type {string} */ ending) {
  show(heading("loading"));
  return insist("POST", atRun("leave"), { ending });
}

function showReference() {
  if (saved.reference) find("#reference").textContent = say("reference", saved);
}

async function withdraw(/** @type {typeof show} */ onto) {
  dialog.close();
  find("#withdraw").hidden = true;
  showReference();
  keep({ withdrawn: true, outbox: {}, logs: {} });
  onto(heading("loading"));
  await insist("POST", atApi("withdraw")).catch((refusal) => {
    if (refusal.name !== "UnknownToken") throw refusal;
  });
  return { ending: "withdrawn" };
}

async function end(/** @type {Ending} */ ending, onto = show) {
  await (await import("./ending.js")).showEnding(ending, onto);
}

function quit() {
  const onto = takeOver();
  withdraw(onto)
    .then((ending) => end(ending, onto))
    .catch(fail);
}

function fail(/** @type {Error} */ error) {
  if (error.name === "Gone") return saved.withdrawn || quit();
  if (["ConsentChanged", "AlreadyEnrolled"].includes(error.name)) forget();
  if (error.name === "ConsentChanged") return reload();
  const known = { AlreadyEnrolled: "already_started", Unsaved: "unsaved" }[error.name];
  takeOver()(
    heading("problem"),
    make("p", {}, say(known ?? "problem_text")),
    !known && error instanceof Refusal && make("p.hint", { lang: "en" }, error.message),
    button("reload", reload, "second"),
  );
  if (!(known || error instanceof Refusal)) throw error;
}

find("#withdraw").onclick = () => dialog.showModal();
find("#stay").onclick = () => dialog.close();
find("#erase").onclick = quit;
visit().then(end).catch(fail);
