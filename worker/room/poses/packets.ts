import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ReleaseReason } from '../../../shared/api/reasons.ts';
import { headingOf, packHeading, unpackHeading } from '../../../shared/math/heading.ts';
import { copyPose, newPose, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { judgeSample } from '../../../shared/scene/samples.ts';
import { isWalledOff, NOBODY } from '../../../shared/scene/sight.ts';
import { AIMS, HEAD, hasSlot, type Packet } from '../../../shared/wire/packets.ts';
import type { Parts } from '../core.ts';
import { keepPlayer } from '../state/keeping.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import type { PacketVerdict } from '../state/mechanic.ts';
import { takeAim } from './aims.ts';
import { type IdleParts, updateIdleness } from './idleness.ts';

export type PoseParts = IdleParts &
  Parts<
    | 'world'
    | 'scene'
    | 'mechanics'
    | 'mechanicsWith'
    | 'motion'
    | 'riding'
    | 'support'
    | 'saver'
    | 'journal'
    | 'nowMs'
    | 'undo'
  >;

/** Head and eyes that are this far apart for this long earn a correction. So do any with a surface between them. */
const APART = 0.2;
const APART_MS = 500;

const next = newPose();

/** Judges a packet's samples one by one. `acting` is the source whose request came with it. */
export function takePacket(
  room: PoseParts,
  player: LivePlayer,
  packet: Packet,
  acting: number | null = null,
): PacketVerdict {
  keepPlayer(room, player);
  const passedMs = player.stamps.advance(packet.gapMs, room.nowMs);
  const sources = packet.tracked & ((1 << HEAD) - 1);
  const invalid =
    packet.active >= 1 << player.sources.length ||
    (sources & ~packet.active) !== 0 ||
    ((packet.tracked >> AIMS) & ~sources) !== 0 ||
    (packet.active | packet.tracked) === 0 ||
    (acting !== null && !hasSlot(packet.active, acting));
  if (invalid) return 'invalid';
  for (const source of player.sources) if (hasSlot(packet.active, source.index)) source.contactMs = room.nowMs;
  const frame = room.scene.get(packet.frame);
  if (packet.epoch !== player.epoch || (packet.frame !== null && !frame)) return 'stale';
  const head = hasSlot(packet.tracked, HEAD) ? (packet.poses[HEAD] as Pose) : null;
  const { heading, npcKey } = player;
  if (npcKey === null) room.riding.claim(player, frame, head);
  if (frame) for (const pose of packet.poses.slice(0, AIMS)) poseToRoom(pose, frame, pose);

  const moved = head && takeHead(room, player, head, passedMs);
  // An NPC has no client to guess at its body, so that turns with its head.
  player.heading = npcKey === null ? unpackHeading(packet.heading, frame) : headingOf(player.head.rotation);
  if (moved || packHeading(heading - player.heading) !== 0) room.saver.eyesChanged();
  for (const source of player.sources) takeSample(room, player, source, packet);
  if (room.world.fingers) player.stream.takeFingers(packet);
  if (npcKey === null) room.riding.check(player);
  else room.riding.find(player);
  updateIdleness(room, player);
  room.motion.bringAlong(player, packet.jumped);
  return 'taken';
}

export function loseSource(
  room: PoseParts,
  player: LivePlayer,
  source: LiveSource,
  reason: ReleaseReason,
  cause: string,
): void {
  if (source.held) for (const mechanic of room.mechanics) mechanic.onSourceLost?.(player, source, reason, cause);
}

/** Returns whether the eyes have moved by more than noise. */
function takeHead(room: PoseParts, player: LivePlayer, head: Pose, passedMs: number): boolean {
  const eyes = player.head.position;
  vec3.copy(next.position, eyes);
  if (quat.squaredLength(head.rotation) > 0.25) quat.copy(player.head.wireRotation, head.rotation);
  let goal = head.position;
  for (const mechanic of room.mechanicsWith('leadEyes')) goal = mechanic.leadEyes?.(player, goal) ?? goal;
  room.support.follow(player, goal, passedMs, quat.normalize(next.rotation, player.head.wireRotation));
  const shifted = !vec3.exactEquals(eyes, next.position);
  const apart =
    vec3.distance(eyes, head.position) > APART || isWalledOff(room.scene, eyes, head.position, NOBODY, null);
  if (!apart) player.correctAtMs = null;
  else player.correctAtMs ??= room.nowMs + APART_MS;
  if (!player.stillness.moved(HEAD, player.head)) return false;
  player.activeMs = room.nowMs;
  return shifted;
}

function takeSample(room: PoseParts, player: LivePlayer, source: LiveSource, packet: Packet): void {
  if (!source.enabled) return;
  if (!hasSlot(packet.active, source.index))
    return source.held && player.awaited[0] ? undefined : turnOff(room, player, source);
  source.valid = false;
  source.overreach = 0;
  if (!hasSlot(packet.tracked, source.index)) {
    if (source.present) source.untrackedMs ??= room.nowMs;
    return;
  }
  source.untrackedMs = null;
  const sample = packet.poses[source.index] as Pose;
  const verdict = judgeSample(
    room.scene,
    source.held,
    player.head.position,
    sample,
    source.limits.maxOriginDistance,
    source,
  );
  if (verdict !== 'unusable') source.overreach = vec3.distance(sample.position, source.position);
  if (verdict !== 'accepted') {
    room.journal.countRefusal(player, 'PoseRefused');
    return room.journal.count('samplesRefused');
  }
  copyPose(source.raw, sample);
  source.valid = true;
  source.present = true;
  quat.copy(source.wireRotation, sample.rotation);
  if (player.stillness.moved(source.index, source)) player.activeMs = room.nowMs;
  const slot = AIMS + source.index;
  const before = source.aim;
  takeAim(player, source, hasSlot(packet.tracked, slot) ? (packet.poses[slot] as Pose) : null);
  if (source.aim && source.aim !== before && player.stillness.moved(slot, source.aim)) player.activeMs = room.nowMs;
}

export function turnOff(room: PoseParts, player: LivePlayer, source: LiveSource): void {
  room.undo.keep(source);
  loseSource(room, player, source, 'Cancelled', 'the source was turned off');
  if (source.present) player.stream.changed(false);
  source.valid = false;
  source.present = false;
  source.untrackedMs = null;
}
