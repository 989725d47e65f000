import * as vec3 from 'gl-matrix/esm/vec3.js';
import { wrapAngle } from '../../../../shared/math/heading.ts';
import { clamp, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Walk } from '../../../../shared/mechanics/npcs/schema.ts';
import type { Scene } from '../../../../shared/scene/scene.ts';
import { EYE_HEIGHT } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import { MAX_STATURE } from '../../motion/ground.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { Tile } from '../navigation/chart.ts';
import { groundAt, MAX_DEPTH } from '../navigation/goals.ts';
import { Figure } from './crowd.ts';
import type { Errand } from './errand.ts';
import type { NpcClient } from './npc-client.ts';
import type { Strider } from './stride.ts';

/** In radians a tick. */
const TURN = 3 * Math.PI * TICK_S;
const MIN_STATURE = 0.2;

/** How a walk came to its end, and what would have to change for the same walk to end otherwise. */
export interface Ending {
  readonly walk: Walk;
  readonly reached: boolean;
  readonly tickMs: number;
  readonly epoch: number;
  readonly deck: LiveObject | null;
  /** Where the target was, in that deck's frame. */
  readonly aim: ReadonlyVec3 | null;
  readonly tiles: readonly (readonly [number, Pick<Tile, 'name'>])[];
  readonly wasStuck: boolean;
}

export interface Streak {
  readonly count: number;
  readonly sinceMs: number;
  /** The latest for each target. */
  readonly endings: readonly Ending[];
  /** The next walk does not begin before this. */
  readonly pausedUntilMs: number;
}

/** All that is kept in memory for an NPC that has been near a walk. Rules reach only `slide`, `streak` and the times. */
export class Walker extends Figure {
  /** The walk that the rest is for. */
  walk: Walk | null = null;
  errand: Errand | null = null;
  ending: Ending | null = null;
  /** Its latest walks, if each led straight to the next and none got it anywhere. */
  streak: Streak | null = null;
  /** How many walks in a row have got it nowhere, whatever came between them. */
  futile = 0;
  /** When the rules last gave it a new walk. */
  askedMs = -Infinity;
  /** Its walk waits for a change, or for somebody to enter the room. */
  rest: 'change' | 'company' | null = null;
  /** Since when it has walked on and on, with nobody there. */
  aloneMs = 0;
  /** It has arrived, and is turning to this heading. */
  turnsTo: number | null = null;
  /** Where it stood before it gave way, in the frame of its deck, and how many ticks it has to get back. */
  post: { readonly point: ReadonlyVec3; readonly deck: LiveObject | null; ticks: number } | null = null;
  /** What is left of a push, in m/s. */
  slide: ReadonlyVec3 | null = null;
  readonly #client: NpcClient;
  /** The height of the eyes when it is not ducking, and as it was last left. */
  #stature = EYE_HEIGHT;
  #height = Number.NaN;
  #epoch = -1;

  constructor(player: LivePlayer, client: NpcClient) {
    super(player);
    this.#client = client;
  }

  /** Finds its feet, which is work only if something else has moved its head up or down. */
  stand(scene: Scene<LiveObject>, strider: Strider, afresh: boolean): void {
    const { head, floor, epoch, stoop } = this.player;
    const [x, eyesY, z] = [head.position[0], head.position[1] + stoop, head.position[2]];
    const height = eyesY - floor[1];
    vec3.set(this.feet, x, floor[1], z);
    const isAsLeft = Math.abs(height - this.#height) < 1e-3 && epoch === this.#epoch;
    if (isAsLeft && !afresh) return;
    strider.approach(this.player, this.feet, 0.5);
    const near = height > MIN_STATURE ? strider.groundAt(x, floor[1], z) : Number.NaN;
    const ground = Number.isNaN(near) ? groundAt(scene, [x, eyesY - 0.5, z], MAX_DEPTH + EYE_HEIGHT)?.[1] : near;
    this.feet[1] = floor[1] = ground ?? floor[1];
    // A height that the rules gave it is kept, but not one that comes of being put in mid-air or in the floor.
    const overGround = eyesY - floor[1];
    const given = Math.abs(overGround - height) < 0.01 ? height : Math.min(EYE_HEIGHT, Math.max(height, overGround));
    if (!isAsLeft) this.#stature = clamp(given, MIN_STATURE, MAX_STATURE);
    [this.#height, this.#epoch] = [overGround, epoch];
  }

  /** Puts the whole body over its feet, and turns it towards a heading. Returns whether it faces that now. */
  place(strider: Strider, heading: number): boolean {
    const { player, feet } = this;
    const turn = wrapAngle(heading - player.heading);
    strider.approach(player, feet, Math.max(0, this.#stature - 2));
    const height = strider.eyeHeight(feet, player.head.position, this.#stature);
    const eyes: Vec3 = [feet[0], feet[1] + height, feet[2]];
    if (Math.abs(turn) > 1e-4 || vec3.distance(eyes, player.head.position) > 1e-6)
      this.#client.stride(eyes, clamp(turn, -TURN, TURN));
    vec3.copy(player.floor, feet);
    this.#height = player.head.position[1] - feet[1];
    return Math.abs(turn) <= TURN;
  }
}
