// Plays a trial as one person saw it, through the scene code that showed it to them.

import { createStage } from "../player/stage.js";

const root = /** @type {HTMLElement} */ (document.getElementById("replay"));
const button = /** @type {HTMLButtonElement} */ (root.querySelector("button"));
const slider = /** @type {HTMLInputElement} */ (root.querySelector("input"));
const clock = /** @type {HTMLElement} */ (root.querySelector(".clock"));
/** @type {NodeListOf<HTMLElement>} */
const captions = document.querySelectorAll("[data-from]");
/** @type {import("../scenes/types.js").Timeline} */
const timeline = JSON.parse(root.dataset.timeline ?? "");
const stage = await createStage(timeline);
let now = 0;
let frame = 0;

/** @param {number} time */
function show(time) {
  now = Math.min(time, timeline.duration);
  slider.valueAsNumber = now;
  slider.ariaValueText = clock.textContent = `${now.toFixed(2)} s`;
  for (const caption of captions) caption.hidden = Number(caption.dataset.from) > now;
  stage.draw(now);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  button.textContent = "Play";
}

function play() {
  const from = now < timeline.duration ? now : 0;
  /** @type {number | undefined} */
  let start;
  button.textContent = "Pause";
  frame = requestAnimationFrame(function advance(stamp) {
    start ??= stamp;
    show(from + (stamp - start) / 1000);
    if (now < timeline.duration) frame = requestAnimationFrame(advance);
    else pause();
  });
}

/** @param {number} time */
function seek(time) {
  pause();
  show(time);
}

button.addEventListener("click", () => (frame ? pause() : play()));
slider.addEventListener("input", () => seek(slider.valueAsNumber));
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.seek) {
    seek(Number(target.dataset.seek));
    root.scrollIntoView({ block: "nearest" });
  }
});
root.prepend(stage.canvas);
button.disabled = false;
show(0);
