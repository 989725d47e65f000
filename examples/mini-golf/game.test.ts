import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { World } from 'handhold';
import type { Room } from 'handhold/client';
import { simulateRooms } from 'handhold/testing';
import { clubhouseRules, holeRules } from './rules.ts';
import { clubhouse, type Hole, holeOf, holes, TEE, turned } from './world.ts';

const LINK = { latencyMs: 75, jitterMs: 5 };
const open = (hole: Hole) => ({ world: hole.world, rules: holeRules(hole) });

/** A player's page. It follows transfers, and keeps what it is told. */
interface Page {
  room: Room<Hole['world']>;
  at: string;
  heard: string[];
}

async function openCourse() {
  const sim = await simulateRooms(
    {
      clubhouse: { world: clubhouse, rules: clubhouseRules },
      'hole-1-1': open(holes[0]),
      'hole-2-1': open(holes[1]),
      'hole-3-1': open(holes[2]),
      'hole-1-2': open(holes[0]),
    },
    { frameHz: 30 },
  );

  function follow(page: Page, room: unknown, at: string): Page {
    Object.assign(page, { room, at });
    page.room.on('message', ({ payload }) => page.heard.push(payload.text));
    page.room.on('rejected', ({ reason, message }) => page.heard.push(message ?? reason));
    page.room.on('transferred', async ({ name, join }) =>
      follow(page, await join<World>(holeOf(name)?.world ?? clubhouse), name),
    );
    return page;
  }
  const arrive = async (name: string) =>
    follow({ heard: [] } as unknown as Page, await sim.rooms.clubhouse.join({ name, ...LINK }), 'clubhouse');

  async function until(done: () => unknown, limitMs = 20_000) {
    for (const end = sim.nowMs + limitMs; !done(); await sim.run(100)) assert.ok(sim.nowMs < end, `Never: ${done}`);
  }

  async function start(first: Page, ...others: Page[]) {
    for (const { room } of [first, ...others])
      sim.rooms.clubhouse.server.players.get(room.me.id)?.teleport([0, -0.14, -1]);
    await sim.run(300);
    const rotation = turned(0);
    first.room.setPose({
      head: { position: [0, 1.46, -1], rotation },
      right: { position: [-0.4, 0.75, -1.6], rotation },
    });
    await sim.run(200);
    await sim.settle(first.room.hands.right.interact('start' as never));
    await until(() => [first, ...others].every(({ at }) => at !== 'clubhouse'));
    await sim.run(500);
  }

  /** Swings a putter through the ball as it is drawn, as a player in a headset does. */
  async function putt({ room }: Page, [toX, , toZ]: readonly number[], speed: number) {
    const [x, y, z] = room.objects.get('ball')?.position ?? [0, 0, 0];
    const angle = Math.atan2(z - (toZ ?? 0), (toX ?? 0) - x);
    const [sin, cos] = [Math.sin(angle / 2), Math.cos(angle / 2)];
    // The shaft hangs straight down, with the face towards the target.
    const [tilt, level] = [Math.sin(-Math.PI / 8), Math.cos(-Math.PI / 8)];
    const rotation = [cos * tilt, sin * level, -sin * tilt, cos * level];
    const head = { position: [...room.me.head.position], rotation: turned(0) };
    const hold = (along: number, lift = 0) =>
      room.setPose({
        head,
        right: { position: [x + along * Math.cos(angle), y + 0.85 + lift, z - along * Math.sin(angle)], rotation },
      });
    if (!room.hands.right.held) {
      const putter = [...room.objects.values()].find(({ claimedBy }) => claimedBy === room.me.id);
      room.setPose({ head, right: { position: putter?.position ?? [], rotation } });
      await sim.run(200);
      assert.deepEqual(await sim.settle(room.hands.right.grab(putter?.id)), { ok: true, target: putter?.id });
    }
    for (const lift of [0.3, 0]) {
      hold(-0.15, lift);
      await sim.run(200);
    }
    const began = sim.nowMs;
    await sim.run(250 / speed, () => hold(-0.15 + (speed * (sim.nowMs - began)) / 1000));
    hold(0.1, 0.3);
    await sim.run(400);
  }

  /** Plays the stroke of whoever is up, at the cup. */
  async function stroke(party: Page[]) {
    const page = party.find(({ room }) => room.data.turn === room.me.id && room.data.phase === 'aiming');
    const hole = page && holeOf(page.at);
    if (!page || !hole) return sim.run(300);
    await sim.run(400);
    const [x, , z] = page.room.me.data.lie;
    const target = hole === holes[0] && z > -2.5 ? [0.3, 0, -3.6] : hole.cup;
    await putt(page, target, 0.35 + Math.sqrt(Math.hypot((target[0] ?? 0) - x, (target[2] ?? 0) - z)) * 0.95);
  }

  const problems = () =>
    Object.values(sim.rooms).flatMap((room) => room?.logs.filter(({ level }) => level !== 'info') ?? []);
  return { sim, follow, arrive, until, start, putt, stroke, problems };
}

test('two players play a round through a crash and a reload, and watch it again', async () => {
  const { sim, follow, arrive, until, start, stroke, problems } = await openCourse();
  const [ann, bob] = [await arrive('Ann'), await arrive('Bob')];
  const party = [ann, bob];
  async function playTo(room: string) {
    for (let tries = 0; party.some(({ at }) => at !== room); tries++) {
      assert.ok(tries < 300, `Never reached ${room}: ${ann.heard} ${bob.heard}`);
      await stroke(party);
    }
    await sim.run(500);
  }
  await start(ann, bob);

  await stroke(party);
  sim.rooms['hole-1-1'].crash();
  await until(() => bob.room.data.turn === bob.room.me.id);
  assert.equal(ann.room.me.data.strokes, 1);
  await playTo('hole-2-1');

  const { resumeToken } = ann.room;
  sim.rooms['hole-2-1'].link(ann.room).cut(Infinity);
  follow(ann, await sim.rooms['hole-2-1'].join({ resumeToken, ...LINK }), 'hole-2-1');
  assert.equal(ann.room.data.turn, ann.room.me.id);
  await playTo('clubhouse');

  assert.equal(sim.rooms.clubhouse.server.claimed.length, 2);
  for (const { room } of party) assert.equal(room.me.data.card.length, 3);
  await sim.run(10_000);
  for (const [index, { replay: address, strokes }] of ann.room.me.data.card.entries()) {
    const [, , name, , id = ''] = address.split('/');
    const replay = await sim.rooms[name as 'hole-1-1'].replay(id);
    await sim.settle(replay.seek(replay.durationMs));
    const shown = [...replay.players.values()].find((player) => player.name === 'Ann');
    assert.equal(shown?.data.card[index]?.strokes, strokes);
  }
  assert.deepEqual(problems(), []);
});

test('a stroke out of turn is refused by name, and the turn passes when its player drops or leaves', async () => {
  const { sim, arrive, until, start, putt, problems } = await openCourse();
  const [ann, bob, cy] = [await arrive('Ann'), await arrive('Bob'), await arrive('Cy')];
  await start(ann, bob, cy);
  const hole = sim.rooms['hole-1-1'];

  hole.server.players.get(bob.room.me.id)?.teleport([-0.5, 0, 0]);
  await sim.run(300);
  await putt(bob, [0, 0, -1], 1);
  assert.deepEqual(bob.heard, ['It is Ann’s turn.']);

  hole.link(ann.room).cut(20_000);
  await until(() => cy.room.data.turn === bob.room.me.id);
  bob.room.leave();
  await until(() => cy.room.data.turn === cy.room.me.id, 500);
  assert.equal([...cy.room.objects.values()].filter(({ kind }) => kind === 'putter').length, 2);
  assert.deepEqual(problems(), []);
});

test('a lone player has a course of their own, no clock, and a penalty for a ball that leaves it', async () => {
  const { sim, arrive, until, start, putt, problems } = await openCourse();
  await start(await arrive('Ann'));
  const bob = await arrive('Bob');
  await start(bob);
  assert.equal(bob.at, 'hole-1-2');
  await sim.run(50_000);

  await putt(bob, [0, 0, -1], 1);
  sim.rooms['hole-1-2'].server.objects.get('ball')?.push({ linear: [3, 3, 0] });
  await until(() => bob.room.data.phase === 'aiming');
  assert.deepEqual(bob.heard, ['Out of bounds! That costs Bob a stroke.']);
  assert.deepEqual([bob.room.me.data.strokes, bob.room.me.data.lie], [2, TEE]);
  assert.deepEqual(problems(), []);
});

test('a player who comes back after their party has gone on is sent to the clubhouse', async () => {
  const { sim, arrive, until, start, stroke, problems } = await openCourse();
  const [ann, bob] = [await arrive('Ann'), await arrive('Bob')];
  await start(ann, bob);
  sim.rooms['hole-1-1'].link(bob.room).cut(45_000);
  while (ann.at === 'hole-1-1') await stroke([ann]);
  await until(() => bob.at === 'clubhouse', 30_000);
  assert.deepEqual(problems(), []);
});
