import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Parts } from '../../core.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { Ways } from './ways.ts';

export type DetourParts = Parts<'scene' | 'world' | 'changes' | 'nowMs'>;

/** The eyes wait this long before each search, so a lean through a wall sends them nowhere. */
const PATIENCE_MS = 500;
/** The room makes no other search for this long after each step of one, which bounds their share of its time. */
const MS_PER_STEP = 0.7;
/** A turn that is not taken within this time is lost. */
const TURN_MS = 300;
/** The eyes keep clear of surfaces, so they may get no nearer to a point than this. */
const REACHED = 0.12;
/** Beyond a way's length at full speed, each corner takes a packet, and the client must first hear that it is to send them. */
const CORNER_MS = 200;
const SPARE_MS = 1000;
const MAX_DETOUR_MS = 15_000;

interface Trail {
  /** A teleport or a new connection ends it. */
  readonly epoch: number;
  /** The last packet's head, and when it came. */
  readonly head: Vec3;
  heardMs: number;
  /** Since when the eyes have been left behind, or the last search. */
  waitingMs: number | null;
  readonly searchedFor: Vec3;
  corners: ReadonlyVec3[];
  untilMs: number;
}

/** A player in passthrough cannot be pulled back to their eyes, so the eyes find their own way to the player. */
export class Detours {
  readonly #room: DetourParts;
  readonly #trails = new WeakMap<LivePlayer, Trail>();
  /** When the room may search again, and for whom. */
  #freeMs = -Infinity;
  #next: Trail | null = null;

  constructor(room: DetourParts) {
    this.#room = room;
  }

  /** Where the eyes should make for. */
  lead(player: LivePlayer, head: ReadonlyVec3): ReadonlyVec3 {
    const { scene, world, nowMs } = this.#room;
    const ways = new Ways(scene, world.limits.groundChecks && world.gravity[1] < 0 && !player.flying);
    const eyes = player.head.position;
    const trail = this.#trailOf(player);
    const isBehind = player.correctAtMs !== null || vec3.distance(eyes, trail.head) > REACHED / 2;
    trail.waitingMs = isBehind ? (trail.waitingMs ?? trail.heardMs) : null;
    trail.heardMs = nowMs;
    vec3.copy(trail.head, head);
    while (trail.corners[0] && vec3.distance(eyes, trail.corners[0]) < REACHED) trail.corners.shift();
    if (trail.corners.length > 0 && (nowMs > trail.untilMs || ways.isDirect(eyes, head))) trail.corners = [];
    const isDue = trail.corners.length === 0 && nowMs - (trail.waitingMs ?? nowMs) >= PATIENCE_MS;
    if (isDue && !ways.isDirect(eyes, head) && this.#takeTurn(player, trail)) this.#search(player, trail, ways);
    return trail.corners[0] ?? ways.shortOfDrop(eyes, head);
  }

  /** Whoever has waited longest goes next, so that nobody can take all the room's searches. */
  #takeTurn(player: LivePlayer, trail: Trail): boolean {
    const { changes, nowMs } = this.#room;
    if (nowMs > this.#freeMs + TURN_MS) this.#next = null;
    if (nowMs >= this.#freeMs && (this.#next ?? trail) === trail) return true;
    if ((this.#next?.waitingMs ?? Infinity) <= (trail.waitingMs as number)) return false;
    // Asking a still player for more poses after each search that fails would keep the room awake.
    if (vec3.distance(trail.searchedFor, trail.head) < REACHED / 2) return false;
    this.#next = trail;
    changes.sendTo(player, { type: 'detour', durationMs: Math.ceil(this.#freeMs - nowMs + TURN_MS) });
    return false;
  }

  #search(player: LivePlayer, trail: Trail, ways: Ways): void {
    const { world, changes, nowMs } = this.#room;
    const eyes = player.head.position;
    const corners = ways.find(eyes, trail.head);
    this.#freeMs = nowMs + ways.stepsTried * MS_PER_STEP;
    this.#next = null;
    trail.waitingMs = nowMs;
    vec3.copy(trail.searchedFor, trail.head);
    if (!corners) return;
    const length = corners.reduce((sum, corner, i) => sum + vec3.distance(corners[i - 1] ?? eyes, corner), 0);
    const takesMs = (1000 * length) / world.limits.maxMoveSpeed + CORNER_MS * corners.length + SPARE_MS;
    const durationMs = Math.ceil(Math.min(takesMs, MAX_DETOUR_MS));
    trail.corners = corners;
    trail.untilMs = nowMs + durationMs;
    changes.sendTo(player, { type: 'detour', durationMs });
  }

  #trailOf(player: LivePlayer): Trail {
    const known = this.#trails.get(player);
    if (known?.epoch === player.epoch) return known;
    const trail = {
      epoch: player.epoch,
      head: newVec3(player.head.position),
      heardMs: this.#room.nowMs,
      waitingMs: null,
      searchedFor: newVec3(player.head.position),
      corners: [],
      untilMs: 0,
    };
    this.#trails.set(player, trail);
    return trail;
  }
}
