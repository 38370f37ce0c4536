// The contract between the form and each kind of question. Only the type checker loads this file.

/**
 * @typedef {object} Question
 * @property {string} kind The module in this folder that exports its `control`.
 * @property {string} prompt
 * @property {boolean} optional
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {string[]} labels
 * @property {string[]} options
 */

/** @typedef {{typed: string, meant?: string, rt_ms?: number, pasted: boolean}} Answer */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => string} typed Empty for no answer.
 * @property {() => string | undefined | Promise<string | undefined>} [fault] What to put right. It is
 *   empty if the control has itself asked for more.
 * @property {() => string | undefined} [meant]
 * @property {() => void} [clear] For controls that the person cannot empty themselves.
 */

/** @typedef {(question: Question, onChange: (event: Event) => void) => Control} MakeControl */

export {};
