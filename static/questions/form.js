// Puts a step's questions, and waits for answers that the server will accept.

import { button, focusOn, make, say } from "../player/page.js";

/** @import {Answer, MakeControl, Question} from "./types.js" */

/** @type {Record<string, MakeControl>} */
const controls = {};

export async function loadQuestion(/** @type {Question} */ { kind }) {
  controls[kind] = (await import(`./${kind}.js`)).control;
}

/**
 * @param {HTMLElement} holder
 * @param {Question[]} questions Each loaded before.
 * @param {boolean} reveal Whether to bring the form into view.
 * @returns {Promise<(Answer | null)[]>}
 */
export function ask(holder, questions, reveal) {
  const fields = questions.map(field);
  const actions = make("p.actions", {}, make("button.first", {}, say("next")));
  const form = make("form", { noValidate: true, autocomplete: "off" });
  form.append(...fields.map(({ element }) => element), actions);
  holder.replaceChildren(form);
  if (reveal) {
    focusOn(form);
    form.scrollIntoView({ block: "nearest" });
  }
  return new Promise((resolve) => {
    form.onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const answers = fields.map(({ answer }) => answer());
      const faulty = (await Promise.all(fields.map(({ check }) => check()))).find(Boolean);
      if (!faulty) return resolve(answers);
      faulty.focus({ preventScroll: true });
      faulty.closest("fieldset").scrollIntoView({ block: "nearest" });
    };
  });
}

function field(/** @type {Question} */ question, /** @type {number} */ index) {
  const appeared = performance.now();
  const error = make("p.error", { id: `error-${index}` });
  error.setAttribute("role", "alert");
  /** @type {number | undefined} */
  let rt_ms;
  let pasted = false;
  const control = controls[question.kind](question, ({ timeStamp }) => {
    rt_ms = Math.max(0, Math.round(10 * (timeStamp - appeared)) / 10);
    error.textContent = "";
  });
  const { optional, prompt } = question;
  const mark = optional && make("span.hint", {}, ` (${say("optional")})`);
  const legend = make("legend", { id: `prompt-${index}` }, prompt, mark);
  const clear = optional && control.clear && button("clear", takeBack, "plain.hint");
  const element = make("fieldset", {}, legend, control.element, clear, error);
  element.onpaste = element.ondrop = () => {
    pasted = true;
  };
  const input = element.querySelector("input, textarea");
  if (input.type !== "radio") input.setAttribute("aria-labelledby", legend.id);
  input.setAttribute("aria-describedby", error.id);

  function takeBack() {
    control.clear?.();
    input.focus();
  }

  return {
    element,
    /** Resolves to the input if it needs putting right. */
    async check() {
      const blank = !optional && !control.typed().trim();
      const fault = (await control.fault?.()) ?? (blank ? say("required") : null);
      error.textContent = fault;
      return fault !== null && (element.querySelector("fieldset fieldset input") ?? input);
    },
    answer() {
      const typed = wellFormed(control.typed());
      return typed.trim() ? { typed, meant: control.meant?.(), rt_ms, pasted } : null;
    },
  };
}

/** Half of a surrogate pair, as left by cutting an emoji, is not text that can be stored. */
export const wellFormed = (/** @type {string} */ text) => text.replace(/\p{Cs}/gu, "\ufffd");
