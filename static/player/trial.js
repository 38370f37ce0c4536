// A trial's scene, with its start button, captions, tones and game.

import { BEFORE_START, playFrames } from "./frames.js";
import { button, fits, focusOn, make, say } from "./page.js";
import { createStage, loadScene } from "./stage.js";

/** @import {SceneEvent, Timeline} from "../scenes/types.js" */

export const loadTrial = (/** @type {Timeline} */ timeline) =>
  Promise.all([
    timeline.game && import("./game.js"),
    timeline.events.some(({ tone }) => tone) ? import("./tone.js") : undefined,
    timeline.events.some(({ caption }) => caption) ? import("./story.js") : undefined,
    loadScene(timeline),
  ]);

export async function setScene(/** @type {Timeline} */ planned) {
  const [games, tones, stories] = await loadTrial(planned);
  await stories?.styled;
  const timeline = { ...planned };
  const stage = await createStage(timeline);
  const game = planned.game && games?.createGame(planned.game);
  const picture = make("div.picture", {}, stage.canvas);
  const screen = make("div.screen", {}, picture, game?.element);
  const story = stories?.createStory();
  const element = make(
    `section.${planned.duration ? "scene" : "still"}`,
    {},
    screen,
    story?.element,
  );
  element.style.setProperty("--ratio", stage.ratio);
  element.classList.toggle("story", !!story);
  element.classList.toggle("with-game", !!game);

  function onEvent(/** @type {SceneEvent} */ event) {
    if (event.tone) tones?.sound();
    game?.onEvent(event);
    story?.onEvent(event);
  }

  /** Show the opening picture until the person is ready. */
  async function ready(/** @type {boolean} */ again) {
    timeline.events = planned.events.map((event) => ({ ...event }));
    story?.element.replaceChildren();
    stage.draw(BEFORE_START);
    const curtain = make("div.curtain", {}, again && make("p.notice", {}, say("replay")));
    picture.append(curtain);
    if (again) focusOn(curtain);
    const narrow = make("p.notice", { role: "alert" }, say("too_narrow"));
    await new Promise((resolve) => {
      const start = button("start", () => resolve(tones?.wake()));
      curtain.append(fits.matches ? start : narrow);
      fits.onchange = () => curtain.lastChild.replaceWith(fits.matches ? start : narrow);
    });
    curtain.remove();
  }

  /** Resolves to the viewing; a still has none. */
  async function play(/** @type {() => void} */ onStart) {
    if (!planned.duration) {
      for (const event of planned.events) story?.add(event);
      stage.draw();
      return onStart();
    }
    for (let again = false; ; again = true) {
      await ready(again);
      onStart();
      element.classList.add("playing");
      focusOn(screen);
      screen.scrollIntoView({ block: "nearest" });
      game?.start();
      const viewing = await playFrames(timeline, { ...stage, onEvent, isOver: game?.isOver });
      const score = game?.stop();
      element.classList.remove("playing");
      if (viewing) return { ...viewing, ...score };
    }
  }

  return { element, play };
}
