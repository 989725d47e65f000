import { box, defineWorld, sphere } from 'handhold';
import { at, enter, FLOOR, FLOOR_KIND, start, yaw } from '../support.ts';

/** A point at eye height, so many degrees to the right of straight ahead from the origin. */
export function bearing(degrees, metres = 10, height = 1.6) {
  const radians = (degrees * Math.PI) / 180;
  return [metres * Math.sin(radians), height, -metres * Math.cos(radians)];
}

export const drone = (position, more = {}) => ({ kind: 'drone', position, ...more });
export const TRIO = { left: drone(bearing(-25)), middle: drone(bearing(0)), right: drone(bearing(20)) };
/** A metre-wide screen half way to whatever is at that bearing. */
export const screen = (degrees) => ({ kind: 'screen', position: bearing(degrees, 5) });
export const PARKED = [0, 1.6, 25];

/** Players all spawn at the origin, and are not targets unless `lock` says so. */
export function field(objects, lock = {}, more = {}) {
  return defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      screen: { shape: box(1, 3, 0.1) },
      drone: { shape: sphere(0.3), target: {}, tags: ['hostile'], solid: false },
      boss: { shape: sphere(0.3), target: { priority: 1 }, solid: false },
      tower: { shape: box(1, 8, 1), target: { point: [0, 3.5, 0] } },
      prize: { shape: sphere(0.05), target: {}, grab: {}, solid: false },
      bell: { shape: sphere(0.05), target: {}, use: { state: 'still', actions: { still: { next: 'rung' } } } },
    },
    objects: { floor: FLOOR, ...objects },
    lock: { players: false, ...lock },
    ...more,
  });
}

/** A room with one player who has been in it long enough to know the pool. */
export async function stand(world, { rules, ...join } = {}) {
  const sim = await start(world, { rules });
  const ann = await enter(sim, join);
  await sim.run(400);
  return { sim, ann, move: (id, position) => sim.server.objects.get(id).move({ position }) };
}

export const face = (actor, degrees) => actor.pose({ head: at(actor.where('head'), yaw((-degrees * Math.PI) / 180)) });
export const pool = (actor) => [...actor.room.lockPool].sort();
export const locked = (target) => ({ ok: true, target });

/** Fills with every lock event that this client hears. */
export function lockLog(actor) {
  const events = [];
  for (const name of ['locked', 'targetSwitched', 'unlocked'])
    actor.room.on(name, (event) => events.push({ name, ...event }));
  return events;
}

/** Runs, and returns each different value that `read` gave on the frames. */
export async function shown(sim, durationMs, read) {
  const values = [read()];
  await sim.run(durationMs, () => read() !== values.at(-1) && values.push(read()));
  return values;
}
