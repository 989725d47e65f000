import type { MutablePose } from '../../../shared/math/pose.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';
import type { RoomState } from './room-state.ts';
import type { Undo } from './undo.ts';

/** Call before an object's pose, velocity or mount changes. */
export function keepObject({ undo, scene }: Pick<RoomState, 'undo' | 'scene'>, object: LiveObject): void {
  if (!undo.isRecording) return;
  keepPose(undo, object);
  undo.keep(object.linear);
  undo.keep(object.angular);
  undo.afterFailure(() => {
    scene.moved(object);
    scene.remounted(object);
  });
}

/** Call before a player's poses or grips change. */
export function keepPlayer({ undo }: Pick<RoomState, 'undo'>, player: LivePlayer): void {
  if (!undo.isRecording) return;
  for (const part of [player, player.floor, player.stamps]) undo.keep(part);
  for (const pose of [player.head, ...player.sources]) {
    keepPose(undo, pose);
    undo.keep(pose.wireRotation);
  }
  for (const { raw } of player.sources) keepPose(undo, raw);
}

export function keepPose(undo: Undo, pose: MutablePose | undefined): void {
  undo.keep(pose);
  undo.keep(pose?.position);
  undo.keep(pose?.rotation);
}
