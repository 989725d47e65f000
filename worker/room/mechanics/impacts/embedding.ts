import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, pointToRoom, poseToLocal } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { GRAZE } from '../../../../shared/math/time-of-impact.ts';
import { newVec3, RADIANS_PER_DEGREE, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Embed } from '../../../../shared/mechanics/impacts/definition.ts';
import { firstHit } from '../../../../shared/scene/rays.ts';
import { isHeld, type Mount } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { matchesTags } from '../../../../shared/world/tags.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Parts } from '../../core.ts';
import { deckOf } from '../../motion/carriers.ts';
import { keepObject } from '../../state/keeping.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { UndoSet } from '../../state/undo.ts';
import { isThroughWall } from './through-walls.ts';

export type EmbeddingParts = Parts<
  'scene' | 'awake' | 'mounts' | 'simulation' | 'provisional' | 'rules' | 'tickMs' | 'history' | 'players' | 'undo'
>;

/** A shaft that flies within this angle of its point turns into its flight, at this rate. */
const VANE_ANGLE = 60 * RADIANS_PER_DEGREE;
const VANE_RATE = 8;

/** Where a point would go in. */
interface Entry {
  readonly touch: Touch<LiveObject>;
  readonly mount: Mount;
  readonly distance: number;
}

interface Reporter {
  allow(touch: Touch<LiveObject>): boolean;
  apply(touch: Touch<LiveObject>, send: boolean): void;
}

/** Steers arrows and darts, and sticks them in what they hit. */
export class Embedding {
  readonly #room: EmbeddingParts;
  readonly #impacts: Reporter;
  /** Points that have stopped at a surface, until it is known whether they hit a player or were caught on the way. */
  readonly #waiting: Set<LiveObject>;

  constructor(room: EmbeddingParts, impacts: Reporter) {
    this.#room = room;
    this.#impacts = impacts;
    this.#waiting = new UndoSet(room.undo);
  }

  /** Looks one tick ahead of each flying point, because after the engine has bounced it the angle is lost. */
  tick(): void {
    const { awake, simulation } = this.#room;
    for (const object of [...awake.keys()]) {
      const { embed } = object.kind;
      if (!embed || !awake.has(object) || this.#waiting.has(object)) continue;
      const heading = vec3.subtract(newVec3(), object.linear, this.#driftOf(object)) as Vec3;
      const speed = vec3.length(heading);
      if (speed < embed.minSpeed) continue;
      vec3.scale(heading, heading, 1 / speed);
      const pointing = vec3.transformQuat(newVec3(), vec3.normalize(newVec3(), embed.tip), object.rotation) as Vec3;
      const angle = vec3.angle(pointing, heading);
      if (angle <= embed.maxAngleDeg * RADIANS_PER_DEGREE && this.#arrive(object, heading, speed)) continue;
      if (angle > VANE_ANGLE || !awake.get(object)?.flying) continue;
      vec3.scale(object.angular, vec3.cross(object.angular, pointing, heading), VANE_RATE);
      simulation.wake(object);
    }
  }

  /** A flight over a deck is measured from the deck. */
  #driftOf(object: LiveObject): Vec3 {
    return this.#room.history.velocityAt(deckOf(this.#room, object), object.position);
  }

  #arrive(object: LiveObject, heading: Vec3, speed: number): boolean {
    const { provisional, simulation, tickMs } = this.#room;
    const canWait = !object.kind.isBall && vec3.length(this.#driftOf(object)) === 0;
    if (!canWait || !provisional.isHeld(object)) return this.#stick(object, heading, speed);
    const entry = this.#findEntry(object, heading, speed);
    if (!entry) return false;
    const pose = newPose(object);
    vec3.scaleAndAdd(pose.position, pose.position, heading, Math.max(0, entry.distance - GRAZE));
    this.#waiting.add(object);
    simulation.lend(object, true);
    simulation.moveLent(object, pose);
    provisional.after([object], tickMs + TICK_MS, (happened) => {
      this.#waiting.delete(object);
      simulation.lend(object, false);
      if (happened && vec3.exactEquals(object.position, pose.position)) this.#stick(object, heading, speed);
    });
    return true;
  }

  #stick(object: LiveObject, heading: Vec3, speed: number): boolean {
    const { rules, mounts, simulation } = this.#room;
    const entry = rules.approve<Entry>(
      (approved) => {
        const found = this.#findEntry(object, heading, speed);
        return found && (!approved || found.touch.other === approved.touch.other) ? found : 'NotReachable';
      },
      ({ touch, mount }) => rules.ask('canAttach', mounts.eventOf(object, mount)) && this.#impacts.allow(touch),
    );
    if (typeof entry === 'string') return false;
    const { touch, mount } = entry;
    const { body } = touch.other.kind;
    const mass = object.kind.body?.mass ?? 0;
    keepObject(this.#room, touch.other);
    if (body) vec3.scaleAndAdd(touch.other.linear, touch.other.linear, object.linear, mass / (mass + body.mass));
    simulation.wake(touch.other);
    mounts.attach(object, mount);
    this.#impacts.apply(touch, true);
    return true;
  }

  #findEntry(object: LiveObject, heading: Vec3, speed: number): Entry | null {
    const { scene, awake } = this.#room;
    const embed = object.kind.embed as Embed;
    // The deck has made this tick's move already.
    const offset = newPose(object);
    vec3.scaleAndAdd(offset.position, offset.position, this.#driftOf(object), TICK_MS / 1000);
    const tip = pointToRoom(newVec3(), offset, embed.tip, object.scale);
    // The margin covers gravity, and a target that is coming to meet it.
    const reach = (speed * TICK_MS) / 1000 + 0.1;
    const skip = (other: LiveObject): boolean => {
      const root = scene.rootOf(other);
      return root === object || isHeld(root) || !!root.mount?.player;
    };
    const hit = awake.has(object) ? firstHit(scene.shapes, tip, heading, reach, skip) : null;
    if (!hit || !matchesTags(hit.object.kind, embed.into)) return null;

    const { distance, position, object: other } = hit;
    const touch = { item: object, other, position, speed };
    if (isThroughWall(scene, touch)) return null;
    vec3.scaleAndAdd(offset.position, offset.position, heading, distance + embed.depth);
    poseToLocal(offset, other, offset, other.scale);
    quat.normalize(offset.rotation, offset.rotation);
    return { touch, distance, mount: { object: other.index, player: null, socket: null, offset } };
  }
}
