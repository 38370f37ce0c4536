// Pressing the key that a button or link names in `aria-keyshortcuts` activates it.

let leaving = false;
addEventListener("pageshow", () => {
  leaving = false;
});

addEventListener("keydown", (event) => {
  // A held key, or a second one before the next page, must not code an answer unseen.
  if (leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = CSS.escape(event.key.toLowerCase());
  const control = document.querySelector(`[aria-keyshortcuts="${key}"]`);
  if (control instanceof HTMLElement) {
    leaving = true;
    control.click();
  }
});
