import { box, defineWorld } from 'handhold';

const pebbles = Array.from({ length: 300 }, (_, i) => [
  `pebble${i}`,
  { kind: 'pebble', position: [3 + (i % 20) * 0.2, 0.05, Math.floor(i / 20) * 0.2] },
]);

export const world = defineWorld({
  kinds: {
    floor: { shape: box(40, 0.2, 40) },
    table: { shape: box(2, 1, 0.6) },
    cup: { shape: box(0.1, 0.1, 0.1), body: { mass: 0.2 }, grab: {} },
    // With no body it stays where it is left, so its place shows which pose was stored.
    lamp: { shape: box(0.1, 0.1, 0.1), solid: false, grab: {} },
    pebble: { shape: box(0.1, 0.1, 0.1), body: { mass: 0.1 }, grab: {} },
    token: { shape: box(0.01, 0.01, 0.01), solid: false },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.5, -0.6] },
    cup: { kind: 'cup', position: [0, 1.05, -0.5] },
    lamp: { kind: 'lamp', position: [0, 1.5, -0.4] },
    ...Object.fromEntries(pebbles),
  },
  limits: { maxPlayers: 3, awayTimeoutMs: 2000 },
  data: { score: 0, rang: 0, drops: 0, leaves: 0 },
  messages: { toServer: { score: {}, ring: { delayMs: 'number' } } },
});

/** A second world, for the rooms whose names begin with `hole-`. */
export const hole = defineWorld({
  kinds: {
    floor: world.definition.kinds.floor,
    cup: world.definition.kinds.cup,
    token: world.definition.kinds.token,
    pen: { ...world.definition.kinds.lamp, pen: { tip: [0, 0, -0.05] } },
  },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] } },
  limits: { maxPlayers: 4 },
});
