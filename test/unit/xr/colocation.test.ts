import { connectVoice } from 'handhold/voice';
import { expect, test, vi } from 'vitest';
import { Host } from '../../../worker/local/host.ts';
import { distance, expectNear, start } from '../../scenarios/support.ts';
import { talker, world } from '../../scenarios/voice/talkers.ts';
import { crowd, placed } from './real-room.ts';

const CORNERS = [
  [-0.5, 0.75, 0],
  [0.5, 0.75, 0],
];
const PIECE = [0.25, 0.8, -0.5];
const REAL_PIECE = [0.5, 0.75, 0.25];
const cornersOf = (span) => [
  [1, 0.7, 0.5 + span / 2],
  [1, 0.7, 0.5 - span / 2],
];
const ELSEWHERE = placed([2, 0, 0], 1.22);
const SHARED = { id: 'the-shared-space', origin: placed([0.3, 0, -1], 0.5) };

async function open() {
  const sim = await start(world, { frameHz: 30 });
  const people = crowd(sim);
  async function wear(options?) {
    const player = await people.wear(options);
    const voice = await connectVoice(player.room);
    const hears = () => voice.connections.flatMap(({ receiving, player: id }) => (receiving ? [id] : [])).sort();
    return Object.assign(player, { id: player.room.me.id, hears });
  }
  return { sim, ...people, wear };
}

test('two who touch the same points are lined up and not sent each other, through a sleep, a drop and a restart', async () => {
  const { sim, wear, run } = await open();
  const [ann, bob, remote] = [await wear(), await wear({ origin: ELSEWHERE }), await talker(sim)];
  await run(500);
  expect(ann.hears()).toEqual([bob.id, remote.id]);
  await ann.align(CORNERS, cornersOf(1));
  await bob.align(CORNERS, cornersOf(1.03));
  const stayTogether = () => {
    expect([ann.xr.colocated, bob.xr.colocated]).toEqual([[bob.id], [ann.id]]);
    expect([ann.hears().includes(bob.id), bob.hears().includes(ann.id)]).toEqual([false, false]);
  };
  await run(3000);
  expect(sim.asleep).toBe(true);
  for (const fault of [() => sim.evict(), () => sim.link(bob.room).cut(2000), () => sim.crash()]) {
    await fault();
    await run(6000, stayTogether);
    await bob.walkTo([bob.headset.head[0] - 0.3, 0], 600);
    stayTogether();
    expect([ann.hears(), bob.hears(), remote.hears()]).toEqual([[remote.id], [remote.id], [ann.id, bob.id]]);
    expectNear(ann.drawnAt(ann.room.players.get(bob.id).head.position), bob.headset.head, 0.15);
  }
  bob.takeOff();
  await run(1500);
  expect([ann.xr.colocated, bob.xr.colocated, ann.hears()]).toEqual([[], [], [bob.id, remote.id]]);
});

test.each([
  ['spans that differ', [1, undefined, 'home'], [1.06, undefined, 'home'], false],
  ['one span on two networks', [1, undefined, 'home'], [1, undefined, 'away'], false],
  ['one span and two codes', [1, 'red', 'home'], [1, 'blue', 'home'], false],
  ['one code, whatever else', [1, 'red', 'home'], [2, 'red', 'away'], true],
])('%s', async (_, one, other, together) => {
  const { wear, run } = await open();
  const players = [];
  for (const [span, code, address] of [one, other]) {
    // The simulator's clients have no addresses.
    const dial = vi.spyOn(Host.prototype, 'connect').mockImplementation(function (this: Host, peer, admission) {
      dial.mockRestore();
      return this.connect(peer, { ...admission, address });
    });
    players.push(await wear());
    await players.at(-1).align(CORNERS, cornersOf(span), { code });
  }
  await run(500);
  const counts = players.map(({ xr, hears }) => [xr.colocated.length, hears().length]);
  expect(counts).toEqual(Array(2).fill(together ? [1, 0] : [0, 1]));
});

test('a shared space lines up a newcomer once its true origin comes, and all follow whoever aligns', async () => {
  const { sim, wear, run, settle } = await open();
  const ann = await wear({ shared: SHARED });
  const stranger = await wear({ shared: { ...SHARED, id: 'another' } });
  const bob = await wear({ origin: ELSEWHERE, shared: { id: 'stand-in', origin: ELSEWHERE } });
  const [annHad, strangerHad] = [ann.drawnAt(PIECE), [...stranger.rig]];
  expect(distance(bob.drawnAt(PIECE), annHad)).toBeGreaterThan(1);
  bob.headset.share(SHARED.id, SHARED.origin);
  await settle();
  for (const each of [ann, bob]) expectNear(each.drawnAt(PIECE), annHad, 0.001);
  expect([ann.xr.colocated, stranger.xr.colocated, ann.xr.aligned]).toEqual([[bob.id], [], false]);

  sim.link(ann.room).cut(1000);
  await bob.align(CORNERS, cornersOf(1));
  await run(3000);
  bob.headset.head[0] += 0.2;
  bob.headset.recentre(placed([-1, 0, 1], 2));
  await sim.crash();
  await run(3000);
  for (const each of [ann, bob]) expectNear(each.drawnAt(PIECE), REAL_PIECE, 0.001);
  expect([ann.xr.aligned, ann.hears(), [...stranger.rig]]).toEqual([true, [stranger.id], strangerHad]);

  await Promise.all([ann.xr.align([0, 0, 0], [1, 0, 0]), bob.xr.align([0, 0, 0], [0, 0, 3])]);
  await settle();
  expectNear(ann.drawnAt(PIECE), bob.drawnAt(PIECE), 0.001);
  expect(distance(ann.drawnAt(PIECE), REAL_PIECE)).toBeGreaterThan(0.5);
});

test('a player whom the rules teleport is drawn again but still not heard, and one who is alone takes the space along', async () => {
  const { wear, run } = await open();
  const ann = await wear({ shared: SHARED });
  ann.onServer.teleport([3, 0, 0]);
  await run(300);
  const bob = await wear({ origin: ELSEWHERE, shared: SHARED });
  expectNear(bob.drawnAt([3, 1.6, 0]), ann.headset.head, 0.001);
  const before = [...ann.rig];
  bob.onServer.teleport([0, 0, 0]);
  await run(1500);
  expectNear(bob.room.me.head.position, [0, 1.6, 0]);
  expect([ann.xr.colocated, bob.xr.colocated, ann.hears(), [...ann.rig]]).toEqual([[], [], [], before]);
  await ann.align(CORNERS, cornersOf(1));
  expectNear(bob.drawnAt(PIECE), REAL_PIECE, 0.001);
  expect(ann.xr.colocated).toEqual([bob.id]);
});

test('no id or code is sent to anyone, and a page that reloads is no longer in passthrough', async () => {
  const { sim, wear, run } = await open();
  const [ann, bob] = [await wear({ shared: SHARED }), await wear({ shared: SHARED })];
  const bits = (bytes) =>
    Array.from(bytes, (byte: number) => [...byte.toString(2).padStart(8, '0')].reverse().join('')).join('');
  const traffic = { up: [], down: [] };
  for (const { room } of [ann, bob])
    sim.link(room).tap = (direction, bytes) => void traffic[direction].push(bits(bytes));
  await ann.align(CORNERS, cornersOf(1), { code: 'our-secret' });
  for (const secret of [SHARED.id, 'our-secret'].map((text) => bits(Buffer.from(text))))
    expect([traffic.up.join().includes(secret), traffic.down.join().includes(secret)]).toEqual([true, false]);
  await sim.join({ resumeToken: bob.room.resumeToken });
  await run(1500);
  expect([bob.onServer.inPassthrough, ann.xr.colocated]).toEqual([false, []]);
});
