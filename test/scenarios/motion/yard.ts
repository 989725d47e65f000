import { box, cylinder, defineWorld, sphere } from 'handhold';
import { grid, soup } from '../physics/floors.ts';
import { Actor, start } from '../support.ts';

const slider = (axis, length) => ({ type: 'slider', axis, range: [0, length] });

export const KINDS = {
  ground: { shape: soup(grid([-60, -60, 60, 60], 4)) },
  lift: { shape: box(3, 0.1, 3), handle: slider([0, 1, 0], 30), carries: true },
  cart: { shape: box(3, 0.1, 3), handle: slider([1, 0, 0], 55), carries: true },
  carousel: { shape: cylinder(2.5, 0.1), handle: { type: 'wheel', axis: [0, 1, 0] }, carries: true },
  raft: { shape: box(3, 0.1, 3), carries: true },
  lever: { shape: box(0.1, 0.1, 0.1), handle: slider([0, 1, 0], 1) },
  crate: { shape: box(0.3, 0.3, 0.3), body: { mass: 2 }, grab: {} },
  key: { shape: box(0.05, 0.05, 0.05), body: { mass: 0.1 }, grab: {} },
  ball: { shape: sphere(0.1), body: { mass: 0.4, gravityScale: 0 }, grab: {} },
  shield: { shape: box(0.6, 0.6, 0.05), grab: {}, solid: true },
  wall: { shape: box(4, 4, 0.2) },
  gate: { shape: box(0.3, 6, 8), zone: {} },
  mat: { shape: box(0.5, 0.3, 0.5), zone: {} },
} as const;

/** A mesh floor with a holster, and whatever a test adds. */
export const yard = (objects = {}, { kinds = {}, ...more } = {}) =>
  defineWorld({
    kinds: { ...KINDS, ...kinds },
    objects: { ground: { kind: 'ground', position: [0, 0, 0] }, ...objects },
    holsters: { belt: { position: [0.25, -0.6, 0] } },
    data: { heard: [] },
    ...more,
  });

/** Rules that note each crossing in the room's data, so that the list is stored together with it. */
export function noting(more = {}) {
  const note =
    (way) =>
    (room, { zone, player, object }) =>
      room.setData({ heard: [...room.data.heard, `${(player ?? object).id} ${way} ${zone.id}`] });
  return { onEnter: note('in'), onExit: note('out'), ...more };
}

/** Joins with the rig wherever the room puts it, as a page that has just loaded does. */
export async function arrive(sim, options = {}) {
  const actor = new Actor(sim, await sim.join({ latencyMs: 75, ...options }));
  await sim.run(400);
  return actor;
}

export async function open(world, rules = noting()) {
  const sim = await start(world, { rules, frameHz: 45 });
  return { sim, ann: await arrive(sim), object: (id) => sim.server.objects.get(id) };
}
