// The last page: the way out and then, for those who finished, the debrief.

import { button, config, heading, make, reload, say } from "./page.js";
import { forget, saved } from "./saved.js";
import { createStage } from "./stage.js";
import { loadStyles } from "./styles.js";

/** @import {Debrief, Ending} from "./types.js" */

/** Nobody is sent on automatically, which would skip the debrief. */
export async function showEnding(
  /** @type {Ending} */ { ending, exit = {}, debrief },
  /** @type {import("./page.js").Show} */ show,
) {
  await loadStyles("ending.css");
  const link = () => exit.url && make("p", {}, make("a.first", { href: exit.url }, say("go_back")));
  const explanation = make("div");
  // Someone who failed a check or withdrew is not invited to start again, except under a lab's eye.
  const invited = ending === "completed" || new URLSearchParams(location.search).has("shared");
  const shared = invited && config.recruiter === "link" && saved.reference;
  show(
    heading("thanks"),
    make("p", { id: ending }, say(ending.replace("-", "_"))),
    exit.code && codeBox(exit.code),
    exit.credit && make("p", {}, say("credit")),
    link(),
    explanation,
    shared && make("p.next-person", {}, button("next_person", startAfresh, "plain")),
  );
  if (!debrief) return;
  // No fault in the debrief may take the code off the page.
  explain(debrief).then(
    (parts) => explanation.append(make("section.debrief", {}, ...parts, link())),
    reportError,
  );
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

async function explain(/** @type {Debrief} */ { html, comparisons, pictures }) {
  const stages = await Promise.all(pictures.map(createStage));
  return [
    !!html && make("h2", {}, say("debrief")),
    make("div", { innerHTML: html }),
    ...stages.map(({ canvas }) => canvas),
    ...(comparisons.length ? [make("h2", {}, say("comparison")), table(comparisons)] : []),
  ];
}

/** Each step heads its questions, unless all ask the same one, which then heads the steps. */
function table(/** @type {Debrief["comparisons"]} */ comparisons) {
  const titles = stepTitles(comparisons);
  const prompts = new Set(comparisons.map(({ prompt }) => prompt));
  const alike = titles.size > 1 && prompts.size === 1 && [...titles.values()].every(Boolean);
  const columns = [
    alike ? comparisons[0].prompt : say("question"),
    say("your_answer"),
    say("model_answer"),
  ];
  const head = make("tr", {}, ...columns.map((name) => make("th", { scope: "col" }, name)));
  const bodies = [...titles].map(([step, title]) => {
    const rows = comparisons
      .filter((comparison) => comparison.step === step)
      .map(({ prompt, answer, model }) =>
        make(
          "tr",
          {},
          make("th", { scope: "row" }, alike ? title : prompt),
          make("td", { dir: "auto" }, answer),
          make("td", { dir: "auto" }, model ?? "–"),
        ),
      );
    const name = make("tr", {}, make("th", { scope: "rowgroup", colSpan: 3 }, title));
    return make("tbody", {}, !alike && titles.size > 1 && !!title && name, ...rows);
  });
  return make("table", {}, make("thead", {}, head), ...bodies);
}

/** Each step's title, numbered where several share it. */
function stepTitles(/** @type {Debrief["comparisons"]} */ comparisons) {
  const steps = [...new Map(comparisons.map(({ step, title }) => [step, title]))];
  return new Map(
    steps.map(([step, title]) => {
      const twins = steps.filter((other) => other[1] === title).map((other) => other[0]);
      return [step, title && twins.length > 1 ? `${title} (${twins.indexOf(step) + 1})` : title];
    }),
  );
}
