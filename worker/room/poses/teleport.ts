import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf } from '../../../shared/math/heading.ts';
import { carryPoint, newPose, turnToFace } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { newQuat, newVec3, type Quat, type Vec3 } from '../../../shared/math/vectors.ts';
import { judgeSample } from '../../../shared/scene/samples.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import { eyesAbove, type Spot } from '../../../shared/world/places.ts';
import type { Parts } from '../core.ts';
import { keepPlayer } from '../state/keeping.ts';
import type { Carrier, LivePlayer } from '../state/live-player.ts';

export type TeleportParts = Parts<'scene' | 'motion' | 'riding' | 'support' | 'changes' | 'saver' | 'undo'>;

interface Jump {
  readonly eyes?: Vec3;
  /** The seat that they are put on. Any other jump takes them off what carries them. */
  readonly carrier?: Carrier;
  readonly isOwnChoice?: boolean;
}

/** Puts a player somewhere else at once. Hands and what they hold come along. */
export function jumpTo(room: TeleportParts, player: LivePlayer, spot: Spot, jump: Jump = {}): void {
  const { eyes = eyesAbove(spot.position), carrier = null, isOwnChoice = false } = jump;
  keepPlayer(room, player);
  player.carrier = carrier;
  const { head, sources } = player;
  const from = newVec3(head.position);
  const turn = spot.rotation ? turnToFace(head.rotation, spot.rotation) : newQuat();
  const rotation = quat.multiply(newQuat(), turn, head.rotation) as Quat;
  room.motion.move(player, { position: eyes, rotation }, 'teleport');
  vec3.copy(player.floor, spot.position);
  if (spot.rotation) player.heading = headingOf(spot.rotation);
  for (const { wireRotation } of [head, ...sources]) quat.multiply(wireRotation, turn, wireRotation);
  for (const source of sources) {
    quat.multiply(source.rotation, turn, source.rotation);
    const carried = newPose(source);
    carryPoint(carried.position, from, eyes, turn);
    vec3.copy(source.position, eyes);
    judgeSample(room.scene, source.held, eyes, carried, source.limits.maxOriginDistance, source);
  }
  room.riding.find(player);
  room.support.placed(player, isOwnChoice);
  room.motion.bringAlong(player);
  room.saver.player(player);
  raiseEpoch(room, player, 'teleport', spot.rotation);
}

/**
 * Tells the client where it is. Until its packets say that it knows, they cannot drag the eyes back.
 * The burst is not refilled, or reconnecting over and over would be a way to travel.
 */
export function raiseEpoch(
  room: Parts<'changes'>,
  player: LivePlayer,
  cause: RecordOf<'moved'>['cause'],
  rotation: Spot['rotation'],
): void {
  const eyes = newVec3(player.head.position);
  player.epoch++;
  player.correctAtMs = null;
  room.changes.sendTo(player, {
    type: 'moved',
    epoch: player.epoch,
    floor: [eyes[0], player.floor[1], eyes[2]],
    eyes,
    rotation,
    cause,
  });
}
