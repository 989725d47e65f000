import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { RuleEvents } from '../../../shared/api/rules.ts';
import { pointToRoom } from '../../../shared/math/pose.ts';
import { clampLength, newVec3, type ReadonlyQuat, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { EYE_HEIGHT, MAX_FALL_SPEED, MOVE_BURST, TICK_MS } from '../../../shared/world/limits.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { followHead } from './eyes.ts';
import { type Ground, groundFor, MAX_STATURE } from './ground.ts';
import type { Motion } from './move.ts';

type Parts = Pick<RoomState, 'scene' | 'world' | 'players' | 'nowMs' | 'undo'> & {
  readonly motion: Motion;
  readonly rules: { notify(name: 'onLand', event: RuleEvents['onLand']): void };
  setPlayerField(player: LivePlayer, key: 'ceilingY', value: number | null): void;
};

/** The ceiling sinks at this share of gravity, so that a client with slow frames still falls ahead of it. */
const SINKING = 0.8;
/** The eyes go this far between two looks at the ground, and a packet takes at most this many such strides. */
const STRIDE = 1;
const MAX_STRIDES = 64;
/** A head this near is gone for directly, which lets the eyes step round a door frame. */
const LAST_STRIDE = 1.5;
/** Eyes that have moved less than this are still over the same ground. A still player's is looked at this often. */
const SAME_GROUND = 0.15;
const LOOK_EVERY_TICKS = 8;
/** A seat or a hold supports eyes that are this near to it, up to this far above it. */
const CARRIER_REACH = 2;
const CARRIER_RISE = 1.3;
/** After this long without a packet, the room lets a player fall by its own clock. */
const SILENCE_MS = 1000;
/** How long a client may take to hear that it has been pushed, or that its ground has gone. */
const NEWS_MS = 600;
/** How long a push along the ground takes to die away. */
const SLIDE_MS = 1000;
/** A fall has ended once the eyes go up or down more slowly than this. */
const LANDED_SPEED = 1.5;
const MIN_FALL = 0.5;

/** A head this little over the ceiling has come down to it. */
const COMPLIANCE = 0.05;

/** What the room knows of how one player is held up. */
interface Footing {
  /** The highest that the eyes may be. It falls as a body would, as far as `restY`. Infinity until there has been ground. */
  ceilingY: number;
  restY: number;
  sinkSpeed: number;
  /** How long the ceiling waits before it sinks, and how long `boost` is added to the player's speed limit. */
  waitMs: number;
  boostMs: number;
  boost: number;
  /** The sum of recent pushes, as it was at `pushedMs`. */
  pushed: ReadonlyVec3;
  pushedMs: number;
  /** Null where there is nothing below. */
  ground: Ground | null;
  isHeldUp: boolean;
  /** The highest that the eyes have been in this fall. Null if the player is not falling. */
  peakY: number | null;
  /** The client is not falling by itself, so the room brings it all the way down. */
  isForced: boolean;
  lookedFrom: ReadonlyVec3;
  /** Over the last packet. */
  velocity: ReadonlyVec3;
  /** Where this code last left the eyes. Any other change is a carrier's. */
  eyesY: number;
  /** When the last packet came, and when the ceiling was last told to wait. */
  heardMs: number;
  toldMs: number;
}

const goal = newVec3();
const before = newVec3();

/**
 * Moves the eyes after the head, and keeps them near something that holds the player up. A client falls by itself, and the
 * room only lowers a ceiling over it. So an honest fall is never corrected, and a client that does not fall is pressed down.
 */
export class Support {
  readonly #room: Parts;
  readonly #footings = new WeakMap<LivePlayer, Footing>();
  #ticks = 0;

  constructor(room: Parts) {
    this.#room = room;
  }

  /** Moves the eyes towards `head`, as far as walls, the player's speed and gravity allow in this much of their time. */
  follow(
    player: LivePlayer,
    head: ReadonlyVec3,
    passedMs: number,
    rotation: ReadonlyQuat = player.head.rotation,
  ): void {
    const { scene, world, motion, nowMs } = this.#room;
    const footing = this.#footingOf(player);
    const eyes = newVec3(player.head.position);
    // After a pause, a packet accounts for time from before a push too.
    const sinceMs = Math.min(passedMs, nowMs - footing.toldMs);
    const boostedMs = footing.peakY === null ? Math.min(sinceMs, footing.boostMs) : sinceMs;
    const { maxMoveSpeed } = world.limits;
    let left =
      maxMoveSpeed === Infinity
        ? Infinity
        : player.burst + (maxMoveSpeed * passedMs + footing.boost * boostedMs) / 1000;
    footing.heardMs = nowMs;
    if (this.#checks(player)) left = this.#stride(player, footing, eyes, head, sinceMs, left);
    else left -= followHead(scene, eyes, head, left);
    footing.boostMs = Math.max(0, footing.boostMs - sinceMs);
    if (footing.boostMs === 0 && footing.peakY === null) footing.boost = 0;
    player.burst = Math.min(MOVE_BURST, left);
    const speed = (1000 * Math.abs(eyes[1] - footing.eyesY)) / passedMs;
    if (passedMs > 0)
      footing.velocity = vec3.scale(
        newVec3(),
        vec3.subtract(goal, eyes, player.head.position),
        1000 / passedMs,
      ) as Vec3;
    footing.eyesY = eyes[1];
    motion.move(player, { position: eyes, rotation }, 'sweep');
    if (speed < LANDED_SPEED && footing.isHeldUp && footing.ground?.isUnderfoot) this.#land(player, footing);
  }

  /** Whether eyes at this height would be no higher than the player could have got by themselves. */
  allows(player: LivePlayer, eyesY: number): boolean {
    return !this.#checks(player) || eyesY <= this.#footingOf(player).ceilingY;
  }

  /** Call after a teleport. One that the player chose ends no fall and gains no height, unless it is on to the ground. */
  placed(player: LivePlayer, isOwnChoice: boolean): void {
    const known = this.#footings.get(player);
    const eyesY = player.head.position[1];
    if (known && isOwnChoice) {
      this.#room.undo.keep(known);
      Object.assign(known, { eyesY, ceilingY: Math.max(known.ceilingY, eyesY) });
      if (this.#checks(player)) this.#look(player, known, player.head.position);
    } else {
      this.forget(player);
      this.#room.setPlayerField(player, 'ceilingY', null);
      const footing = this.#footingOf(player);
      this.#wait(footing, NEWS_MS);
      // A tall player's eyes arrive higher than the room has put them.
      if (!footing.isHeldUp) footing.ceilingY += MAX_STATURE - EYE_HEIGHT;
    }
  }

  /** Call when a player is back. Returns the velocity that they were flying at, which their client is to take up again. */
  resume(player: LivePlayer): ReadonlyVec3 | null {
    const footing = this.#footings.get(player);
    if (!footing || player.carrier || (footing.peakY === null && footing.boost === 0)) return null;
    this.#wait(footing, 0);
    const velocity = newVec3(footing.velocity);
    clampLength(velocity, MAX_FALL_SPEED);
    return velocity;
  }

  /** Starts afresh from where the eyes are. */
  forget(player: LivePlayer): void {
    this.#room.undo.keepEntry(this.#footings, player);
    this.#footings.delete(player);
  }

  /** Call when what is under a player may have changed. */
  lookAgain(player: LivePlayer): void {
    if (!this.#checks(player)) return;
    const footing = this.#footingOf(player);
    const wasHeldUp = footing.isHeldUp;
    this.#look(player, footing, player.head.position);
    if (wasHeldUp && !footing.isHeldUp) this.#wait(footing, NEWS_MS);
  }

  /** Allows for a push, on top of any that the player is still flying from. */
  push(player: LivePlayer, velocity: ReadonlyVec3): void {
    const { nowMs } = this.#room;
    const footing = this.#footingOf(player);
    const sum = newVec3(footing.boost > 0 ? footing.pushed : undefined);
    sum[1] = Math.max(0, sum[1] - (this.#gravity * (nowMs - footing.pushedMs)) / 1000);
    clampLength(vec3.add(sum, sum, velocity) as Vec3, MAX_FALL_SPEED);
    Object.assign(footing, { pushed: sum, pushedMs: nowMs });
    this.launch(player, sum, NEWS_MS);
  }

  /** Allows for a flight at this velocity, which the player's client may begin as late as `lateMs` from now. */
  launch(player: LivePlayer, velocity: ReadonlyVec3, lateMs = 0): void {
    const footing = this.#footingOf(player);
    const rise = Math.max(0, velocity[1]);
    const riseMs = this.#gravity > 0 ? (1000 * rise) / this.#gravity : 0;
    // A player who is already on the way up has got further than the room has heard.
    const fromY = footing.isHeldUp ? footing.restY : footing.eyesY + (rise * lateMs) / 1000;
    footing.ceilingY = Math.max(footing.ceilingY, fromY + (rise * riseMs) / 2000);
    footing.boost = Math.max(footing.boost, vec3.length(velocity));
    footing.boostMs = Math.max(footing.boostMs, lateMs + 2 * riseMs + SLIDE_MS);
    this.#wait(footing, rise > 0 || footing.isHeldUp ? lateMs + riseMs : 0);
    if (rise > 0) footing.sinkSpeed = 0;
  }

  /** Notices ground that has gone from under a player, and lets those fall whose clients say nothing. */
  tick(): void {
    this.#ticks++;
    for (const player of this.#room.players.values()) {
      if (this.isFalling(player) && this.#room.nowMs - this.#footingOf(player).heardMs > SILENCE_MS) this.#drop(player);
      else if ((this.#ticks + player.number) % LOOK_EVERY_TICKS === 0) this.lookAgain(player);
    }
  }

  /** The ground that a player is falling towards. */
  dropOf(player: LivePlayer): ReadonlyVec3 | null {
    return (this.isFalling(player) && this.#footingOf(player).ground?.position) || null;
  }

  /** One who is away waits where they are, since they may come back still holding on. */
  isFalling(player: LivePlayer): boolean {
    return (this.#footings.get(player)?.peakY ?? null) !== null && !!player.connection && this.#checks(player);
  }

  get #gravity(): number {
    return -this.#room.world.gravity[1];
  }

  #checks(player: LivePlayer): boolean {
    const { groundChecks, wallChecks } = this.#room.world.limits;
    return groundChecks && wallChecks && this.#gravity > 0 && !player.flying && player.npcKey === null;
  }

  #wait(footing: Footing, waitMs: number): void {
    footing.waitMs = Math.max(footing.waitMs, waitMs);
    footing.heardMs = footing.toldMs = this.#room.nowMs;
  }

  /** One tick of a silent player's fall. */
  #drop(player: LivePlayer): void {
    const { scene, motion, nowMs } = this.#room;
    const footing = this.#footingOf(player);
    const eyes = newVec3(player.head.position);
    this.#look(player, footing, eyes);
    footing.isForced ||= !footing.isHeldUp;
    // The silence was wait enough.
    footing.waitMs = 0;
    this.#sink(footing, TICK_MS);
    if (footing.ground && eyes[1] > footing.ceilingY) {
      followHead(scene, eyes, [eyes[0], footing.ceilingY, eyes[2]], Infinity);
      const drop = vec3.subtract(newVec3(), eyes, player.head.position);
      footing.eyesY = eyes[1];
      motion.move(player, { position: eyes, rotation: player.head.rotation }, 'sweep');
      for (const { position, raw } of player.sources)
        for (const point of [position, raw.position]) vec3.add(point, point, drop);
      motion.bringAlong(player);
      player.correctAtMs ??= nowMs + SILENCE_MS / 2;
      this.#look(player, footing, eyes);
    }
    if (!footing.isForced || footing.sinkSpeed === 0) this.#land(player, footing);
  }

  #footingOf(player: LivePlayer): Footing {
    const { undo, nowMs } = this.#room;
    const eyes = player.head.position;
    let footing = this.#footings.get(player);
    if (!footing) {
      footing = {
        ...{ ceilingY: player.ceilingY ?? Infinity, restY: -Infinity, sinkSpeed: 0, waitMs: 0, boostMs: 0, boost: 0 },
        ...{ pushed: newVec3(), pushedMs: nowMs, ground: null, isHeldUp: false, peakY: null, isForced: false },
        ...{ lookedFrom: newVec3(eyes), velocity: newVec3(), eyesY: eyes[1], heardMs: nowMs, toldMs: nowMs },
      };
      undo.keepEntry(this.#footings, player);
      this.#footings.set(player, footing);
      if (this.#checks(player)) this.#look(player, footing, eyes);
    }
    undo.keep(footing);
    const carried = eyes[1] - footing.eyesY;
    if (carried === 0) return footing;
    footing.eyesY = eyes[1];
    footing.ceilingY += carried;
    footing.restY += carried;
    if (footing.peakY !== null) footing.peakY += carried;
    return footing;
  }

  /** Takes the way in strides, so that each must be held up and not only the last. Returns the allowance that is left. */
  #stride(
    player: LivePlayer,
    footing: Footing,
    eyes: Vec3,
    head: ReadonlyVec3,
    passedMs: number,
    allowance: number,
  ): number {
    const { scene } = this.#room;
    let left = allowance;
    let leftMs = passedMs;
    for (let strides = 0; strides < MAX_STRIDES; strides++) {
      const gap = vec3.distance(eyes, head);
      const spentMs = gap <= LAST_STRIDE ? leftMs : (leftMs * STRIDE) / gap;
      leftMs -= spentMs;
      this.#sink(footing, spentMs);
      // With nothing below, the ceiling only waits for the player to come back.
      const topY = footing.ground || footing.isHeldUp ? footing.ceilingY : Infinity;
      footing.isForced = head[1] > topY + COMPLIANCE && (footing.isForced || !footing.isHeldUp);
      if (eyes[1] > topY) followHead(scene, eyes, vec3.set(goal, eyes[0], topY, eyes[2]) as Vec3, Infinity);
      vec3.set(goal, head[0], Math.min(head[1], topY), head[2]);
      const length = vec3.distance(eyes, goal);
      if (length > LAST_STRIDE) vec3.lerp(goal, eyes, goal, STRIDE / length);
      // Falling is free, as far as there is room to fall.
      const free = footing.ground ? Math.max(0, eyes[1] - Math.max(goal[1], footing.ground.position[1])) : 0;
      vec3.copy(before, eyes)[1] -= free;
      const paid = vec3.distance(before, goal);
      if (paid > Math.max(0, left)) vec3.lerp(goal, before, goal, Math.max(0, left) / paid);
      vec3.copy(before, eyes);
      const went = followHead(scene, eyes, goal, Math.max(0, left) + free);
      left -= went - Math.min(free, Math.max(0, before[1] - eyes[1]));
      const ceilingY = footing.ceilingY;
      if (vec3.distance(eyes, footing.lookedFrom) > SAME_GROUND && !this.#look(player, footing, eyes)) {
        vec3.copy(eyes, before);
        break;
      }
      const isHeldBack = head[1] > topY && footing.ceilingY > ceilingY;
      if ((length <= LAST_STRIDE && !isHeldBack) || vec3.distance(before, eyes) < 0.01) break;
    }
    this.#sink(footing, leftMs);
    return left;
  }

  #sink(footing: Footing, passedMs: number): void {
    const seconds = Math.max(0, passedMs - footing.waitMs) / 1000;
    footing.waitMs = Math.max(0, footing.waitMs - passedMs);
    if (!footing.ground && !footing.isHeldUp) return;
    const speed = Math.min(footing.sinkSpeed + SINKING * this.#gravity * seconds, SINKING * MAX_FALL_SPEED);
    const sunkY = footing.ceilingY - ((footing.sinkSpeed + speed) * seconds) / 2;
    const lowestY = footing.restY - (footing.isForced && footing.ground ? MAX_STATURE - EYE_HEIGHT : 0);
    footing.sinkSpeed = sunkY > lowestY ? speed : 0;
    footing.ceilingY = Math.max(sunkY, lowestY);
  }

  /** Finds what holds these eyes up. False, with nothing changed, for ground that they got above only through a void. */
  #look(player: LivePlayer, footing: Footing, eyes: ReadonlyVec3): boolean {
    const { carrier, number } = player;
    const held = carrier && pointToRoom(newVec3(), carrier.object, carrier.point, carrier.object.scale);
    const carriedY = held && vec3.distance(held, eyes) <= CARRIER_REACH ? held[1] + CARRIER_RISE : -Infinity;
    const ground = groundFor(this.#room.scene, number, eyes, footing.ground);
    if (ground && !footing.ground && !footing.isHeldUp && ground.position[1] > footing.ceilingY) return false;
    // An edge seems to hold a player up until their eyes have fallen past it.
    const stoodY = footing.isHeldUp && footing.ground ? footing.ground.position[1] + EYE_HEIGHT : -Infinity;
    const standingY = (ground?.position[1] ?? -Infinity) + MAX_STATURE;
    const highestY = Math.max(carriedY, standingY);
    if (footing.ceilingY === Infinity && highestY > -Infinity) footing.ceilingY = Math.max(eyes[1], highestY);
    const steepY = footing.ceilingY + (footing.isForced ? MAX_STATURE - EYE_HEIGHT : 0);
    footing.restY = Math.max(carriedY, ground?.isSteep ? Math.min(standingY, steepY) : standingY);
    footing.isForced &&= carriedY === -Infinity;
    if (!footing.isForced) footing.ceilingY = Math.max(footing.ceilingY, footing.restY);
    footing.ground = ground;
    footing.isHeldUp = eyes[1] <= highestY + 0.01;
    footing.lookedFrom = newVec3(eyes);
    // Eyes that are wedged above the ceiling cannot fall, and must not keep the room awake.
    const falls = footing.peakY !== null || (!footing.isHeldUp && eyes[1] <= footing.ceilingY + COMPLIANCE);
    footing.peakY =
      falls && ground && carriedY === -Infinity
        ? Math.max(footing.peakY ?? Math.max(footing.eyesY, stoodY), eyes[1])
        : null;
    // It is stored only while it matters, or leaving and coming back would lift it.
    const isAbove = !ground && !footing.isHeldUp && eyes[1] > footing.ceilingY;
    this.#room.setPlayerField(player, 'ceilingY', isAbove ? (player.ceilingY ?? footing.ceilingY) : null);
    return true;
  }

  /** The speed follows from the height of the fall, since a client could slow its last few packets. */
  #land(player: LivePlayer, footing: Footing): void {
    const { peakY, ground, isHeldUp } = footing;
    if (peakY === null || !ground) return;
    footing.peakY = null;
    const height = Math.max(0, peakY - EYE_HEIGHT - ground.position[1]);
    const speed = Math.min(Math.sqrt(2 * this.#gravity * height), MAX_FALL_SPEED);
    if (isHeldUp && height > MIN_FALL) this.#room.rules.notify('onLand', { player: player.view, speed });
  }
}
