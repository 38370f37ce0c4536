// The page: its settings, its words, and the one screen that it shows at a time.

/** @typedef {Node | string | false | undefined} Child */

export const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {import("./types.js").Config} */
export const config = JSON.parse(find("#config").textContent);

export const fits = matchMedia(`(min-width: ${config.min_width}px)`);

/** @type {(message: string, values?: Record<string, unknown>) => string} */
export const say = (message, values = {}) =>
  config.messages[message].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/**
 * Make an element from its tag, with any classes after dots.
 * @type {(tag: string, properties?: object, ...children: Child[]) => any}
 */
export function make(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @type {(message: string, onclick: () => void, look?: string) => HTMLElement} */
export const button = (message, onclick, look = "first") =>
  make(`button.${look}`, { type: "button", onclick }, say(message));

/** Move the keyboard and screen readers to something that is not a control. */
export function focusOn(/** @type {HTMLElement} */ element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

let main = find("main");

/** @typedef {(...children: Child[]) => void} Show */

/** @type {(onto: HTMLElement) => Show} */
const showing =
  (onto) =>
  (...children) => {
    onto.textContent = "";
    onto.append(make("div", {}, ...children));
    if (!onto.isConnected) return;
    focusOn(find("h1"));
    scrollTo(0, 0);
  };

export const show = showing(main);

/** Take the page from whatever is under way, which can then show nothing more. */
export function takeOver() {
  const old = main;
  main = make("main");
  old.replaceWith(main);
  find("#progress").hidden = true;
  return showing(main);
}

export const heading = (/** @type {string} */ message) => make("h1", {}, say(message));

export const reload = () => location.reload();

// The later clicks of a burst would land on the next screen's button.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
