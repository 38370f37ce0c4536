// A story's sentences, which gather beside its picture and stay for the answer.

import { make, say } from "./page.js";
import { loadStyles } from "./styles.js";

/** @import {SceneEvent} from "../scenes/types.js" */

export const styled = loadStyles("story.css");

export function createStory() {
  const element = make("div.captions");
  element.dataset.hint = say("story_hint");
  element.setAttribute("aria-live", "polite");

  function add(/** @type {SceneEvent} */ { caption }) {
    if (caption) element.append(make("div", { innerHTML: caption }));
  }

  function onEvent(/** @type {SceneEvent} */ event) {
    add(event);
    if (event.caption) element.lastChild.scrollIntoView({ block: "nearest" });
  }

  return { element, add, onEvent };
}
