import { quat } from 'gl-matrix';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type MutablePose, newPose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { seededRandom } from '../../simulator/clock.ts';

export const PARTS = ['head', 'left', 'right'] as const;

/** One frame of a player. Null is untracked. */
export type Body = Record<(typeof PARTS)[number], MutablePose | null>;

/** A player's poses at any time from 0 on, round the origin and with the floor at 0. */
export type Motion = (seconds: number) => Body;

export interface Recording {
  /** In seconds, rising from 0. */
  readonly times: readonly number[];
  readonly bodies: readonly Body[];
}

/** Bots that share a recording start at different points of it, and each has its own synthetic motion. */
export function motionsFor(count: number, recordings: readonly Recording[], seed: number): Motion[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const recording = recordings[i % recordings.length];
    return recording ? replay(recording, random()) : synthetic(random);
  });
}

/** Moves a body from round the origin to round a point on the floor. */
export function standAt(body: Body, floor: ReadonlyVec3): Body {
  for (const part of PARTS) if (body[part]) vec3.add(body[part].position, body[part].position, floor);
  return body;
}

/** Plays forwards and then backwards, so that there is no jump at the end. */
export function replay({ times, bodies }: Recording, startShare: number): Motion {
  const duration = times.at(-1) as number;
  const heads = bodies.flatMap(({ head }) => (head ? [head.position] : []));
  const middle = (axis: 0 | 2): number => heads.reduce((sum, head) => sum + head[axis], 0) / heads.length;
  const toOrigin = newVec3([-middle(0), 0, -middle(2)]);
  return (seconds) => {
    const time = duration - Math.abs(((seconds + startShare * duration) % (2 * duration)) - duration);
    let [before, after] = [0, times.length - 1];
    while (after - before > 1) {
      const half = (before + after) >> 1;
      if (times[half]! <= time) before = half;
      else after = half;
    }
    const share = (time - times[before]!) / (times[after]! - times[before]!);
    const at = (part: keyof Body): MutablePose | null => between(bodies[before]![part], bodies[after]![part], share);
    return standAt({ head: at('head'), left: at('left'), right: at('right') }, toOrigin);
  };
}

function between(from: MutablePose | null, to: MutablePose | null, share: number): MutablePose | null {
  if (!from || !to) return null;
  const pose = newPose();
  vec3.lerp(pose.position, from.position, to.position, share);
  quat.normalize(pose.rotation, quat.slerp(pose.rotation, from.rotation, to.rotation, share));
  return pose;
}

/** Someone who shifts about, looks round and gestures. */
function synthetic(random: () => number): Motion {
  // Three sines, each quicker and smaller than the last, as in a sway, a gesture and a tremor.
  function wander(size: number, slowestHz: number): (seconds: number) => number {
    const waves = [0, 1, 2].map((octave) => ({
      size: size * 0.75 * 0.22 ** octave,
      rate: 2 * Math.PI * slowestHz * 3.1 ** octave * (0.7 + 0.6 * random()),
      phase: 2 * Math.PI * random(),
    }));
    return (seconds) => waves.reduce((sum, wave) => sum + wave.size * Math.sin(wave.rate * seconds + wave.phase), 0);
  }

  function limb(
    rest: ReadonlyVec3,
    reach: ReadonlyVec3,
    turnDeg: ReadonlyVec3,
    hz: number,
  ): (s: number) => MutablePose {
    const moves = reach.map((size) => wander(size, hz));
    const [pitch, yaw, roll] = turnDeg.map((size) => wander(size, hz));
    return (seconds) => ({
      position: newVec3(moves.map((move, axis) => rest[axis]! + move(seconds))),
      rotation: newQuat(quat.fromEuler(newQuat(), pitch!(seconds), yaw!(seconds), roll!(seconds))),
    });
  }

  const height = 1.5 + 0.25 * random();
  const trunk = limb([0, 0, 0], [0.3, 0, 0.3], [0, 90, 0], 0.05);
  const head = limb([0, height, 0], [0.06, 0.03, 0.06], [18, 35, 5], 0.2);
  const hand = (side: number): ReturnType<typeof limb> =>
    limb([0.24 * side, height - 0.45, -0.3], [0.16, 0.25, 0.18], [45, 35, 40], 0.35);
  const [left, right] = [hand(-1), hand(1)];
  return (seconds) => {
    const { position, rotation } = trunk(seconds);
    const body = { head: head(seconds), left: left(seconds), right: right(seconds) };
    for (const pose of Object.values(body)) {
      vec3.transformQuat(pose.position, pose.position, rotation);
      quat.multiply(pose.rotation, rotation, pose.rotation);
    }
    return standAt(body, position);
  };
}
