// Plays a plan's steps and makes their records.

import { ask, loadQuestion } from "../questions/form.js";
import { atApi, insist } from "./api.js";
import { logAttention } from "./attention.js";
import { openOutbox } from "./outbox.js";
import { find, focusOn, heading, make, say, show } from "./page.js";
import { keep, saved } from "./saved.js";
import { loadTrial, setScene } from "./trial.js";

/** @import {Ending, Log, Step} from "./types.js" */

/**
 * Play each step that has no record, until the server holds them all.
 * @type {(steps: Step[], stored: number[], onFatal: (error: Error) => void) => Promise<Ending>}
 */
export async function playPlan(steps, stored, onFatal) {
  const open = (/** @type {number} */ n) =>
    !(saved.stopped || stored.includes(n) || saved.outbox[n]);
  let missing = [...steps.keys()].filter(open);
  const outbox = openOutbox(onFatal);
  // With everything loaded now, a study goes on through a loss of the network.
  await Promise.all(
    steps.flatMap(({ questions, timeline }) => [
      ...questions.map(loadQuestion),
      timeline && loadTrial(timeline),
    ]),
  );
  const retried = new Set();
  for (;;) {
    for (const n of missing) {
      showProgress(n, steps.length);
      saved.logs[n] = saved.logs[n] ?? newLog();
      const { record, failed } = await playStep(steps[n], saved.logs[n]);
      saved.logs[n] = { ...newLog(), viewings: record.viewings };
      Object.assign(saved, { lastEnd: Date.now(), stopped: failed && steps[n].ends_on_fail });
      outbox.add(n, record);
      if (saved.stopped) break;
    }
    find("#progress").hidden = true;
    show(heading("saving"));
    await outbox.emptied();
    const reply = await insist("GET", atApi("ending"));
    if (!reply.missing) return reply;
    missing = reply.missing;
    if (retried.has(missing[0])) throw Object.assign(new Error(), { name: "Unsaved" });
    for (const n of missing) retried.add(n);
  }
}

/** @returns {Log} */
const newLog = () => ({
  viewings: 0,
  earlier_tries: [],
  hidden_ms: 0,
  focus_losses: 0,
  automated: !!navigator.webdriver,
});

function showProgress(/** @type {number} */ done, /** @type {number} */ steps) {
  find("#progress span").textContent = say("progress", { step: done + 1, steps });
  Object.assign(find("progress"), { max: steps, value: done });
  find("#progress").hidden = false;
}

async function playStep(/** @type {Step} */ step, /** @type {Log} */ log) {
  let started = 0;
  let gap_ms;
  function onStart() {
    started = performance.now();
    gap_ms = saved.lastEnd && Math.max(0, Date.now() - saved.lastEnd);
    log.viewings++;
    logAttention(log);
    keep();
  }

  const scene = step.timeline && (await setScene(step.timeline));
  const questions = make("div");
  const title = make("h1", {}, step.title || document.title);
  const notice = make("p.notice");
  show(title, notice, make("div", { innerHTML: step.html }), scene?.element, questions);
  const viewing = await (scene ? scene.play(onStart) : onStart());

  for (;;) {
    const used = log.earlier_tries.length;
    const tries = (step.tries ?? 1) - used;
    if (used) {
      notice.textContent = say("try_again", { tries });
      focusOn(notice);
      scrollTo(0, 0);
    }
    const answers = await ask(questions, step.questions, !!viewing);
    const failed = !!step.key?.some((right, i) => answers[i] && answers[i].typed !== `${right}`);
    if (!failed || tries === 1) {
      logAttention();
      const duration_ms = Math.round(performance.now() - started);
      return { failed, record: { ...log, answers, viewing, gap_ms, duration_ms } };
    }
    log.earlier_tries.push(answers);
    keep();
  }
}
