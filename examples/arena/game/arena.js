// The engine's half of the game. It moves bodies, tells the rules what happened, and acts out what they decide.

import { along, bearing, CENTRE, distance, nearest, RADIUS, ring, towards } from "./space.js";

/**
 * @import { Outcome, World } from "tagalong"
 * @import { Point } from "./space.js"
 * @typedef {{ id: string, at: Point, goal: Point, speed: number, readyAt: number }} Member
 * @typedef {{ id: string, at: Point, health: number, harm: number, readyAt: number, slam?: Slam }} Foe
 * @typedef {{ at: Point, landsAt: number }} Slam
 * @typedef {{ x: number, y: number, strikes: boolean, revives: boolean }} Controls
 */

// The combat library counts time in tenths of a second. Speeds are in metres a tick.
export const TICK_MS = 100;
export const WIND_UP_TICKS = 9;
export const SLAM_RADIUS = 1.4;
const THINKING_TICKS = 3;
const STRIKE_TICKS = 6;
const FOE_REST_TICKS = 8;
const SPEED = { walk: 0.4, dodge: 1.1, foe: 0.22 };
const BODY_WIDTH = 1.1;

export class Arena {
  tick = 0;
  /** @type {Foe[]} */
  foes = [];

  /**
   * @param {World} world
   * @param {(outcome: Outcome) => void} show Hears of each outcome, and of each blow that lands.
   */
  constructor(world, show) {
    this.world = world;
    this.show = show;
    const ids = world.actors("squad");
    const places = ring(CENTRE, 2, ids.length);
    /** @type {Member[]} */
    this.squad = ids.map((id, index) => ({ id, at: places[index], goal: places[index], speed: 0, readyAt: 0 }));
    this.send("begin-run");
  }

  /** @param {Controls} controls */
  step(controls) {
    this.tick += 1;
    this.obey(this.world.advance(1));
    if (this.standing().length === 0) this.send("begin-run");
    if (this.foes.length === 0) this.send("arena::floor-cleared");
    for (const member of this.standing()) {
      if (member.id === "player") this.control(member, controls);
      else if (this.tick % THINKING_TICKS === 0) this.assess(member);
      this.walk(member, member.goal, member.speed);
      this.send("stand", { self: member.id, at: member.at });
    }
    for (const foe of this.foes) this.hunt(foe);
  }

  /** @type {(event: string, args?: import("tagalong").Args) => void} */
  send(event, args) {
    this.obey(this.world.send(event, args));
  }

  /** Tells a companion what is around it. What it does about that is up to the rules. @param {Member} member */
  assess({ id, at }) {
    const reachable = [...ring(at, 1.5, 8), ...ring(at, 4.5, 8)].filter((spot) => distance(spot, CENTRE) < RADIUS);
    this.send("assess", {
      self: id,
      at,
      spots: reachable.map((spot, index) => ({ id: String(index), at: spot })),
      threats: this.foes.flatMap(({ slam }) => (slam ? [{ kind: "hitbox", at: slam.at }] : [])),
      foes: this.foes.map((foe) => ({ id: foe.id, at: foe.at, health: foe.health / 100 })),
    });
  }

  /** @param {{ name: string, args: any }[]} outcomes */
  obey(outcomes) {
    for (const { name, args } of outcomes) {
      this.show({ name, args });
      const member = this.squad.find(({ id }) => id === args.who);
      if (name === "arena::wave-began") this.letIn(args.foes, args.harm);
      if (name === "run-began") this.foes = [];
      if (!member) continue;
      if (name === "attacking") this.strike(member, args.target);
      if (name === "moving") Object.assign(member, { goal: args.to.at, speed: SPEED.walk });
      if (name === "going-to-help") Object.assign(member, { goal: args.at, speed: SPEED.walk });
      if (name === "dodged") Object.assign(member, { goal: args.to.at, speed: SPEED.dodge });
      if (name === "dodge-failed" || name === "went-down") member.speed = 0;
    }
  }

  /** @type {(player: Member, controls: Controls) => void} */
  control(player, { x, y, strikes, revives }) {
    player.goal = { x: player.at.x + x, y: player.at.y + y, z: 0 };
    player.speed = SPEED.walk;
    const foe = nearest(player.at, this.foes);
    const reach = Number(this.world.get("attack-range", { actor: player.id }));
    if (strikes && foe && distance(player.at, foe.at) <= reach) this.strike(player, foe.id);
    // The rules refuse a revive that is out of reach.
    if (revives) for (const who of this.world.actors("down")) this.send("revive", { self: player.id, who });
  }

  /** @type {(member: Member, target: string) => void} */
  strike(member, target) {
    const foe = this.foes.find(({ id }) => id === target);
    if (!foe || this.tick < member.readyAt) return;
    member.readyAt = this.tick + STRIKE_TICKS;
    foe.health -= Number(this.world.query("arena::blow", { who: member.id }));
    this.show({ name: "struck", args: { who: member.id, from: member.at, to: foe.at } });
    if (foe.health > 0) return;
    this.foes = this.foes.filter((other) => other !== foe);
    this.send("arena::slew", { who: member.id });
  }

  /** @type {(count: number, harm: number) => void} */
  letIn(count, harm) {
    const gates = ring(CENTRE, RADIUS, count);
    this.foes = gates.map((at, index) => ({ id: `foe-${this.tick}-${index}`, at, health: 100, harm, readyAt: 0 }));
  }

  /** A foe walks up to the nearest of the squad, winds up, and slams the ground where they stood. @param {Foe} foe */
  hunt(foe) {
    const { slam } = foe;
    const prey = nearest(foe.at, this.standing());
    if (slam && this.tick >= slam.landsAt) {
      Object.assign(foe, { slam: undefined, readyAt: this.tick + FOE_REST_TICKS });
      const caught = this.standing().filter(({ at }) => distance(at, slam.at) <= SLAM_RADIUS);
      for (const { id } of caught) this.send("hit", { who: id, damage: foe.harm });
    } else if (prey && !slam && this.tick >= foe.readyAt) {
      if (distance(foe.at, prey.at) > 1.8) this.walk(foe, prey.at, SPEED.foe);
      else foe.slam = { at: prey.at, landsAt: this.tick + WIND_UP_TICKS };
    }
  }

  /**
   * Bodies slide around each other, and stay on the floor.
   * @type {(body: Member | Foe, goal: Point, speed: number) => void}
   */
  walk(body, goal, speed) {
    let at = towards(body.at, goal, speed);
    for (const other of [...this.squad, ...this.foes].filter((other) => other !== body)) {
      if (distance(other.at, at) < BODY_WIDTH) at = along(other.at, bearing(other.at, at), BODY_WIDTH);
    }
    body.at = towards(CENTRE, at, RADIUS);
  }

  standing() {
    const down = this.world.actors("down");
    return this.squad.filter(({ id }) => !down.includes(id));
  }
}
