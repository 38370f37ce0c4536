// Styles that only some pages need, kept out of the first load.

/** Resolves even if they fail to load, as the page still works without them. */
export function loadStyles(/** @type {string} */ name) {
  return new Promise((done) => {
    const href = new URL(name, import.meta.url);
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
}
