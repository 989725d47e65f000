import { box, type defineRules, defineWorld, sphere, type WorldDefinition } from 'handhold';
import { describe, expect, test } from 'vitest';
import { BitReader, BitWriter } from '../../../shared/wire/bits.ts';
import { wireTime } from '../../../shared/wire/downstream.ts';
import { upstream } from '../../../shared/wire/upstream.ts';
import { at, copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const SPEED = 2.5;
const base = {
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(2, 3, 0.02) },
    duck: { shape: sphere(0.08), solid: false },
    gun: { shape: box(0.1, 0.1, 0.4), grab: {}, interact: true },
    shield: { shape: box(0.2, 0.2, 0.02), grab: {} },
  },
  objects: {
    floor: FLOOR,
    wall: { kind: 'wall', position: [20, 1.5, -5] },
    duck: { kind: 'duck', position: [0, 4, -10] },
    gun: { kind: 'gun', position: [0.3, 1.2, -0.3] },
    shield: { kind: 'shield', position: [0, 1, -9.5] },
  },
  spawns: [
    [0, 0, 0],
    [0, 0, -10],
  ],
  messages: { toServer: { fire: { direction: 'vec3' }, big: { text: 'string' } } },
} as const satisfies WorldDefinition;
const world = defineWorld({ ...base, playerBody: {} });

async function range(link = { latencyMs: 75, jitterMs: 20 }, definition: typeof world = world) {
  const results: ReturnType<Parameters<NonNullable<typeof rules.onTick>>[0]['castShot']>[] = [];
  const game = { ducks: false };
  const rules: ReturnType<typeof defineRules<typeof world>> = {
    messages: {
      fire: (room, { player, payload }) => results.push(room.castShot(player, player.head.position, payload.direction)),
    },
    onInteract(room, { player }) {
      const [x, y, z, w] = player.head.rotation;
      const forward = [-2 * (x * z + w * y), 2 * (w * x - y * z), 2 * (x * x + y * y) - 1];
      results.push(room.castShot(player.id, player.head.position, forward));
    },
    onTick(room) {
      if (!game.ducks) return;
      room.objects.get('duck')?.steer({ position: [zigzag(room.nowMs), 4, -10] });
      room.stayAwake(100);
    },
  };
  const sim = await start(definition, { rules });
  const shooter = await enter(sim, link);
  const target = await enter(sim, link);
  const drawn = () => shooter.room.players.get(target.id)?.head.position ?? [];
  const fireAt = (point: ArrayLike<number>) =>
    shooter.room.send('fire', { direction: plus(point, shooter.where('head'), -1) });
  /** The target strafes, and `fire` is called about ten times a second, from the second second on. */
  async function strafe(durationMs: number, fire: () => void) {
    const startMs = sim.nowMs;
    let frame = 0;
    await sim.run(durationMs + 1000, (nowMs) => {
      target.shift([zigzag(nowMs - startMs) - target.where('head')[0], 0, 0]);
      if (nowMs - startMs > 1000 && frame++ % 10 === 0) fire();
    });
    await sim.run(1000);
  }
  return { sim, shooter, target, results, game, drawn, fireAt, strafe };
}

/** To and fro over 4 m, from the middle. */
function zigzag(timeMs: number) {
  return Math.abs((((SPEED * timeMs) / 1000 + 6) % 8) - 4) - 2;
}

const share = <T>(all: T[], test: (each: T) => unknown) => all.filter(test).length / all.length;

describe('a shot', () => {
  test.each([
    [0, 0],
    [75, 20],
    [75, 40],
    [200, 30],
  ])('hits the strafing head that it was aimed at, %i ms each way with %i of jitter', async (latencyMs, jitterMs) => {
    const { results, target, drawn, fireAt, strafe } = await range({ latencyMs, jitterMs });
    const aims: number[][] = [];
    await strafe(12_000, () => {
      aims.push(copy(drawn()));
      fireAt(drawn());
    });
    expect(results.length).toBeGreaterThan(100);
    if (process.env.FIGURES)
      console.log(
        latencyMs,
        jitterMs,
        results.length,
        share(results, (hit) => hit?.part === 'head'),
        Math.max(...results.map((hit, i) => (hit ? distance(plus(hit.position, hit.normal, -0.12), aims[i]) : 9))),
      );
    expect(share(results, (hit) => hit?.part === 'head' && hit.player.id === target.id)).toBeGreaterThanOrEqual(0.97);
  });

  test('misses where the target really is but is not yet drawn', async () => {
    const { results, target, fireAt, strafe } = await range();
    await strafe(4000, () => Math.abs(target.where('head')[0]) < 1 && fireAt(target.onServer.head.position));
    expect(results.length).toBeGreaterThan(10);
    expect(share(results, (hit) => hit?.player)).toBe(0);
  });

  test('from a request is rewound too, and passes the gun in the hand', async () => {
    const { results, shooter, drawn, strafe } = await range();
    await shooter.take('gun');
    shooter.pose({ right: at([0, 1.6, -0.4]) });
    await strafe(4000, () => {
      const half = Math.atan2(-drawn()[0], -drawn()[2]) / 2;
      shooter.pose({ head: at([0, 1.6, 0], [0, Math.sin(half), 0, Math.cos(half)]) });
      void shooter.right.interact();
    });
    expect(results.length).toBeGreaterThan(30);
    expect(share(results, (hit) => hit?.part === 'head')).toBe(1);
  });

  test.each([true, false])('hits a moving object where it was drawn, with playerBody %s', async (bodies) => {
    const { sim, results, shooter, game, fireAt, strafe } = await range(
      undefined,
      bodies ? world : (defineWorld(base) as never),
    );
    game.ducks = true;
    // Without bodies, the room starts to time links at its first shot.
    fireAt([0, 9, 0]);
    await sim.run(500);
    await strafe(4000, () => fireAt(shooter.room.objects.get('duck')?.position ?? []));
    expect(share(results.slice(1), (hit) => hit?.object?.id === 'duck' && hit.player === null)).toBe(1);
  });

  test("is stopped by a shield in the target's hand, where that was drawn", async () => {
    const { results, shooter, target, fireAt, strafe } = await range();
    await target.take('shield');
    await strafe(4000, () => fireAt(shooter.room.objects.get('shield')?.position ?? []));
    expect(share(results, (hit) => hit?.object?.id === 'shield')).toBe(1);
  });

  test('gives the same answer on the client, with the part', async () => {
    const { sim, shooter, target } = await range();
    for (const [height, part, radius] of [
      [1.6, 'head', 0.12],
      [1.1, 'torso', 0.18],
    ] as const) {
      const ray = [
        [0, height, -9.6],
        [0, 0, -1],
      ] as const;
      for (const hit of [shooter.room.castShot(...ray), sim.server.castShot(shooter.id, ...ray)]) {
        expect([hit?.player?.id, hit?.part, hit?.object]).toEqual([target.id, part, null]);
        expectNear(hit?.position, [0, height, radius - 10]);
        expectNear(hit?.normal, [0, 0, 1]);
        expect(hit?.distance).toBeCloseTo(0.4 - radius);
      }
    }
    const ray = [
      [0, 1.6, 0],
      [0, 0, -1],
    ] as const;
    expect(shooter.room.castShot(...ray, { ignore: [target.id] })).toBeNull();
    expect(sim.server.castShot(shooter.id, ...ray, { maxDistance: 9 })).toBeNull();
    expect(sim.server.castShot(shooter.id, [0, 0.5, 0], [0, 0, -1])).toBeNull();
  });

  test('is stopped by a wall, even one that the head pokes through', async () => {
    const { sim, shooter, target } = await range();
    target.onServer.teleport([20, 0, -5.07]);
    await sim.run(1000);
    const ray = [
      [20, 1.6, 0],
      [0, 0, -1],
    ] as const;
    expect(sim.server.castShot(shooter.id, ...ray)?.object?.id).toBe('wall');
    expect(shooter.room.castShot(...ray)?.object?.id).toBe('wall');
    expect(sim.server.castShot(shooter.id, [20, 1.6, -9], [0, 0, 1])?.part).toBe('head');
  });

  test('hits an NPC, and not a player who is away', async () => {
    const { sim, shooter, target } = await range();
    const npc = sim.server.addNpc('guard', { place: [0, 0, -15] });
    target.link.cut(5000);
    await sim.run(1000);
    expect(sim.server.castShot(shooter.id, [0, 1.6, 0], [0, 0, -1])?.player?.id).toBe(npc.id);
    expect(sim.server.castShot(npc, [0, 1.6, -15], [0, 0, 1])?.player?.id).toBe(shooter.id);
  });

  test('is still rewound after the room has slept, which the probes do not prevent', async () => {
    const { sim, results, drawn, fireAt, strafe } = await range();
    await sim.run(3000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    await strafe(1000, () => fireAt(drawn()));
    expect(share(results, (hit) => hit?.part === 'head')).toBe(1);
  });

  test('names what is wrong with its arguments, and with the body', async () => {
    const { sim, shooter } = await range();
    expect(() => sim.server.castShot(undefined as never, [0, 0, 0], [0, 0, 1])).toThrow(/castShot player/);
    expect(() => sim.server.castShot(shooter.id, [0, 0, 0], [0, 0, 0])).toThrow(/castShot direction/);
    expect(() => shooter.room.castShot([0, 0, 0], [0, 0, 1], { maxDistance: -1 })).toThrow(/maxDistance/);
    expect(() => defineWorld({ ...base, playerBody: { torso: { radius: 0.5 } } })).toThrow(/playerBody.torso.height/);
  });

  test('leaves room for the largest message', async () => {
    const { sim, shooter } = await range();
    shooter.room.send('big', { text: 'x'.repeat(16_384 - 512 - 11) });
    await sim.run(500);
    expect(shooter.room.status).toBe('connected');
  });
});

describe('a client that lies about its time', () => {
  test.each([500, 20_000])('by %i ms is rewound by its round trip and 133 ms at most', async (lieMs) => {
    const { sim, results, shooter, target, fireAt } = await range({ latencyMs: 75, jitterMs: 0 });
    shooter.link.tap = (direction, bytes) => {
      const reader = new BitReader(bytes);
      const message = direction === 'up' && reader.readFlag() ? upstream.read(reader) : null;
      if (message?.type !== 'message' || !message.sighting) return undefined;
      const seenMs = wireTime(message.sighting.seenMs - lieMs);
      const writer = new BitWriter();
      writer.writeFlag(true);
      upstream.write(writer, { ...message, sighting: { seenMs, players: [{ number: 2, seenMs }] } });
      const forged = new BitWriter();
      forged.append(writer);
      while (reader.remaining > 0) forged.write(reader.read(1), 1);
      return forged.toBytes().slice(0, bytes.length);
    };
    await target.walk([5, 0, 0], 2000);
    // One shot for each age of the target's place, as the room will have it on arrival.
    const ages: number[] = [];
    let frame = 0;
    await target.walk([10, 0, 0], 4000, () => {
      if (frame++ % 4 > 0 || frame > 300) return;
      ages.push(ages.length * 8);
      fireAt(plus(target.onServer.head.position, [SPEED / 1000, 0, 0], 75 - (ages.at(-1) as number)));
    });
    await sim.run(500);
    const hitAges = ages.filter((_, i) => results[i]?.part === 'head');
    const middleMs = (Math.min(...hitAges) + Math.max(...hitAges)) / 2;
    if (process.env.FIGURES) console.log(middleMs, hitAges);
    expect(middleMs).toBeGreaterThan(150 + 100);
    expect(middleMs).toBeLessThanOrEqual(150 + 133);
  });
});
