// Requests to the server. All are safe to repeat.

import { config, find, say } from "./page.js";
import { saved } from "./saved.js";

const LONGEST_PAUSE = 15_000;
const troubled = new Set();

/** The server's considered no, which another try would not change. */
export class Refusal extends Error {
  constructor(/** @type {{error: string, kind: string}} */ { error, kind }) {
    super(error);
    this.name = kind;
  }
}

export const atRun = (/** @type {string} */ path) => `${config.run_url}/${path}${location.search}`;
export const atApi = (/** @type {string} */ path) => `${config.api_url}/${path}`;

/** @type {(method: string, url: string, body?: object, patience?: number) => Promise<any>} */
export async function request(method, url, body, patience = 20_000) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), patience);
  const response = await fetch(url, {
    method,
    headers: { Authorization: `Bearer ${saved.token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: abort.signal,
  });
  const reply = await response.json();
  if (response.ok) return reply;
  const final = reply.kind && response.status < 500 && response.status !== 429;
  throw final ? new Refusal(reply) : new Error(reply.error);
}

/**
 * Repeat a request until it is met or refused, and say so when that takes long.
 * @type {typeof request}
 */
export async function insist(method, url, body) {
  try {
    for (let tries = 1; ; tries++) {
      try {
        return await request(method, url, body);
      } catch (error) {
        if (error instanceof Refusal) throw error;
      }
      if (tries === 3) report(troubled.add(url));
      // Chance spreads out a class that lost the server together.
      await pause(Math.min(LONGEST_PAUSE, 250 * 2 ** tries) * (1 - Math.random() / 2));
    }
  } finally {
    if (troubled.delete(url)) report(troubled);
  }
}

function report(/** @type {Set<string>} */ urls) {
  find("#trouble").textContent = urls.size ? say("trouble") : "";
}

function pause(/** @type {number} */ ms) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, { once: true });
  });
}
