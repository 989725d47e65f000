import { box, defineRules, defineWorld } from '../../../shared/index.ts';
import { CRATE_SIZE, crateStart, FLOOR_SIZE, OBJECTS, PLAYERS, scatteredCrates, spawnPoint } from './layout.ts';

/** Handhold's side of the benchmark. Every limit but the number of seats has its default. */
export function benchGame({ players = PLAYERS, objects = OBJECTS } = {}) {
  const ids = Array.from({ length: objects }, (_, i) => `crate${i}`);
  const world = defineWorld({
    kinds: {
      floor: { shape: box(FLOOR_SIZE, 0.2, FLOOR_SIZE) },
      crate: { shape: box(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE), body: { mass: 1 }, grab: {} },
    },
    objects: {
      floor: { kind: 'floor', position: [0, -0.1, 0] },
      ...Object.fromEntries(ids.map((id, i) => [id, { kind: 'crate', position: crateStart(i, objects) }])),
    },
    spawns: Array.from({ length: players }, (_, i) => spawnPoint(i, players)),
    limits: { maxPlayers: players },
    data: { juggled: 0 },
    messages: { toServer: { scatter: {}, juggle: { count: 'number' } } },
  });

  const rules = defineRules(world, {
    messages: {
      scatter(room) {
        for (const [i, pose] of scatteredCrates(objects).entries()) room.objects.get(ids[i]).move(pose);
      },
      juggle: (room, { payload }) => room.setData({ juggled: payload.count }),
    },
    // Keeps some crates in the air, by sending each back up just before it lands.
    onTick(room) {
      for (let i = 0; i < room.data.juggled; i++) {
        const crate = room.objects.get(ids[i]);
        if (crate.position[1] > 0.6 || crate.velocity.linear[1] > 1) continue;
        const spin = Math.hypot(...crate.velocity.linear) < 0.1 ? [1, 2, 3] : undefined;
        crate.push({ linear: [0, 4 + 2 * room.random() - crate.velocity.linear[1], 0], angular: spin });
      }
    },
  });
  return { world, rules, ids };
}
