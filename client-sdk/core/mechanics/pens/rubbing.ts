import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { StrokeReplica } from '../../../../shared/mechanics/pens/replica.ts';
import type { StrokeData } from '../../../../shared/mechanics/pens/schema.ts';
import { distanceToSegment, passesWithin, pointIn, pointsOf, tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import type { Client } from '../../core.ts';
import type { LocalSource, ShownObject } from '../../state.ts';
import { findContact } from './contact.ts';

/** A longer way between two frames is a jump. */
const MAX_SWEEP = 0.4;

const bounds = new WeakMap<StrokeData, { readonly centre: ReadonlyVec3; readonly radius: number }>();

/** Asks for the strokes that one hand's eraser passes over to be erased. */
export class Rubbing {
  readonly #client: Client;
  readonly #source: LocalSource;
  readonly #replica: StrokeReplica;
  /** Since it was last lifted. A stroke that was refused is not asked for again. */
  readonly #asked = new Set<number>();
  #last: Vec3 | null = null;

  constructor(client: Client, source: LocalSource, replica: StrokeReplica) {
    this.#client = client;
    this.#source = source;
    this.#replica = replica;
  }

  update(isPressed: boolean): void {
    const { scene, me, sender, prediction, online } = this.#client;
    const { held, index: hand } = this.#source;
    const eraser = held?.kind.eraser;
    const contact = eraser && (isPressed || eraser.touch) ? findContact(scene, held, me.head.position, null) : null;
    if (!eraser || !(isPressed || contact) || !online) {
      this.#asked.clear();
      this.#last = null;
      return;
    }
    const tip = contact?.point ?? tipOf(held);
    const last = this.#last && vec3.distance(this.#last, tip) < MAX_SWEEP ? this.#last : tip;
    const radius = eraser.radius * held.scale;
    const parts = Math.ceil(vec3.distance(last, tip) / radius) || 1;
    const ways = new Map<number | null, readonly [Vec3, Vec3, number]>();
    this.#last = tip;
    for (const stroke of this.#replica.strokes.values()) {
      const { number, object, player, ink } = stroke;
      if (!(eraser.others || player === me.number) || this.#asked.has(number)) continue;
      const frame = scene.get(object);
      if (!ways.has(object)) ways.set(object, [pointIn(frame, last), pointIn(frame, tip), frame?.scale ?? 1]);
      const [from, to, size] = ways.get(object) as readonly [Vec3, Vec3, number];
      if (!crosses(stroke, from, to, parts, (radius + ink.width / 2) / size)) continue;
      if (frame && stroke.onCanvas && isOnFarSide(stroke, frame, to)) continue;
      if (sender.isOverBudget) return;
      this.#asked.add(number);
      void prediction.submit(
        // Another eraser may have been first.
        { type: 'erase', source: null, target: held.id, reportAs: (why) => (why === 'InvalidTarget' ? null : 'erase') },
        { type: 'erase', stroke: number, hand },
      );
    }
  }
}

/** Whether the canvas faces opposite ways under the tip and under the nearest of a stroke's points. */
function isOnFarSide(stroke: StrokeData, { collider, scale }: ShownObject, tip: ReadonlyVec3): boolean {
  const outwards = (point: ReadonlyVec3): Vec3 => {
    const way = newVec3(point);
    const height = collider.geometry.nearest(point, 1 / scale, way);
    return height > 1e-6 && height < 1 / scale
      ? (vec3.normalize(way, vec3.subtract(way, point, way)) as Vec3)
      : newVec3();
  };
  const nearest = pointsOf(stroke).reduce((a, b) => (vec3.distance(a, tip) <= vec3.distance(b, tip) ? a : b));
  return vec3.dot(outwards(tip), outwards(nearest)) < -0.5;
}

function crosses(stroke: StrokeData, from: ReadonlyVec3, to: ReadonlyVec3, parts: number, reach: number): boolean {
  let sphere = bounds.get(stroke);
  if (!sphere) {
    const points = pointsOf(stroke);
    const centre = points[points.length >> 1] as ReadonlyVec3;
    sphere = { centre, radius: Math.max(...points.map((point) => vec3.distance(point, centre))) };
    bounds.set(stroke, sphere);
  }
  if (distanceToSegment(sphere.centre, from, to) > sphere.radius + reach) return false;
  for (let part = 1; part <= parts; part++)
    if (passesWithin(pointsOf(stroke), vec3.lerp(newVec3(), from, to, part / parts) as Vec3, reach)) return true;
  return false;
}
