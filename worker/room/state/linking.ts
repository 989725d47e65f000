import type { Connection } from './connection.ts';
import type { LivePlayer } from './live-player.ts';
import type { RoomState } from './room-state.ts';

/** Makes a connection a player's own, and starts its frames. */
export function link(room: RoomState, connection: Connection, player: LivePlayer): void {
  connection.player = connection.viewer.player = player;
  player.connection = connection;
  room.viewers.add(connection.viewer);
}

/** Starts the frames of a connection that has no player. */
export function linkSpectator(room: RoomState, connection: Connection): void {
  if (!connection.admission?.admin) room.spectators.add(connection);
  room.viewers.add(connection.viewer);
}

/** Parts a connection from its player, so that nothing which happens to one now touches the other. */
export function unlink(room: RoomState, connection: Connection): void {
  for (const part of [connection, connection.player, room.spectators, room.viewers]) room.undo.keep(part);
  if (connection.player) connection.player.connection = null;
  connection.player = null;
  room.spectators.delete(connection);
  room.viewers.delete(connection.viewer);
}
