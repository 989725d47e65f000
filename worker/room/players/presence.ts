import type { Spot } from '../../../shared/world/places.ts';
import type { Connection } from '../connections/connection.ts';
import { detach } from '../objects/mounting.ts';
import { raiseEpoch } from '../poses/teleport.ts';
import { settingsRecord } from '../replication/records.ts';
import type { LivePlayer, Room } from '../state.ts';

/** `spawn` is null for a player who has been here before. */
export function connectPlayer(room: Room, player: LivePlayer, connection: Connection, spawn: Spot | null): void {
  connection.player = player;
  player.connection = connection;
  player.awayUntilMs = null;
  player.connectedMs = room.nowMs;
  player.stamps.nowMs = room.nowMs;
  // The client ended its own copy when the old connection went.
  room.uses.interrupt(player);
  room.locks.resend(player);
  player.token ??= Array.from({ length: 4 }, () =>
    Math.floor(room.random() * 2 ** 32)
      .toString(36)
      .padStart(7, '0'),
  ).join('');
  const numbers = [...player.sources, player].map(({ lastNumber }) => lastNumber);
  room.changes.player(player, 'joined');
  room.changes.sendTo(player, { type: 'welcome', player: player.number, token: player.token, numbers });
  room.changes.sendTo(player, settingsRecord(player));
  raiseEpoch(room, player, spawn ? 'spawn' : 'resume', spawn?.rotation ?? null);
  room.saver.player(player);
}

/** The connection is gone. The seat is kept for a while, and grips end by their own time-out. */
export function dropPlayer(room: Room, player: LivePlayer, sinceMs: number): void {
  player.awayUntilMs = sinceMs + room.world.limits.awayTimeoutMs;
  player.correctAtMs = null;
  room.mechanisms.feelButtons(player);
  room.changes.player(player, 'away');
  room.saver.player(player);
  room.journal.log('info', 'dropped', { player: player.view.id });
  room.rules.notify('onDrop', { player: player.view });
}

/** Frees the seat and everything that the player had. The player has no connection by now. */
export function removePlayer(room: Room, player: LivePlayer, revokeToken: boolean): void {
  if (player.gone) return;
  player.gone = true;
  for (const child of [...player.children]) detach(room, child);
  for (const object of [...player.claims]) room.ledger.end(object, 'Cancelled');
  room.locks.set(player, null, 'Cancelled');
  for (const object of room.scene.objects.values()) if (object.owner === player.number) object.view.setOwner(null);
  room.mechanisms.feelButtons(player);
  room.players.delete(player.number);
  room.rules.views.removePlayer(player);
  room.locks.targetRemoved();
  room.changes.left(player);
  if (revokeToken) player.token = null;
  room.departed.keep(player);
  room.journal.log('info', 'left', { player: player.view.id });
  if (player.npcKey === null) room.rules.notify('onLeave', { player: player.view });
}

export function freeExpiredSeats(room: Room): void {
  for (const player of room.players.values()) {
    if (player.awayUntilMs !== null && player.awayUntilMs <= room.nowMs) removePlayer(room, player, false);
  }
}

export function nextSeatExpiryMs({ players }: Room): number {
  let next = Infinity;
  for (const { awayUntilMs } of players.values()) next = Math.min(next, awayUntilMs ?? Infinity);
  return next;
}
