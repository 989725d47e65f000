import { clamp } from '../../shared/math/vectors.ts';
import type { Room } from './core.ts';
import type { SocketId } from './host/contract.ts';
import type { Excerpt, LinkStatus, PlayerStatus, RoomStatus } from './host/status.ts';
import type { Connection } from './state/connection.ts';
import type { LivePlayer } from './state/live-player.ts';

const MAX_LISTED = 100;
/** Echoes are billed messages. This is just under two of the console's polls. */
const TIMING_INTERVAL_MS = 1900;
/** A viewer keeps its own stream for long after it last missed a tick, and all through a sleep. */
const THINNED_MS = 3000;

type KeptAlive = (socket: SocketId) => number;

/** Only reads. `nowMs` is later than the room's own time if that has been resting. */
export function statusOf(room: Room, nowMs: number, keptAliveMs: KeptAlive): RoomStatus {
  const { spectators, objects, claimed, data } = room.views.room;
  const from = (dueMs: number): number => Math.max(0, Math.round(dueMs - nowMs));
  const timers = [...room.timers.pending].sort(([, a], [, b]) => a.dueMs - b.dueMs);
  return {
    players: Array.from(room.players.values(), (player) => playerStatus(room, player, nowMs, keptAliveMs)),
    spectators,
    objects: objects.size,
    recording: room.recording,
    claimed: claimed.map(({ id, claimedBy, heldBy, usedBy }) => ({ id, claimedBy, heldBy, usedBy })),
    data,
    timers: excerpt(timers, ([name, { dueMs }]) => ({ name, dueInMs: from(dueMs) })),
    tasks: excerpt([...room.tasks.pending], ([id, { name, failures, retryMs }]) => {
      const retryInMs = retryMs === null ? null : from(retryMs);
      return { id, name, running: room.tasks.isRunning(id), failures, retryInMs };
    }),
    counters: { ...room.journal.counters },
  };
}

/** In a room that sleeps, each link is timed only once. */
export function timeLinks({ players, changes, nowMs }: Room, ticking: boolean): void {
  for (const player of players.values()) {
    const { connection } = player;
    if (!connection || connection.probing || connection.timing || connection.viewer.wantsSnapshot) continue;
    const sinceMs = nowMs - Math.max(connection.timedMs, connection.probedMs);
    if (ticking ? sinceMs < TIMING_INTERVAL_MS : connection.roundTripMs !== null) continue;
    connection.timing = true;
    connection.timedMs = nowMs;
    changes.sendTo(player, { type: 'probe' });
  }
}

function playerStatus(room: Room, player: LivePlayer, nowMs: number, keptAliveMs: KeptAlive): PlayerStatus {
  const { id, name, account, npc, away, muted, data } = player.view;
  const { connection } = player;
  const { bytes, rows, dials } = room.allowances.fullness(player, nowMs);
  return {
    ...{ id, name, account, npc, away, muted, data },
    link: connection && linkStatus(connection, nowMs, keptAliveMs),
    refusals: { ...room.journal.refusals.get(player) },
    limits: {
      messages: share(connection?.fullness(nowMs, room.world.limits.maxMessagesPerSecond)),
      bytes: share(bytes),
      rows: share(rows),
      dials: share(dials),
      backlog: share(connection?.viewer.backlog.fullness),
    },
  };
}

function linkStatus(connection: Connection, nowMs: number, keptAliveMs: KeptAlive): LinkStatus {
  const { roundTripMs, timing, timedMs, probing, probedMs, viewer } = connection;
  const waitedMs = timing ? nowMs - timedMs : probing ? nowMs - probedMs : null;
  return {
    roundTripMs: (roundTripMs ?? waitedMs) === null ? null : Math.round(Math.max(roundTripMs ?? 0, waitedMs ?? 0)),
    bytesUp: connection.bytesIn,
    bytesDown: viewer.backlog.sentBytes,
    silentMs: Math.max(0, Math.round(nowMs - Math.max(connection.heardMs, keptAliveMs(connection.socket)))),
    thinned: viewer.thin !== null && nowMs - viewer.thin.leftOutMs < THINNED_MS,
  };
}

function share(fullness = 0): number {
  return Math.round(1000 * clamp(fullness || 0, 0, 1)) / 1000;
}

function excerpt<Item, Shown>(items: readonly Item[], show: (item: Item) => Shown): Excerpt<Shown> {
  return { total: items.length, first: items.slice(0, MAX_LISTED).map(show) };
}
