import { box, defineWorld, sphere } from 'handhold';
import type { RoomEvents, WatchedRoom } from 'handhold/client';
import type { Simulation } from 'handhold/testing';
import { expect } from 'vitest';
import { expectNear, FLOOR, FLOOR_KIND } from '../support.ts';

export const theatre = (limits = {}) =>
  defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      prop: { shape: box(0.1, 0.1, 0.1), grab: {}, data: { label: '' } },
      ball: { shape: sphere(0.05), body: { mass: 1 }, grab: {} },
    },
    objects: {
      floor: FLOOR,
      skull: { kind: 'prop', position: [0.25, 1.2, -0.4] },
      crown: { kind: 'prop', position: [-0.25, 1.2, -0.4] },
    },
    data: { act: 1 },
    playerData: { role: '' },
    messages: { toClient: { cue: { line: 'string' } } },
    limits,
  });
export const world = theatre();
export type Watcher = WatchedRoom<typeof world>;

export function heard<Name extends keyof RoomEvents>(watcher: Watcher, name: Name) {
  const events: RoomEvents<typeof world>[Name][] = [];
  watcher.on(name, (event) => events.push(event));
  return events;
}

/** For a room in which nothing moves any more. */
export function expectInStep({ server }: Simulation<typeof world>, watcher: Watcher) {
  const facts = (room: Watcher | typeof server) => ({
    data: room.data,
    players: [...room.players.values()].map(({ id, name, away, data }) => ({ id, name, away, data })),
    objects: Object.fromEntries([...room.objects.values()].map(({ id, heldBy, data }) => [id, { heldBy, data }])),
  });
  expect(watcher.status).toBe('connected');
  expect(facts(watcher)).toEqual(facts(server));
  for (const { id, position } of server.objects.values()) expectNear(watcher.objects.get(id)?.position, position);
  for (const { id, head } of server.players.values()) expectNear(watcher.players.get(id)?.head.position, head.position);
}
