import type { CloseReason, DropReason, LeaveReason } from '../../../shared/api/reasons.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { closeText } from '../../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../../shared/wire/closing.ts';
import type { Room } from '../core.ts';
import { dropPlayer, removePlayer } from '../players/presence.ts';
import type { Connection } from '../state/connection.ts';
import { unlink } from '../state/linking.ts';

/** Closes a connection for good. Its player, if it still has one, leaves. */
export function closeFinal(room: Room, connection: Connection, reason: CloseReason, message: string): void {
  const { player } = connection;
  close(room, connection, FINAL_CLOSE_CODE, reason, message);
  if (player) removePlayer(room, player, reason as LeaveReason);
}

/** Closes a connection but keeps its player's seat. The client dials again and resumes. */
export function closeRetryable(
  room: Room,
  connection: Connection,
  reason: DropReason,
  message: string,
  sinceMs = room.nowMs,
): void {
  const { player } = connection;
  close(room, connection, RETRY_CLOSE_CODE, reason, message);
  if (player) dropPlayer(room, player, sinceMs, reason);
}

function close(room: Room, connection: Connection, code: number, reason: string, message: string): void {
  if (connection.closing) return;
  const player = connection.player && playerId(connection.player.number);
  const account = connection.player?.account ?? connection.admission?.account ?? null;
  const who = { player, account, name: connection.player?.name ?? connection.askedName };
  room.journal.log(['Left', 'Replaced', 'Transferred'].includes(reason) ? 'info' : 'warn', 'closed', {
    reason,
    message,
    ...who,
  });
  room.undo.keep(connection);
  connection.closing = { code, reason: closeText(reason, message) };
  unlink(room, connection);
}
