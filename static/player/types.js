// What the server and the player tell each other. Only the type checker loads this file.

/** @import {Timeline} from "../scenes/types.js" */
/** @import {Answer, Question} from "../questions/types.js" */

/**
 * @typedef {object} Config
 * @property {string} run_url
 * @property {string} api_url
 * @property {string} visitor Names the run and the recruiter's id, to key what the browser keeps.
 * @property {string | null} recruiter
 * @property {boolean} preview
 * @property {boolean} open
 * @property {string} consent_hash
 * @property {number} min_width
 * @property {"replay" | "flag"} when_hidden
 * @property {Record<string, string>} messages
 */

/**
 * @typedef {object} Step
 * @property {"page" | "check" | "trial"} kind
 * @property {string} title
 * @property {string} html
 * @property {Question[]} questions
 * @property {Timeline} [timeline]
 * @property {number[]} [key] In a check, the position of each right option.
 * @property {number} [tries]
 * @property {boolean} [ends_on_fail]
 */

/**
 * @typedef {object} Ending
 * @property {string} ending
 * @property {{code?: string, url?: string, credit?: boolean}} [exit]
 * @property {Debrief} [debrief] For those who finished.
 */

/**
 * The part of a record that builds up over a step's reloads and replays.
 * @typedef {object} Log
 * @property {number} viewings
 * @property {(Answer | null)[][]} earlier_tries
 * @property {number} hidden_ms
 * @property {number} focus_losses
 * @property {boolean} automated
 */

/**
 * What outlives a reload.
 * @typedef {object} Saved
 * @property {string} [token] Made on consent.
 * @property {string} [consent_hash]
 * @property {string} [reference]
 * @property {Record<string, object>} outbox Records that the server has not answered for, by step.
 * @property {Record<string, Log>} logs By step.
 * @property {number} [lastEnd] When the latest step ended, in milliseconds since 1970.
 * @property {boolean} [stopped] A failed check has ended the study.
 * @property {boolean} [withdrawn]
 */

/**
 * @typedef {object} Debrief
 * @property {string} html
 * @property {{step: number, title: string, prompt: string, answer: string, model: string | null}[]} comparisons
 * @property {Timeline[]} pictures
 */

export {};
