// The types of the server's messages.

/** @typedef {null | boolean | number | string | List | { [name: string]: Value }} Value */
/** @typedef {Value[]} List */
/** @typedef {Record<string, Value>} Args */
/** @typedef {{ code: string, message: string }} Failure */
/** @typedef {{ name: string, args: Args }} Outcome */
/** @typedef {{ value?: Value, outcomes?: Outcome[], error?: Failure }} Answer */

/** @typedef {{ name: string, doc?: string }} Item */
/** @typedef {{ name: string, type: string }} Field */
/** @typedef {Item & { fields?: Field[], gives?: string, for_players?: boolean }} Signature */
/** @typedef {Item & { kind: "stat" | "fact", type: string, keys?: string[], min?: number, max?: number }} State */

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {string} [doc]
 * @property {(Item & { members: string[] })[]} enums
 * @property {Signature[]} records
 * @property {Item[]} actors
 * @property {Item[]} tags
 * @property {Item[]} unlocks
 * @property {Item[]} thresholds
 * @property {Item[]} checkpoints
 * @property {State[]} state
 * @property {Signature[]} events
 * @property {Signature[]} outcomes
 * @property {Signature[]} queries
 * @property {string[]} [languages] The source's first.
 */

/** @typedef {{ name: string, doc: string, changes: string, columns: string[], rows: [string, string[]][] }} Reactions */

/**
 * @typedef {object} Pack
 * @property {Manifest} manifest
 * @property {Reactions[]} tables
 * @property {[kind: string, name: string][]} explainers What "why" can be asked of, besides stats and facts.
 * @property {string[]} diagnostics
 * @property {string | null} problem Why the files' rules are not the ones running.
 * @property {number} reloads
 * @property {boolean} traced
 * @property {boolean} playable
 * @property {boolean} clock
 */

/** @typedef {{ name: string, key: Value[], value: Value }} Entry */
/** @typedef {{ name: string, tags: string[], stats: Entry[] }} Actor */
/** @typedef {{ id: string, unlocked: boolean, hint: string | null, progress: number | null }} Unlock */
/** @typedef {{ call: { send?: string, args?: Args }, text: string, tick: number, outcomes: Outcome[], number: number }} Step */
/** @typedef {{ from: number, earliest: number, steps: Step[] }} Timeline */

/**
 * @typedef {object} World
 * @property {number} tick
 * @property {string} seed
 * @property {boolean} paused
 * @property {string} language The tag in force, or "" for the source as written.
 * @property {string[]} players
 * @property {string | null} status
 * @property {Unlock[]} unlocks
 * @property {Entry[]} facts
 * @property {number} actor_count
 * @property {Actor[]} actors
 */

/** @typedef {{ pack?: Pack, world?: (World | { problem: string }) & { timeline: Timeline } }} WorkbenchUpdate */
/** @typedef {{ why: string, actor?: string, key?: Value[], args?: Args }} Question */
/** @typedef {{ verdict: string, reasons: { text: string, at?: string, source?: string }[] }} Explanation */

/**
 * @typedef {object} Schema
 * @property {"boolean" | "integer" | "number" | "string" | "array" | "object"} type
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 */

/** @typedef {{ name: string, description: string, parameters: Schema, is_read_only: boolean }} Tool */
/** @typedef {{ name: string, doc: string, tools: Tool[], problem: Failure | null }} Game */
/** @typedef {{ game?: Game, perceived?: Answer }} PlayerUpdate */

export {};
