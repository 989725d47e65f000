import { jsonBytes } from '../../../shared/world/json.ts';
import type { Room } from '../core.ts';
import type { Admission, SocketId } from '../host/contract.ts';
import { dropPlayer } from '../players/presence.ts';
import { Connection } from '../state/connection.ts';
import { unlink } from '../state/linking.ts';
import { SILENT, TOO_SLOW } from '../state/peer.ts';
import { closeFinal, closeRetryable } from './closing.ts';

const MAX_UNGREETED = 64;
const MAX_ADMISSION_BYTES = 8192;

export function socketOpened(room: Room, socket: SocketId, admission: Admission): void {
  const connection = new Connection(socket, admission, room.nowMs);
  room.connections.set(socket, connection);
  if (jsonBytes(admission) > MAX_ADMISSION_BYTES) {
    closeFinal(room, connection, 'Unauthorized', `a ticket may carry at most ${MAX_ADMISSION_BYTES} bytes`);
  }
  const ungreeted = [...room.connections.values()].filter(
    ({ viewer, closing }) => !room.viewers.has(viewer) && !closing,
  );
  for (const oldest of ungreeted.slice(0, -MAX_UNGREETED))
    closeRetryable(room, oldest, 'Busy', 'too many sockets have sent no hello');
}

export function socketClosed(room: Room, socket: SocketId): void {
  const connection = room.connections.get(socket);
  if (!connection) return;
  const { player } = connection;
  unlink(room, connection);
  room.connections.delete(socket);
  if (player) dropPlayer(room, player, room.nowMs, 'Closed');
}

/** `alive` has just been heard from. */
export function closeSilent(room: Room, alive: SocketId | undefined, keptAliveMs: (socket: SocketId) => number): void {
  for (const connection of room.connections.values()) {
    if (connection.socket === alive || connection.player?.local) continue;
    const lostMs = connection.lostMs(room.nowMs, room.viewers.has(connection.viewer), keptAliveMs);
    if (lostMs !== null) closeRetryable(room, connection, ...SILENT, lostMs);
  }
}

export function closeSlowReaders(room: Room): void {
  for (const connection of room.connections.values()) {
    if (connection.viewer.backlog.hasOverflowed(room.nowMs)) closeRetryable(room, connection, ...TOO_SLOW);
  }
}
