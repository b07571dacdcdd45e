/** What a pack tells its host about itself. An item's position in its list is its id in the packed interface. */
export interface Manifest {
  name: string;
  version: string;
  doc?: string;
  /** Changes when a name, id or type does; edits to rules and docs leave it alone. */
  hash: string;
  /** In the order in which their rules run. It is left out if there are none. */
  "add-ons"?: { name: string; version: string }[];
  enums: Enum[];
  records: Signature[];
  /** The declared actors. Spawned ones take the ids after them. */
  actors: Item[];
  /** Tags, then abilities. */
  tags: Item[];
  unlocks: Item[];
  thresholds: (Item & { for_actors?: boolean })[];
  /** Each is also a query, `NAME.reached`, which takes `self`. */
  checkpoints: Item[];
  /** Stats and facts. */
  state: State[];
  /** Events and actions. An action's first parameter is `self`. */
  events: Signature[];
  outcomes: Signature[];
  queries: Signature[];
  /** The events and routines that a save may hold timers for. */
  scheduled: Signature[];
  /** What runs once for an older save. It is left out if there are none. */
  patches?: Item[];
  /** The tags that `World.setLanguage` takes, the source's first. It is left out if the pack has no `language` line. */
  languages?: string[];
  /** For `tagalong check --against`. It is left out if it is empty. */
  luck?: Luck[];
}

/** The name that rolls hash for a rule or a renamed actor, which a later release must keep. */
export interface Luck {
  /** With its kind, as in `event attack` or `actor mira`. */
  name: string;
  oldest: string;
}

export interface Item {
  name: string;
  doc?: string;
}

export interface Enum extends Item {
  members: string[];
}

/** A name with typed fields: a record, event, outcome or query. */
export interface Signature extends Item {
  fields?: Field[];
  /** The type of a query's answer. */
  gives?: string;
  /** An action or a view: a player may use it, as its first parameter `self`. */
  for_players?: boolean;
}

export interface Field {
  name: string;
  /** As the rules write it: `int`, `role?`, `spot...`. */
  type: string;
}

export interface State extends Item {
  kind: "stat" | "fact";
  type: string;
  keys?: string[];
  /** Bounds appear only where they are constant. */
  min?: number;
  max?: number;
}
