import { box, defineRules, defineWorld, mesh } from '../../../shared/index.ts';
import {
  CRATE_SIZE,
  crateStart,
  FLOOR_SIZE,
  OBJECTS,
  PLAYERS,
  pouredCrates,
  scatteredCrates,
  spawnPoint,
} from './layout.ts';

/** Ground in place of the floor: level where the crates stand, and bumpy beyond. It has at most this many triangles. */
function terrain(triangles: number) {
  const cells = Math.floor(Math.sqrt(triangles / 2));
  const [vertices, indices] = [[], []];
  for (let z = 0; z <= cells; z++) {
    for (let x = 0; x <= cells; x++) {
      const [east, south] = [(x / cells - 0.5) * FLOOR_SIZE, (z / cells - 0.5) * FLOOR_SIZE];
      const bump = Math.hypot(east, south) < FLOOR_SIZE / 6 ? 0 : 0.02 * Math.sin(x) * Math.sin(z);
      vertices.push(east, 0.1 + bump, south);
      const [here, below] = [z * (cells + 1) + x, (z + 1) * (cells + 1) + x];
      if (x < cells && z < cells) indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  return mesh(vertices, indices);
}

/** Handhold's side of the benchmark. Every limit but the number of seats has its default. */
export function benchGame({ players = PLAYERS, objects = OBJECTS, triangles = 0 } = {}) {
  const ids = Array.from({ length: objects }, (_, i) => `crate${i}`);
  const world = defineWorld({
    kinds: {
      floor: { shape: triangles > 0 ? terrain(triangles) : box(FLOOR_SIZE, 0.2, FLOOR_SIZE) },
      crate: { shape: box(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE), body: { mass: 1 }, grab: {} },
    },
    objects: {
      floor: { kind: 'floor', position: [0, -0.1, 0] },
      ...Object.fromEntries(ids.map((id, i) => [id, { kind: 'crate', position: crateStart(i, objects) }])),
    },
    spawns: Array.from({ length: players }, (_, i) => spawnPoint(i, players)),
    limits: { maxPlayers: players },
    data: { juggled: 0 },
    messages: { toServer: { scatter: {}, pour: { metres: 'number' }, juggle: { count: 'number' } } },
  });

  const rules = defineRules(world, {
    messages: {
      scatter(room) {
        for (const [i, pose] of scatteredCrates(objects).entries()) room.objects.get(ids[i]).move(pose);
      },
      pour(room, { player, payload }) {
        const [x, , z] = player.head.position;
        for (const [i, pose] of pouredCrates(objects, [x, 0, z - payload.metres]).entries())
          room.objects.get(ids[i]).move(pose);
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
