// The last page: the way out and then, for those who finished, the debrief.

import { atApi, insist } from "./api.js";
import { button, config, heading, make, reload, say } from "./page.js";
import { forget, saved } from "./saved.js";
import { createStage } from "./stage.js";

/** @import {Debrief, Ending} from "./types.js" */

/** Nobody is sent on automatically, which would skip the debrief. */
export async function showEnding(
  /** @type {Ending} */ { ending, exit = {} },
  /** @type {import("./page.js").Show} */ show,
) {
  await loadStyles();
  const link = () => exit.url && make("p", {}, make("a.first", { href: exit.url }, say("go_back")));
  const debrief = make("div");
  const shared = config.recruiter === "link" && saved.reference;
  show(
    heading("thanks"),
    make("p", { id: ending }, say(ending.replace("-", "_"))),
    exit.code && codeBox(exit.code),
    exit.credit && make("p", {}, say("credit")),
    link(),
    debrief,
    shared && make("p.next-person", {}, button("next_person", startAfresh, "plain")),
  );
  if (ending !== "completed") return;
  // No fault in the debrief may take the code off the page.
  explain().then(
    (parts) => debrief.append(make("section.debrief", {}, ...parts, link())),
    reportError,
  );
}

function loadStyles() {
  return new Promise((done) => {
    const href = new URL("ending.css", import.meta.url);
    document.head.append(make("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  });
}

function startAfresh() {
  forget();
  reload();
}

function codeBox(/** @type {string} */ code) {
  const text = make("code", { dir: "ltr" }, code);
  const copy = button("copy_code", copyCode, "second");
  async function copyCode() {
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard.writeText(code);
    copy.textContent = say("copied");
  }
  const label = make("span.hint", {}, say("code"));
  return make("div.code", {}, make("p", {}, label, text), navigator.clipboard && copy);
}

async function explain() {
  /** @type {Debrief} */
  const { html, comparisons, pictures } = await insist("GET", atApi("debrief"));
  const stages = await Promise.all(pictures.map(createStage));
  return [
    !!html && make("h2", {}, say("debrief")),
    make("div", { innerHTML: html }),
    ...stages.map(({ canvas }) => canvas),
    ...(comparisons.length ? [make("h2", {}, say("comparison")), table(comparisons)] : []),
  ];
}

function table(/** @type {Debrief["comparisons"]} */ comparisons) {
  const columns = ["question", "your_answer", "model_answer"];
  const head = make("tr", {}, ...columns.map((name) => make("th", { scope: "col" }, say(name))));
  const steps = [...new Set(comparisons.map(({ step }) => step))];
  const bodies = steps.map((step) => {
    const own = comparisons.filter((comparison) => comparison.step === step);
    const { title } = own[0];
    const rows = own.map(({ prompt, answer, model }) =>
      make(
        "tr",
        {},
        make("th", { scope: "row" }, prompt),
        make("td", { dir: "auto" }, answer),
        make("td", { dir: "auto" }, model ?? "–"),
      ),
    );
    const name = make("tr", {}, make("th", { scope: "rowgroup", colSpan: 3 }, title));
    return make("tbody", {}, steps.length > 1 && !!title && name, ...rows);
  });
  return make("table", {}, make("thead", {}, head), ...bodies);
}
