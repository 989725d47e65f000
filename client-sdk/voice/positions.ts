import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Player } from '../../shared/api/views.ts';
import type { Pose } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { newQuat, newVec3 } from '../../shared/math/vectors.ts';
import type { Source } from './mixer.ts';

/** Within this many metres a voice is at its full loudness. */
const NEAR = 1.5;

const offset = newVec3();
const inverse = newQuat();

/** Falls off as sound does, and is bent down to reach nothing at the range. */
export function gainAt(distance: number, range: number): number {
  return Math.min(1, NEAR / distance) * Math.max(0, 1 - (distance / range) ** 4);
}

/** Puts a voice at its speaker's head. */
export function place(source: Source, ears: Pose | undefined, speaker: Player, range: number, volume: number): void {
  const { position, rotation } = ears ?? speaker.head;
  vec3.subtract(offset, speaker.head.position, position);
  source.setGain(volume * (speaker.heardEverywhere ? 1 : gainAt(vec3.length(offset), range)));
  vec3.transformQuat(offset, offset, quat.conjugate(inverse, rotation));
  source.setPosition(offset);
}
