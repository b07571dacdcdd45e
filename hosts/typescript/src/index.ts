export { TagalongError } from "./error.js";
export { PackInterface } from "./interface.js";
export type * from "./manifest.js";
export { Pack } from "./pack.js";
export type { Args, Input, Outcome, Value } from "./values.js";
export type { NewActor, Place, World } from "./world.js";
