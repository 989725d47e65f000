import { jsonBytes } from '../../../shared/world/json.ts';
import { DEAD_CONNECTION_MS, KEEP_ALIVE_MS } from '../../../shared/world/limits.ts';
import type { Room } from '../core.ts';
import type { Admission, SocketId } from '../host/contract.ts';
import { dropPlayer } from '../players/presence.ts';
import { newConnection } from '../state/connection.ts';
import { closeFinal, closeRetryable } from './closing.ts';
import { unlink } from './linking.ts';

const MAX_UNGREETED = 64;
const MAX_ADMISSION_BYTES = 8192;

export function socketOpened(room: Room, socket: SocketId, admission: Admission): void {
  const connection = newConnection(socket, admission, room.nowMs);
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
  if (player) dropPlayer(room, player, room.nowMs);
}

/** `alive` has just been heard from. Keep-alives never reach the room, so `keptAliveMs` asks the host. */
export function closeSilent(room: Room, alive: SocketId | undefined, keptAliveMs: (socket: SocketId) => number): void {
  for (const connection of room.connections.values()) {
    const { socket, player, heardMs, viewer } = connection;
    if (socket === alive || player?.local || room.nowMs - heardMs < DEAD_CONNECTION_MS) continue;
    const pingedMs = room.viewers.has(viewer) ? keptAliveMs(socket) : -Infinity;
    // One from the future was answered before the host's clock was set back, and says nothing about now.
    const deadMs = Math.max(heardMs, pingedMs > room.nowMs + KEEP_ALIVE_MS ? -Infinity : pingedMs) + DEAD_CONNECTION_MS;
    if (deadMs <= room.nowMs)
      closeRetryable(room, connection, 'Silent', 'nothing has been heard from the client', deadMs);
  }
}

export function closeSlowReaders(room: Room): void {
  for (const connection of room.connections.values()) {
    if (connection.viewer.backlog.hasOverflowed(room.nowMs))
      closeRetryable(room, connection, 'TooSlow', 'the client is too far behind in its reading');
  }
}
