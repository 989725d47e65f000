import type { Connection } from '../state/connection.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';

const PROBE_INTERVAL_MS = 2000;
/** The median of three follows a slower route after two probes, and is not moved by one stall. */
const SAMPLES = 3;

/** Times the player's link, unless that was done lately. Call only where a frame is written at once. */
export function probe({ changes, nowMs }: RoomState, player: LivePlayer): void {
  const { connection } = player;
  if (!connection || connection.probing || connection.viewer.wantsSnapshot) return;
  if (player.roundTripsMs.length >= SAMPLES && nowMs - connection.probedMs < PROBE_INTERVAL_MS) return;
  connection.probing = true;
  connection.probedMs = nowMs;
  changes.sendTo(player, { type: 'probe' });
}

/** An echo carries no time, so a client can make its link look slow only by really answering late. */
export function takeEcho({ nowMs }: RoomState, connection: Connection, player: LivePlayer): void {
  if (!connection.probing) return;
  connection.probing = false;
  player.roundTripsMs = [...player.roundTripsMs, nowMs - connection.probedMs].slice(-SAMPLES);
}

/** As the room has measured it, or 0 until it has. */
export function roundTripOf({ roundTripsMs }: LivePlayer): number {
  return [...roundTripsMs].sort((a, b) => a - b)[(roundTripsMs.length - 1) >> 1] ?? 0;
}
