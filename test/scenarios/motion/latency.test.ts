import { box, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { Actor, at, distance, plus, start } from '../support.ts';
import { arrive, noting, yard } from './yard.ts';

const LATENCIES = [0, 75, 150];

async function play(world, rules, latencyMs) {
  const sim = await start(world, { rules });
  const ann = await arrive(sim, { latencyMs });
  return { sim, ann, object: (id) => sim.server.objects.get(id) };
}

describe.each(LATENCIES)('at %i ms each way', (latencyMs) => {
  const goal = { goal: { kind: 'goal', position: [0, 1.5, 1] }, wall: { kind: 'wall', position: [0, 2, 1.6] } };
  const kinds = {
    goal: { shape: box(2, 3, 0.3), zone: { players: false } },
    heavy: { shape: sphere(0.1), body: { mass: 0.4, gravityScale: 0 }, grab: { mode: 'physics' } },
    dart: { shape: box(0.01, 0.01, 0.2), body: { mass: 0.05, gravityScale: 0 }, embed: { tip: [0, 0, 0.1] } },
  };
  const note = (word) => (room) => room.setData({ heard: [...room.data.heard, word] });
  const rules = noting({ onEnter: note('goal'), onExit() {}, onHit: note('save'), onImpact: note('wall') });

  test.each([
    ['ball', 0, ['save']],
    ['ball', 0.8, ['goal', 'wall']],
    ['dart', 0, ['save']],
    ['dart', 0.8, ['goal', 'wall']],
  ])('a %s that is %f m beside a goalkeeper makes %j', async (kind, x, heard) => {
    const { sim } = await play(yard(goal, { kinds, playerBody: {} }), rules, latencyMs);
    const shot = sim.server.spawn(kind, { position: [x, 1.2, -8], linear: [0, 0, 12] });
    await sim.run(1400);
    expect(sim.server.data.heard.slice(0, 2)).toEqual(heard);
    expect(shot.attachedTo).toBe(kind === 'dart' && x > 0 ? 'wall' : null);
  });

  test.each(['ball', 'heavy'])('a %s that is caught in front of the goal does not score', async (kind) => {
    const { sim, ann } = await play(yard(goal, { kinds }), rules, latencyMs);
    const hand = ann.where('right');
    const { id } = sim.server.spawn(kind, { position: plus(hand, [0, 0, -8]), linear: [0, 0, 8] });
    let answer = null;
    await sim.run(2000, () => {
      if (distance(ann.room.objects.get(id)?.position ?? [9, 9, 9], hand) < 0.17) answer ??= ann.right.grab(id);
    });
    expect((await answer).ok).toBe(true);
    expect(sim.server.data.heard).toEqual([]);
  });

  describe('a shot', () => {
    async function range(objects = {}) {
      const hits = [];
      const fire = (room, { player }) => {
        const hit = room.castShot(player, player.head.position, [0, 0, -1]);
        hits.push((hit?.player ?? hit?.object)?.id ?? null);
      };
      const shutter = {
        shape: box(1, 1, 0.1),
        use: { state: 'open', actions: { open: { next: 'shut' }, shut: { next: 'open' } } },
      };
      shutter.use.shapes = { open: box(0.01, 0.01, 0.01) };
      const more = {
        kinds: { shutter },
        playerBody: {},
        spawns: [
          [0, 0, 0],
          [0, 0, -6],
        ],
        messages: { toServer: { fire: {} } },
      };
      const game = await play(yard(objects, more), { messages: { fire } }, latencyMs);
      const bob = await arrive(game.sim, { latencyMs: 10 });
      await game.sim.run(1000);
      /** Fires just before the shooter can hear of a change, and again once they have seen it. */
      async function around(change) {
        game.ann.room.send('fire', {});
        change();
        await game.sim.run(1000);
        game.ann.room.send('fire', {});
        await game.sim.run(500);
        return hits;
      }
      return { ...game, bob, around };
    }
    const cover = { wall: { kind: 'wall', position: [0, 2, -3] } };

    test('does not hit a player who has respawned meanwhile', async () => {
      const { bob, around } = await range();
      expect(await around(() => bob.onServer.teleport([9, 0, 9]))).toEqual([null, null]);
    });

    test('passes cover that the shooter could not yet see', async () => {
      const spawned = await range();
      expect(await spawned.around(() => spawned.sim.server.spawn('wall', { position: [0, 2, -3] }))).toEqual([
        '@2',
        '#1',
      ]);
      const moved = await range({ wall: { kind: 'wall', position: [9, 2, -3] } });
      expect(await moved.around(() => moved.object('wall').move({ position: [0, 2, -3] }))).toEqual(['@2', 'wall']);
      const shut = await range({ shutter: { kind: 'shutter', position: [0.2, 1.6, -3] } });
      expect(await shut.around(() => shut.object('shutter').setState('shut'))).toEqual(['@2', 'shutter']);
    });

    test('is stopped by cover that the shooter still saw, and does nothing to it', async () => {
      const { object, around } = await range(cover);
      expect(await around(() => object('wall').destroy())).toEqual([null, '@2']);
    });
  });

  test.each(['drone', 'fruit'])('a chop hits a moving %s where it is drawn, and only there', async (kind) => {
    const kinds = {
      drone: { shape: box(0.2, 0.2, 0.2), solid: false },
      fruit: { shape: box(0.2, 0.2, 0.2), body: { mass: 0.2, gravityScale: 0 } },
      sword: { shape: box(0.02, 0.04, 1), grab: { points: { hilt: { position: [0, 0, 0.45] } } } },
    };
    for (const [chopAt, expected] of [
      [-0.15, 1],
      [0.3, 0],
    ]) {
      let [target, impacts] = [null, 0];
      const onTick = (_room, { deltaMs }) =>
        kind === 'drone' && target?.steer({ position: plus(target.position, [deltaMs * 0.003, 0, 0]) });
      const world = yard({ sword: { kind: 'sword', position: [0, 1.6, -0.75] } }, { kinds });
      const { sim, ann } = await play(world, { onTick, onImpact: () => void impacts++ }, latencyMs);
      const blade = (pitch) =>
        ann.pose({ right: at([0, 1.6, -0.3], [Math.sin(pitch / 2), 0, 0, Math.cos(pitch / 2)]) });
      blade(0);
      await sim.settle(ann.right.grab('sword'));
      await ann.during(300, (share) => blade(0.8 * share));
      target = sim.server.spawn(kind, { position: [-6, 1.6, -1], linear: [3, 0, 0] });
      let pitch = 0.8;
      await sim.run(3000, () => {
        if (ann.room.objects.get(target.id)?.position[0] > chopAt && pitch > -0.8) pitch -= 0.15;
        blade(pitch);
      });
      expect(impacts).toBe(expected);
    }
  });
});

test.each([
  [50, true],
  [400, false],
])('a grab that comes %i ms later than the round trip explains is taken: %s', async (stallMs, ok) => {
  const { sim, ann } = await play(yard(), {}, 20);
  const hand = ann.where('right');
  const { id } = sim.server.spawn('ball', { position: plus(hand, [0, 0, -8]), linear: [0, 0, 8] });
  let answer = null;
  await sim.run(2000, () => {
    if (answer || distance(ann.room.objects.get(id)?.position ?? [9, 9, 9], hand) > 0.17) return;
    ann.link.stall(stallMs, 'up');
    answer = ann.right.grab(id);
  });
  expect((await answer).ok).toBe(ok);
});

test('a newcomer on a slow link can grab a moving thing at once', async () => {
  const sim = await start(yard());
  const { id } = sim.server.spawn('ball', { position: [0, 1.2, 2], linear: [0, 0, -3] });
  const ann = new Actor(sim, await sim.join({ latencyMs: 150 }));
  await sim.run(12);
  ann.pose({ right: at(ann.room.objects.get(id).position) });
  expect((await sim.settle(ann.right.grab(id))).ok).toBe(true);
});

test('a goalkeeper who is alone is where they have stepped to', async () => {
  const { sim, ann } = await play(yard({}, { playerBody: {} }), {}, 0);
  sim.server.spawn('ball', { position: [0, 1.2, -8], linear: [0, 0, 4] });
  await sim.run(200);
  await ann.walk([0.3, 0, 0], 150);
  await sim.run(80);
  expect(ann.onServer.head.position[0]).toBeCloseTo(0.3, 2);
});
