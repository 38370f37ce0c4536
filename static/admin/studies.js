// The study editor: numbered lines, mistakes as one types, and a draft kept in the browser.

/**
 * @typedef {{line: number | null, place: string, message: string}} Mistake
 * @typedef {{summary: string, mistakes: Mistake[], notes: string[]}} Verdict
 * @typedef {Partial<Verdict> & {url?: string, error?: string, seen?: [string, number]}} Reply
 */

const PAUSE_MS = 600;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (part("editor"));
const area = /** @type {HTMLTextAreaElement} */ (part("text"));
const lines = part("lines");
const draftKey = `causelab draft ${form.dataset.draft}`;
const opened = { text: area.value, version: form.version.value };

let timer = 0;
let checking = false;
let isKept = true;

function numberLines() {
  const texts = area.value.split("\n");
  while (lines.children.length > texts.length) lines.lastElementChild?.remove();
  const rows = [...lines.children];
  texts.forEach((text, index) => {
    const row = rows[index] ?? lines.appendChild(document.createElement("div"));
    if (row.textContent !== text) row.textContent = text;
  });
  area.scrollTop = 0;
}

/** @param {number} line */
function goTo(line) {
  const texts = area.value.split("\n", line);
  const end = texts.join("\n").length;
  area.focus({ preventScroll: true });
  area.setSelectionRange(end, end);
  lines.children[line - 1]?.scrollIntoView({ block: "center" });
}

/** @param {Mistake} mistake */
function listed({ line, place, message }) {
  const template = /** @type {HTMLTemplateElement} */ (part("mistake"));
  const item = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
  const [heading, words, path] = item.querySelectorAll("button > *");
  heading.textContent = line ? `Line ${line}` : "The whole file";
  words.textContent = message;
  path.textContent = place;
  item.addEventListener("click", () => goTo(line ?? 1));
  return item;
}

/** @param {Reply} reply */
function showVerdict({ mistakes = [], notes = [], summary, error }) {
  const count = mistakes.length;
  const found = count ? `${count} ${count > 1 ? "mistakes" : "mistake"}` : "No mistakes";
  part("verdict").textContent = error ? "Not checked" : found;
  part("verdict").className = error ? "warn" : count ? "bad" : "good";
  const remarks = [error, summary, ...notes].filter(Boolean);
  part("findings").replaceChildren(
    ...mistakes.map(listed),
    ...remarks.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  for (const row of lines.querySelectorAll(".faulty")) row.className = "";
  for (const { line } of mistakes) lines.children[(line ?? 0) - 1]?.classList.add("faulty");
}

/** @param {string} url @returns {Promise<Reply>} */
async function send(url) {
  const body = new FormData(form);
  body.set("file", new Blob([area.value]));
  try {
    const headers = { Accept: "application/json" };
    return await (await fetch(url, { method: "POST", body, headers })).json();
  } catch {
    return { error: "The server cannot be reached. Your text is still here: try again shortly." };
  }
}

async function check() {
  if (checking) return;
  checking = true;
  const text = area.value;
  const reply = await send(form.dataset.check ?? "");
  checking = false;
  if (text === area.value) showVerdict(reply);
  else check();
}

/** Runs something on the browser's storage, which may be full or turned off.
 * @template T @param {(storage: Storage) => T} use */
function stored(use) {
  try {
    isKept = true;
    return use(localStorage);
  } catch {
    isKept = false;
    return null;
  }
}

function changed() {
  numberLines();
  const draft = JSON.stringify({ text: area.value, version: form.version.value });
  stored((storage) =>
    area.value === opened.text ? storage.removeItem(draftKey) : storage.setItem(draftKey, draft),
  );
  Object.assign(part("verdict"), { textContent: "Checking…", className: "" });
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
}

/** A draft carries the version that it started from, so that saving it overtakes nobody unawares.
 * @param {{text: string, version: string}} state */
function load({ text, version }) {
  area.value = text;
  form.version.value = version;
  part("restored").hidden = text === opened.text;
  changed();
}

async function save() {
  if (area.readOnly) return;
  area.readOnly = true;
  part("save").ariaBusy = "true";
  const reply = await send(form.action);
  area.readOnly = false;
  part("save").ariaBusy = null;
  Object.assign(part("failure"), {
    hidden: Boolean(reply.url),
    textContent: `Not saved. ${reply.error ?? "Mend the mistakes first."}`,
  });
  if (reply.url) {
    stored((storage) => storage.removeItem(draftKey));
    opened.text = area.value;
    location.assign(reply.url);
  } else if (reply.seen) {
    [form.study.value, form.version.value] = reply.seen;
  } else if (reply.mistakes) {
    showVerdict(reply);
    goTo(reply.mistakes[0].line ?? 1);
  }
}

area.addEventListener("input", changed);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    save();
  }
});
addEventListener("beforeunload", (event) => {
  // An upload has no address to come back to.
  if (area.value !== opened.text && !(isKept && opened.version)) event.preventDefault();
});
part("discard").addEventListener("click", () => {
  if (confirm("Discard your unsaved changes?")) load(opened);
});
part("download").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([area.value]));
  const download = `${form.study.value || "study"}.toml`;
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
});

load(JSON.parse(stored((storage) => storage.getItem(draftKey)) ?? "null") ?? opened);
