import type { World } from 'handhold';
import type { WatchedRoom } from 'handhold/client';
import type { Replay } from 'handhold/replay';
import type { SimulateOptions, Simulation } from 'handhold/testing';
import { expect } from 'vitest';
import { world } from '../spectators/theatre.ts';
import { type Actor, at, copy, distance, enter, start } from '../support.ts';

/** What a spectator has, as plain values. */
export function sight(room: Pick<WatchedRoom, 'data' | 'players' | 'objects'>) {
  const players = [...room.players.values()];
  const objects = [...room.objects.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    facts: {
      data: room.data,
      players: players.map(({ id, name, away, data }) => ({ id, name, away, data })),
      objects: objects.map(({ id, kind, heldBy, state, data }) => ({ id, kind, heldBy, state, data })),
    },
    points: [...players.flatMap(({ head, right }) => [head, right ?? head]), ...objects].map(({ position }) =>
      copy(position),
    ),
  };
}

export function expectSight(replay: Replay, seen: ReturnType<typeof sight>, tolerance = 0.01) {
  const { facts, points } = sight(replay);
  expect(facts).toEqual(seen.facts);
  const furthest = Math.max(...points.map((point, i) => distance(point, seen.points[i])));
  expect(furthest, `at ${replay.timeMs} ms`).toBeLessThanOrEqual(tolerance);
}

/** Waves a hand in a circle, at 0.3 m/s. */
export function wave<W extends World>(actor: Actor<W>, durationMs: number) {
  return actor.during(durationMs, () => {
    const angle = actor.sim.nowMs / 500;
    actor.pose({ right: at([0.25 + 0.15 * Math.sin(angle), 1.2 + 0.15 * Math.cos(angle), -0.3]) });
  });
}

/** A lone player in a room that has just begun to record. */
export async function rolling(options?: SimulateOptions<typeof world>, limits?: object) {
  const sim = await start(world, { frameHz: 30, ...options });
  const ann = await enter(sim, { name: 'Ann' });
  const id = sim.server.startRecording(limits);
  const startMs = sim.nowMs;
  return { sim, ann, id, timeMs: () => sim.nowMs - startMs };
}

export async function paused<W extends World>(sim: Simulation<W>, id: string) {
  const replay = await sim.replay(id);
  replay.paused = true;
  return replay;
}

export const kindsOf = (keys: Iterable<string>) => [...keys].flatMap((key) => /\/\d{5}_([a-z]+)/.exec(key)?.[1] ?? []);
