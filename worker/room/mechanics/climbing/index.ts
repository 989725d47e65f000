import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import { type Placement, pointToRoom } from '../../../../shared/math/pose.ts';
import { clampLength, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { checkClimb, isClimbable } from '../../../../shared/mechanics/climbing/check.ts';
import { type Hold, MAX_THROW_OFF } from '../../../../shared/mechanics/climbing/schema.ts';
import { newContact, REACH_TOLERANCE, touches } from '../../../../shared/mechanics/grab/reach.ts';
import type { Parts } from '../../core.ts';
import { assemblyOf } from '../../motion/assemblies.ts';
import { isDynamic, isFree } from '../../motion/carriers.ts';
import { isMovedBy } from '../../motion/self-carrying.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { RequestHandler, ServerMechanic, Step } from '../../state/mechanic.ts';
import { Pace } from './pace.ts';

type ClimbingParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'rules'
  | 'changes'
  | 'riding'
  | 'support'
  | 'motion'
  | 'simulation'
  | 'history'
  | 'lag'
  | 'undo'
  | 'setPlayerField'
>;

interface Plan {
  readonly source: LiveSource;
  readonly object: LiveObject;
  /** Where the player saw it. */
  readonly at: Placement;
}

/** What a hand may be from the hold that it names, and the eyes from a hold beyond the arm's length. */
const SLACK = 0.2;
const MIN_LOOSE_MASS = 20;

/** Hands that hold on, and move the body in place of the object. */
export class Climbing implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly #room: ClimbingParts;
  readonly #pace: Pace;

  constructor(room: ClimbingParts) {
    this.#room = room;
    this.#pace = new Pace(room.undo);
    const climb: RequestHandler<'climb', Plan> = {
      check: ({ player, number, request, packet }): Refusal | Plan => {
        const source = player.sources[request.source];
        const object = room.scene.get(request.object);
        if (!source || packet !== 'taken') return 'InvalidPose';
        const refusal = checkClimb(room.scene, player, source, object, player.stamps.nowMs - source.lastRequestMs);
        if (refusal || !object) return refusal ?? 'InvalidTarget';
        if (number <= source.lastNumber) return 'HandBusy';
        if (player.carrier?.isSeat || player.inPassthrough || !this.#bears(object, player)) return 'Unavailable';
        const places = object === player.frame ? [object] : room.lag.placesSeen(player, object, request);
        const at = places.find((place) => this.#reaches(source, object, place, request.point));
        if (!at) return 'NotReachable';
        return this.#pace.allows(player, source.position) ? { source, object, at } : 'Cooldown';
      },
      allowed: ({ player }, plan) => room.rules.ask('canClimb', this.#event(player, plan)),
      isAtomic: true,
      apply: ({ player, number, request }, plan): undefined => {
        room.undo.keep(plan.source);
        Object.assign(plan.source, { lastNumber: number, lastRequestMs: player.stamps.nowMs });
        this.#take(player, plan, request.point);
      },
    };
    const letGo: RequestHandler<'letGo', Hold> = {
      quiet: true,
      check: ({ player, request }) => player.holds.find(({ source }) => source === request.source) ?? 'InvalidTarget',
      apply: ({ player, request }, hold): undefined => {
        const thrown = newVec3(request.linear);
        clampLength(thrown, MAX_THROW_OFF);
        this.#keep(player, (other) => other !== hold, thrown);
      },
    };
    this.requests = { climb, letGo };
  }

  onLoad(): void {
    const { scene, players } = this.#room;
    for (const player of players.values()) {
      const holds = player.holds.filter(({ object }) => scene.get(object)?.kind.climb);
      if (holds.length < player.holds.length) this.#room.setPlayerField(player, 'holds', holds);
      if (holds.length > 0) this.#hang(player);
    }
  }

  onPoses(player: LivePlayer, { passive }: Step): void {
    const { scene } = this.#room;
    if (player.holds.length === 0) return;
    const isKnockedOff = !player.carrier || player.carrier.isSeat;
    this.#keep(player, (hold) => {
      const source = player.sources[hold.source] as LiveSource;
      const object = scene.get(hold.object);
      // One who is away is carried on, since they may come back still holding on.
      if (isKnockedOff || !object || !(source.present || passive) || source.held || !this.#bears(object, player))
        return false;
      const gap = vec3.distance(player.head.position, pointToRoom(newVec3(), object, hold.point, object.scale));
      return gap <= source.limits.maxOriginDistance + SLACK && isClimbable(scene, object, player.number, source);
    });
  }

  onDestroy({ index }: LiveObject): void {
    for (const player of this.#room.players.values()) this.#keep(player, ({ object }) => object !== index);
  }

  onReset(object: LiveObject): void {
    if (object.displaced) this.onDestroy(object);
  }

  /** A light thing that is tied to nothing, such as a rope that has been cut, would only drag its climber about. */
  #bears(object: LiveObject, player: LivePlayer): boolean {
    const { scene } = this.#room;
    const root = scene.rootOf(object);
    if (isMovedBy(scene, object, player)) return false;
    if (!isDynamic(root)) return true;
    const { members, supports } = assemblyOf(scene, root, isDynamic);
    const bodies = [...members].flatMap(({ kind }) => kind.body ?? []);
    const mass = bodies.reduce((sum, body) => sum + body.mass, 0);
    return supports.size > 0 || mass >= MIN_LOOSE_MASS || bodies.some(({ gravityScale }) => gravityScale <= 0);
  }

  #reaches(source: LiveSource, object: LiveObject, at: Placement, point: ReadonlyVec3): boolean {
    const isNamed = vec3.distance(pointToRoom(newVec3(), at, point, at.scale), source.position) <= SLACK;
    return isNamed && touches(this.#room.scene, source, object, at, REACH_TOLERANCE, newContact());
  }

  #take(player: LivePlayer, plan: Plan, point: ReadonlyVec3): void {
    const room = this.#room;
    const { source, object, at } = plan;
    const root = room.scene.rootOf(object);
    // A rope swings on with whoever has caught it.
    if (!player.carrier && isFree(root) && assemblyOf(room.scene, root, isFree).supports.size > 0) {
      const velocity = this.#velocityOf(player);
      for (const member of assemblyOf(room.scene, root, isFree).members) {
        room.undo.keep(member.linear);
        vec3.add(member.linear, member.linear, velocity);
        room.simulation.loosen(member);
      }
    }
    this.#pace.spend(player, source.position);
    room.setPlayerField(player, 'holds', [...player.holds, { source: source.index, object: object.index, point }]);
    // It has moved on since the player saw it, and takes them along.
    if (at !== object) room.motion.carry(player, object, at, 'sweep');
    this.#hang(player);
    room.motion.bringAlong(player);
    room.changes.event({ type: 'climbed', object: object.index, player: player.number, source: source.index });
    room.rules.notify('onClimb', this.#event(player, plan));
  }

  /** Over the last few ticks, and no faster than a body can be thrown. */
  #velocityOf(player: LivePlayer): Vec3 {
    const { history, lag } = this.#room;
    const timeMs = lag.viewTime(player) + lag.usualMs(player) - 150;
    const velocity = history.eyesAt(player, timeMs, timeMs);
    vec3.scale(velocity, vec3.subtract(velocity, player.head.position, velocity), 1000 / 150);
    clampLength(velocity, MAX_THROW_OFF);
    return velocity;
  }

  /** Ends all other holds. With none left, the player flies on as they were moving. */
  #keep(player: LivePlayer, stays: (hold: Hold) => boolean, thrown: ReadonlyVec3 = newVec3()): void {
    const { history, support, riding } = this.#room;
    const holds = player.holds.filter(stays);
    if (holds.length === player.holds.length) return;
    this.#room.setPlayerField(player, 'holds', holds);
    if (holds.length > 0) return this.#hang(player);
    const { carrier, head } = player;
    const carried = history.velocityAt(carrier?.object ?? null, head.position);
    this.#pace.letGo(player, carrier ? vec3.length(carried) : Infinity);
    if (!carrier || carrier.isSeat) return;
    support.launch(player, vec3.add(carried, carried, thrown) as Vec3);
    riding.fix(player, null);
  }

  #hang(player: LivePlayer): void {
    const { object, point } = player.holds.at(-1) as Hold;
    const live = this.#room.scene.get(object);
    this.#room.riding.fix(player, live && { object: live, point, isSeat: false });
  }

  #event(player: LivePlayer, { source, object }: Plan): RuleEvents['onClimb'] {
    return { object: object.view, player: player.view, source: this.#room.world.sources[source.index] as string };
  }
}
