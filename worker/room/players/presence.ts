import type { DropReason, LeaveReason } from '../../../shared/api/reasons.ts';
import { headingToRotation } from '../../../shared/math/heading.ts';
import { newQuat } from '../../../shared/math/vectors.ts';
import type { Spot } from '../../../shared/world/places.ts';
import type { Room } from '../core.ts';
import { floorUnder } from '../poses/places.ts';
import { raiseEpoch } from '../poses/teleport.ts';
import { settingsRecord } from '../replication/records.ts';
import { isBriefGuest } from '../saving/departed.ts';
import type { Connection } from '../state/connection.ts';
import { link } from '../state/linking.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { seatsTaken } from './creating.ts';

/** `spawn` is null for a player who has been here before. */
export function connectPlayer(
  room: Room,
  player: LivePlayer,
  connection: Connection,
  spawn: Spot | null,
  seatLost: boolean,
): void {
  link(room, connection, player);
  player.awayUntilMs = null;
  player.reprieved = false;
  player.connectedMs = room.nowMs;
  player.stamps.nowMs = room.nowMs;
  player.roundTripsMs = [];
  room.history.trailOf(player).changed(true);
  if (!spawn) player.floor[1] = floorUnder(room.scene, player.head.position, player.floor[1]);
  for (const mechanic of room.mechanics) mechanic.onConnect?.(player);
  player.token ??= Array.from({ length: 4 }, () =>
    Math.floor(room.random() * 2 ** 32)
      .toString(36)
      .padStart(7, '0'),
  ).join('');
  const numbers = [...player.sources, player].map(({ lastNumber }) => lastNumber);
  room.changes.player(player, 'joined');
  room.changes.sendTo(player, {
    type: 'welcome',
    player: player.number,
    token: player.token,
    numbers,
    seatLost: seatLost || undefined,
  });
  room.changes.sendTo(player, settingsRecord(player));
  raiseEpoch(
    room,
    player,
    spawn ? 'spawn' : 'resume',
    spawn ? spawn.rotation : headingToRotation(newQuat(), player.heading),
  );
  const velocity = room.support.resume(player);
  if (velocity) room.changes.sendTo(player, { type: 'pushed', velocity });
  room.saver.player(player);
}

/** The connection is gone. The seat is kept for a while, and grips end by their own time-out. */
export function dropPlayer(room: Room, player: LivePlayer, sinceMs: number, reason: DropReason): void {
  player.awayUntilMs = sinceMs + room.world.limits.awayTimeoutMs;
  player.correctAtMs = null;
  for (const mechanic of room.mechanics) mechanic.onDrop?.(player);
  room.changes.player(player, 'away');
  room.saver.player(player);
  room.journal.log('info', 'dropped', { player: player.view.id, account: player.account, reason });
  room.rules.notify('onDrop', { player: player.view, reason });
}

/** Frees the seat and everything that the player had. The player has no connection by now. */
export function removePlayer(room: Room, player: LivePlayer, reason: LeaveReason): void {
  if (player.gone) return;
  room.undo.keep(player);
  room.undo.keep(room.players);
  player.gone = true;
  for (const child of [...player.children]) room.mounts.detach(child);
  for (const object of [...player.claims]) room.ledger.leave(object, player.number);
  for (const mechanic of room.mechanics) mechanic.onLeave?.(player, reason);
  room.players.delete(player.number);
  room.undo.keepEntry(room.moves.players, player);
  room.moves.players.delete(player);
  room.views.removePlayer(player);
  room.changes.left(player);
  if (reason === 'Left' || reason === 'Kicked') player.token = null;
  room.departed.keep(player);
  room.journal.log('info', 'left', { player: player.view.id, account: player.account, reason });
  if (player.npcKey === null) room.rules.notify('onLeave', { player: player.view, reason });
}

/**
 * Away guests who give up their seats to newcomers, earliest first. Those who dropped soon after dialling may all be
 * one client, so between them they keep one seat.
 */
function yieldingSeats(room: Room): LivePlayer[] {
  const brief = [...room.players.values()].filter(
    (player) => player.awayUntilMs !== null && isBriefGuest(room, player) && !room.leaving.has(player.number),
  );
  return brief.sort((a, b) => (a.awayUntilMs as number) - (b.awayUntilMs as number)).slice(0, -1);
}

/** Seats that a newcomer cannot have. */
export function seatsHeld(room: Room): number {
  let away = 0;
  for (const { awayUntilMs } of room.players.values()) if (awayUntilMs !== null) away++;
  // A host asks after every message.
  return seatsTaken(room) + room.reserved.seats - (away > 1 ? yieldingSeats(room).length : 0);
}

/** Frees a seat if all are taken. Whoever loses it can still come back with their token. */
export function makeRoom(room: Room): void {
  const excess = seatsTaken(room) + room.reserved.seats + 1 - room.world.limits.maxPlayers;
  if (excess > 0) for (const player of yieldingSeats(room).slice(0, excess)) removePlayer(room, player, 'SeatNeeded');
}

export function freeExpiredSeats(room: Room): void {
  for (const player of room.players.values()) {
    if (seatExpiryMs(room, player) <= room.nowMs) removePlayer(room, player, 'TimedOut');
  }
}

export function nextSeatExpiryMs(room: Room): number {
  let next = Infinity;
  for (const player of room.players.values()) next = Math.min(next, seatExpiryMs(room, player));
  return next;
}

function seatExpiryMs({ leaving }: Room, { awayUntilMs, number }: LivePlayer): number {
  return awayUntilMs === null || leaving.has(number) ? Infinity : awayUntilMs;
}
