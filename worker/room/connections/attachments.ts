import { headingOf, wrapAngle } from '../../../shared/math/heading.ts';
import { carryPose, copyPose, newPose, type Pose } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import type { Quat } from '../../../shared/math/vectors.ts';
import { PLAYER_FIELDS } from '../../../shared/scene/field-table.ts';
import type { PlayerState } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import type { Admission, SocketId } from '../host/contract.ts';
import { isClockwork } from '../motion/clockwork.ts';
import { Connection } from '../state/connection.ts';
import { link, linkSpectator } from '../state/linking.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import type { SavedViewer } from '../state/viewer.ts';
import { closeRetryable } from './closing.ts';
import { buildOf } from './greeting.ts';
import '../../../shared/mechanics/schemas.ts';

/** Given to every socket while the room ticks, when no copy could be current. */
export const OUT_OF_DATE = '';

const KEPT_FIELDS = PLAYER_FIELDS.all.filter(({ lifetime }) => lifetime === 'hibernation');

type SavedPose = Pose & { readonly wireRotation: Quat };

/** What a socket needs to carry on after an eviction, as if nothing had happened. */
interface Attachment {
  readonly build: string;
  readonly savedMs: number;
  readonly skewMs?: number;
  readonly admission: Admission | null;
  readonly heardMs: number;
  readonly recentMessages: number;
  readonly viewer: SavedViewer;
  readonly decoder: number[][];
  readonly watching?: boolean;
  readonly player: null | {
    readonly number: number;
    readonly head: SavedPose;
    /** Where the player's deck was, if that goes on moving while the room sleeps. */
    readonly deck?: Pose;
    readonly stampMs: number;
    readonly state: Partial<PlayerState>;
    readonly sources: (SavedPose & Pick<LiveSource, 'aim' | 'present' | 'valid' | 'lastNumber' | 'lastRequestMs'>)[];
  };
}

export function writeAttachment(room: Room, socket: SocketId): string {
  const connection = room.connections.get(socket);
  if (!connection) return OUT_OF_DATE;
  const { admission, heardMs, recentMessages, viewer, decoder, player } = connection;
  const attachment: Attachment = {
    build: buildOf(room.world),
    savedMs: room.nowMs,
    skewMs: room.skewMs || undefined,
    admission,
    heardMs,
    recentMessages,
    viewer: viewer.save(),
    decoder: decoder.save(),
    watching: (!player && room.viewers.has(viewer)) || undefined,
    player: player && {
      number: player.number,
      head: player.head,
      deck: player.frame && isClockwork(room.scene, player.frame) ? newPose(player.frame) : undefined,
      stampMs: player.stamps.nowMs,
      state: Object.fromEntries(KEPT_FIELDS.map(({ key }) => [key, player[key]])),
      sources: player.sources.map(
        ({ position, rotation, wireRotation, aim, present, valid, lastNumber, lastRequestMs }) => {
          return { position, rotation, wireRotation, aim, present, valid, lastNumber, lastRequestMs };
        },
      ),
    },
  };
  return JSON.stringify(attachment);
}

/** Returns the room's time by the clock that the socket's client knows, or null if the socket has to start afresh. */
export function restoreSocket(room: Room, socket: SocketId, text: string | null, hostMs: number): number | null {
  const saved = text ? (JSON.parse(text) as Attachment) : null;
  const player = saved?.player ? room.players.get(saved.player.number) : undefined;
  const connection = new Connection(socket, saved?.admission ?? null, saved?.heardMs ?? room.nowMs);
  room.connections.set(socket, connection);
  if (saved?.build !== buildOf(room.world) || (saved.player && (!player || player.connection))) {
    closeRetryable(room, connection, 'Restarted', 'the room has restarted');
    return null;
  }
  connection.recentMessages = saved.recentMessages;
  connection.viewer.restore(saved.viewer);
  connection.decoder.restore(saved.decoder);
  if (saved.watching) linkSpectator(room, connection);
  const nowMs = Math.max(saved.savedMs, hostMs + (saved.skewMs ?? 0));
  if (!player || !saved.player) return nowMs;

  link(room, connection, player);
  Object.assign(player, saved.player.state, { awayUntilMs: null });
  player.stamps.nowMs = saved.player.stampMs;
  restorePose(player.head, saved.player.head);
  for (const [index, { position, rotation, wireRotation, ...rest }] of saved.player.sources.entries())
    restorePose(Object.assign(player.sources[index] as LiveSource, rest), { position, rotation, wireRotation });
  const deck = room.scene.get(player.standingOn);
  if (deck && saved.player.deck) carryOver(player, saved.player.deck, deck);
  return nowMs;
}

function carryOver(player: LivePlayer, from: Pose, to: Pose): void {
  for (const pose of [player.head, ...player.sources]) {
    carryPose(pose, from, to);
    quat.copy(pose.wireRotation, pose.rotation);
  }
  player.heading = wrapAngle(player.heading + headingOf(to.rotation) - headingOf(from.rotation));
}

function restorePose(out: LivePlayer['head'], saved: SavedPose): void {
  copyPose(out, saved);
  quat.copy(out.wireRotation, saved.wireRotation);
}
