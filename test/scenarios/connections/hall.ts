import { box, defineWorld, sphere, type World } from 'handhold';
import type { Simulation } from 'handhold/testing';
import { FLOOR, FLOOR_KIND } from '../support.ts';

/** A ball and a slow lever within reach of the spawn point. */
export function hall(limits = {}) {
  return defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
      mug: { shape: box(0.1, 0.1, 0.1), grab: {} },
      lever: {
        shape: box(0.1, 0.3, 0.1),
        use: { state: 'up', actions: { up: { next: 'down', durationMs: 3000 }, down: { next: 'up' } } },
      },
    },
    objects: {
      floor: FLOOR,
      ball: { kind: 'ball', position: [1, 0.05, -1] },
      mug: { kind: 'mug', position: [0.2, 1.2, -0.4] },
      lever: { kind: 'lever', position: [-0.3, 1.4, -1] },
    },
    messages: { toServer: { say: { value: 'json' } }, toClient: { hear: { value: 'json' } } },
    limits,
  });
}
export const world = hall();
export type Hall = typeof world;

/** The reasons for which the room has closed sockets. */
export function closings<W extends World>(sim: Simulation<W>): unknown[] {
  return sim.logs.filter(({ event }) => event === 'closed').map(({ reason }) => reason);
}

/** Rules that list a room's comings and goings. */
export function doorman() {
  const heard: string[] = [];
  const note =
    (what: string) =>
    (_room: unknown, { player }: { player: { id: string } }) =>
      void heard.push(`${what} ${player.id}`);
  return {
    heard,
    rules: { onJoin: note('join'), onDrop: note('drop'), onResume: note('resume'), onLeave: note('leave') },
  };
}
