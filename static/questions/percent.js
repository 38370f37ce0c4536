// A typed chance. The server reads it, so that an unclear one is asked about on the spot.

import { atApi, request } from "../player/api.js";
import { make, say } from "../player/page.js";
import { control as choice } from "./choice.js";
import { wellFormed } from "./form.js";

const LONGEST = 200;
const PATIENCE = 4000;

/** @type {import("./types.js").MakeControl} */
export function control(_, onChange) {
  const input = make("input.typed", { maxLength: LONGEST, dir: "auto" });
  const which = make("div");
  const typed = () => input.value.slice(0, LONGEST);
  /** @type {() => string | undefined} */
  let meant = () => undefined;

  input.oninput = (/** @type {Event} */ event) => {
    which.replaceChildren();
    meant = () => undefined;
    onChange(event);
  };

  function offer(/** @type {string[]} */ options) {
    const picked = choice({ options }, onChange);
    which.replaceChildren(make("fieldset", {}, make("legend", {}, say("percent_which"))));
    which.firstChild.append(picked.element);
    meant = () => options[Number.parseInt(picked.typed(), 10)];
  }

  async function fault() {
    const asked = typed();
    if (!asked.trim() || meant()) return;
    if (which.firstChild) return say("required");
    // With no server to ask, the answer stands as typed.
    const body = { typed: wellFormed(asked) };
    const reading = await request("POST", atApi("read"), body, PATIENCE).catch(() => ({}));
    if (reading.value !== null) return;
    if (!reading.choices.length || asked !== typed()) return say("percent_unclear");
    offer(reading.choices);
    return "";
  }

  const element = make("div", {}, make("p.hint", {}, say("percent_hint")), input, which);
  return { element, typed, fault, meant: () => meant() };
}
