// Keeps a page's live regions in step with the server, leaving focus, scroll and typing alone.

const POLL_MS = 400;
const RETRY_MS = 3000;

/**
 * Make `shown` like `fresh`, keeping every node that can stay.
 * @param {Element} shown
 * @param {Element} fresh
 */
function morph(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  for (const child of [...shown.children]) if (child.id && !ids.has(child.id)) child.remove();
  wanted.forEach((node, index) => {
    const id = idOf(node);
    const kept = id
      ? [...shown.children].find((child) => child.id === id)
      : shown.childNodes[index];
    if (kept?.nodeName !== node.nodeName || idOf(kept) !== id) {
      shown.insertBefore(node, shown.childNodes[index] ?? null);
      return;
    }
    // Moving a node would drop its focus, so those in its way move instead.
    while (shown.childNodes[index] !== kept) shown.append(shown.childNodes[index]);
    if (kept instanceof Element && node instanceof Element) morph(kept, node);
    else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  });
  while (shown.childNodes.length > wanted.length) shown.lastChild?.remove();
}

/** @param {Node} node */
function idOf(node) {
  return (node instanceof Element && node.getAttribute("id")) || "";
}

class SignedOut extends Error {}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(60_000) });
  if (response.type === "opaqueredirect") throw new SignedOut();
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function refresh() {
  const html = await (await get(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const update = fresh.getElementById(region.id);
    if (update) morph(region, update);
  }
  document.body.dataset.revision = fresh.body.dataset.revision;
  document.dispatchEvent(new Event("refreshed"));
}

/**
 * Ask for the revision again and again, and refresh when it moves.
 * @param {string} revisionUrl
 * @param {HTMLElement} notice Says when the page has stopped following.
 */
export async function follow(revisionUrl, notice) {
  for (let wait = POLL_MS; ; ) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    try {
      const { revision } = await (await get(revisionUrl)).json();
      if (String(revision) !== document.body.dataset.revision) await refresh();
      notice.hidden = true;
      wait = POLL_MS;
    } catch (error) {
      notice.textContent =
        error instanceof SignedOut
          ? "You are signed out, so this page is no longer updating. Reload it to sign in."
          : "The server is not answering, so this page may be out of date. Still trying.";
      notice.hidden = false;
      wait = RETRY_MS;
    }
  }
}
