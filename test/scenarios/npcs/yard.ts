import { box, defineWorld } from 'handhold';
import { expect } from 'vitest';
import { FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const SIDEWAYS = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [Math.cos((i * Math.PI) / 4), 0, Math.sin((i * Math.PI) / 4)]);

export const feetOf = ({ head }) => plus(head.position, [0, -1.6, 0]);
export const flatGap = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

/** A floor, and one object of each kind given, which is `{ position, rotation?, ...kind }`. */
export function yard(things = {}, more = {}) {
  const entries = Object.entries<never>(things) as [string, { position: number[]; rotation?: number[] }][];
  return defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      ...Object.fromEntries(entries.map(([id, { position, rotation, ...kind }]) => [id, kind])),
    },
    objects: {
      floor: FLOOR,
      ...Object.fromEntries(entries.map(([id, { position, rotation }]) => [id, { kind: id, position, rotation }])),
    },
    spawns: [[8, 0, 8]],
    ...more,
  } as never);
}

/** A wall across the whole floor at Z = 0, with a gap in the middle. */
export function wallWithGap(width: number, thickness = 0.2) {
  const side = (sign: number) => ({ shape: box(30, 3, thickness), position: [sign * (15 + width / 2), 1.5, 0] });
  return { west: side(-1), east: side(1) };
}

/** What is wrong with where an NPC of the usual height stands, if anything. */
export function misplacement(room, { head }): string | null {
  const cast = (from, way, maxDistance) => room.castRay(from, way, { solid: true, maxDistance });
  const eyes = head.position;
  // It may be over a crack, and it ducks a little.
  const depthAt = (way) => cast(plus(eyes, way, 0.12), [0, -1, 0], 2)?.distance ?? Infinity;
  const depth = depthAt([0, 0, 0]);
  if (depth < 1.39 || (depth > 1.601 && !SIDEWAYS.some((way) => depthAt(way) <= 1.601)))
    return `at ${eyes}, the ground is ${depth} m under its eyes`;
  for (const drop of [0.1, 0.5, 0.8])
    if (SIDEWAYS.slice(0, 4).some((way) => cast(plus(plus(eyes, [0, -drop, 0]), way, -0.08), way, 0.16)))
      return `at ${eyes}, it is in a solid`;
  return null;
}

export async function open(world, rules = {}, options = {}) {
  const arrivals = [];
  const onArrive = (room, event) => {
    arrivals.push({ name: event.npc.name, reached: event.reached, atMs: room.nowMs, feet: feetOf(event.npc) });
    (rules as { onArrive?(room, event): void }).onArrive?.(room, event);
  };
  const sim = await start(world, { frameHz: 30, ...options, rules: { ...rules, onArrive } });
  /** Runs until there have been this many more arrivals, and gives the last. */
  async function arrival(count = 1, each?: () => void, mostMs = 60_000) {
    const wanted = arrivals.length + count;
    for (const untilMs = sim.nowMs + mostMs; arrivals.length < wanted && sim.nowMs < untilMs; )
      await sim.run(100, each);
    expect(arrivals.length, 'arrivals').toBe(wanted);
    return arrivals.at(-1);
  }
  /** Walks a new NPC, and checks where it stands on every tick. */
  async function walk(from, to, options?) {
    const npc = sim.server.addNpc(`walker ${arrivals.length}`, { place: from });
    const trail = [];
    npc.walkTo(to, options);
    const { reached, feet } = await arrival(1, () => {
      trail.push(feetOf(npc));
      expect(misplacement(sim.server, npc)).toBe(null);
    });
    npc.kick();
    return { reached, feet, trail };
  }
  return {
    sim,
    arrivals,
    arrival,
    walk,
    bot: () => sim.server.npcs.get('bot') ?? sim.server.addNpc('bot', { place: [0, 0, 3] }),
  };
}
