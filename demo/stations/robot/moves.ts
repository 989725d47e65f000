import { quat, vec3 } from 'gl-matrix';
import type { Npc, Quat, ReadonlyVec3, Vec3 } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { POINTING } from '../parts.ts';
import { robot } from './world.ts';

export type Side = 'left' | 'right';

const GRAVITY = 9.81;
export const EYES: Vec3 = [robot.home[0], 1.6, robot.home[2]];

/** A point given from the robot's eyes as it faces +Z: out to one side, up and forwards. */
export function beside(side: Side, out: number, up: number, forwards: number): Vec3 {
  return [EYES[0] + (side === 'left' ? out : -out), EYES[1] + up, EYES[2] + forwards];
}

export function flown(from: ReadonlyVec3, velocity: ReadonlyVec3, seconds: number): Vec3 {
  const point = vec3.scaleAndAdd([0, 0, 0], from, velocity, seconds) as Vec3;
  point[1] -= (GRAVITY * seconds * seconds) / 2;
  return point;
}

/** The velocity of an easy lob between two points. */
export function lob(from: ReadonlyVec3, to: ReadonlyVec3): Vec3 {
  const seconds = 0.4 + vec3.distance(from, to) / 10;
  return vec3.scale([0, 0, 0], vec3.subtract([0, 0, 0], to, flown(from, [0, 0, 0], seconds)), 1 / seconds) as Vec3;
}

function facing(point: ReadonlyVec3): Quat {
  const [x, y, z] = vec3.subtract([0, 0, 0], point, EYES) as Vec3;
  const rotation = quat.rotateY([0, 0, 0, 1], [0, 0, 0, 1], Math.atan2(-x, -z));
  return quat.rotateX(rotation, rotation, Math.atan2(y, Math.hypot(x, z)) / 2) as Quat;
}

/** Moves head and hands a share of the way to a stance. Returns false, and sends nothing, once they are there. */
export function ease(
  player: Npc<DemoWorld>,
  gaze: ReadonlyVec3,
  hands: Partial<Record<Side, ReadonlyVec3>>,
  share: number,
): boolean {
  const wanted = facing(gaze);
  const rotation = quat.slerp([0, 0, 0, 1], player.head.rotation, wanted, Math.min(share, 0.3));
  const grip = quat.multiply([0, 0, 0, 1], rotation, POINTING);
  let moving = Math.abs(quat.dot(player.head.rotation, wanted)) < 0.9999;
  const [left, right] = (['left', 'right'] as const).map((side) => {
    const goal = hands[side] ?? beside(side, 0.36, -0.5, 0.25);
    const now = player[side]?.position;
    moving ||= !now || vec3.distance(now, goal) > 0.01;
    return { position: vec3.lerp([0, 0, 0], now ?? goal, goal, share), rotation: grip };
  });
  if (moving) player.setPose({ head: { position: EYES, rotation }, left, right });
  return moving;
}
