// The contract between paradigms, the player and scenes. Only the type checker loads this file.

/**
 * @typedef {object} SceneEvent
 * @property {string} kind
 * @property {number} time Seconds from the scene's start. The event has happened in exactly those
 *   frames where `now >= time`: the player and the replay set it to the time it was shown.
 * @property {string} [object] Who or what it concerns.
 * @property {string} [detail] More that the scene needs to draw it.
 * @property {number} [anchor] Index of the event, earlier or later, from which this one is timed.
 * @property {string} [caption] HTML that the player adds beside the scene when the event happens.
 * @property {boolean} [tone] The player sounds a tone.
 */

/**
 * The "now" button. The scene ends after `count` counted presses, but not before `not_before`.
 * A press counts for the next `effect`, once, and wins points that fall from 100 to 0 as it comes
 * from 0 to `window` seconds early.
 * @typedef {{count: number, not_before: number, window: number}} Game
 */

/**
 * @template [Setting=any]
 * @typedef {object} Timeline
 * @property {string} scene The module in this folder that draws it.
 * @property {number} duration Seconds; 0 for a still picture.
 * @property {string} description What the picture shows, for people who cannot see it.
 * @property {Setting} setting
 * @property {SceneEvent[]} events In planned order.
 * @property {Game} [game]
 */

/** @typedef {{width: number, height: number}} Size */

/**
 * What a scene's module exports. `size` gives the drawing's own units for the room available, in
 * CSS pixels; the caller scales the context to them. `draw` paints every pixel, and depends on its
 * arguments alone.
 * @typedef {object} Scene
 * @property {(timeline: Timeline, room: number) => Size} size
 * @property {(ctx: CanvasRenderingContext2D, timeline: Timeline, now: number, size: Size) => void} draw
 */

/**
 * `pond`. Events: `enter` (the actor's lure or bread touches the water; the cast takes the 0.8 s
 * before), `leave` (reeled in or sunk), `effect` (an explosion, which destroys what is in the
 * water). An actor needs 1.6 s from an object's end to its next entry.
 * @typedef {object} PondSetting
 * @property {PondActor[]} actors
 * @property {number} [cloud] When it starts its 1.5 s slide over the far half; may be negative.
 * @property {boolean} diver
 * @property {boolean} planes
 * @property {boolean} stopwatch Runs from each entry to the next explosion.
 *
 * @typedef {object} PondActor
 * @property {string} id The `object` of this actor's events.
 * @property {"fisher" | "feeder"} kind
 * @property {"near-left" | "near-middle" | "near-right" | "far-left" | "far-right"} spot
 * @property {number} look 0-9: the person's clothes, and the lure's shape and colour.
 * @property {number} [arrives] When they start their 2 s walk in; otherwise there from the start.
 */

/**
 * `detector`. Events: `enter` (a block lands on the detector, after a 0.8 s move), `leave` (it
 * lifts off and moves for 0.8 s, home or to the tray whose index is the `detail`), `effect` (the
 * light comes on), `rest` (it goes off).
 * @typedef {object} DetectorSetting
 * @property {{id: string, look: number, label: string}[]} blocks Up to 12, left to right. `look`
 *   is 0-23, each a distinct shape and colour; `label` is a letter or two, or empty.
 * @property {string[]} trays The labels of the sorting trays: none, or two.
 */

/**
 * `street`, `clinic` and `people` tell stories. Each event is a `shot`, named by its `object`,
 * which lasts until the next. They have no setting, and export their shots' names as `shots`.
 *
 * - street: night-street, two-companies, witness, court-test, mistaken-eye, old-paint, question
 * - clinic: clinic, scan, tumour, chance-positive, cyst, clear, result, second-scan, question
 * - people: poetry-class, engineering-class, racing-team, volleyball-team, agency, office,
 *   choose-women, choose-men, choose-short, choose-tall, gender, height, meet-man, meet-tall,
 *   question
 */

/**
 * `samples`: a still of the cases, if any, above the causal diagram.
 * @typedef {object} SamplesSetting
 * @property {{name: string, present: string, absent: string}[]} variables Two causes, then the
 *   effect; `present` and `absent` are the words for its states, such as High and Normal.
 * @property {number[][]} cases Up to 48, each three of 0 or 1.
 * @property {number[]} links The causes that have an arrow to the effect.
 */

/**
 * `explanation`: a still for the debrief, of a causal graph and, if there are groups, a frequency
 * picture with one mark for each member.
 * @typedef {object} ExplanationSetting
 * @property {string[]} nodes
 * @property {[number, number][]} links From and to, as indexes of `nodes`.
 * @property {{label: string, count: number, role: "hit" | "false-alarm" | "rest"}[]} groups
 */

export {};
