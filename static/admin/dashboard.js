// What every dashboard page does: follow the server, copy, confirm, and go back.

import { follow } from "./live.js";

const { revisionUrl } = document.body.dataset;
const notice = document.getElementById("stale");
if (revisionUrl && notice) follow(revisionUrl, notice);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("[data-back]")) history.back();
  const text = target.matches("[data-copy]") && target.previousElementSibling;
  if (text) {
    // Without HTTPS there is no clipboard, and the selection is left for the keyboard.
    getSelection()?.selectAllChildren(text);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text.textContent ?? "");
    target.textContent = "Copied";
    setTimeout(() => target.replaceChildren("Copy"), 1500);
  }
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button) return;
  const { confirm: question, busy } = button.dataset;
  if (button.ariaBusy || (question && !confirm(question))) {
    event.preventDefault();
  } else if (busy) {
    const label = button.textContent;
    Object.assign(button, { ariaBusy: "true", textContent: busy });
    addEventListener("pageshow", () =>
      Object.assign(button, { ariaBusy: null, textContent: label }),
    );
  }
});
