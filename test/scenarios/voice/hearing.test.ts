import { defineWorld } from 'handhold';
import { connectVoice } from 'handhold/voice';
import { expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { distance, enter, start } from '../support.ts';
import { hall, talker, teams, world } from './talkers.ts';

test('players in range are linked, and one who has not joined voice is not', async () => {
  const sim = await start(world);
  const [ann, bob, far] = [await talker(sim), await talker(sim, [3, 0]), await talker(sim, [25, 0])];
  const silent = await enter(sim);
  expect(ann.voice.connections).toMatchObject([{ player: bob.id, via: 'direct', sending: true, receiving: true }]);
  expect([bob.hears(), far.hears()]).toEqual([[ann.id], []]);
  expect([...silent.room.players.values()].map(({ voice }) => voice)).toEqual(['on', 'on', 'on', 'off']);
});

test('a link opens before the range and closes well after it, so pacing at the edge does not flap', async () => {
  const sim = await start(world);
  const [ann, bob] = [await talker(sim), await talker(sim, [20, 0])];
  const changes: number[] = [];
  const watch = () => ann.hears().length !== changes.length % 2 && changes.push(bob.where('head')[0]);
  await bob.walk([-9, 0, 0], 4000, watch);
  for (let i = 0; i < 6; i++) await bob.walk([i % 2 ? -2.5 : 2.5, 0, 0], 1000, watch);
  await bob.walk([9, 0, 0], 4000, watch);
  expect(changes).toHaveLength(2);
  expect(changes[0]).toBeGreaterThan(10);
  expect(changes[1]).toBeGreaterThan(14);
});

test('a mute stops both the sending and the playing, is shown to all, and outlasts a restart and a return', async () => {
  const sim = await start(world);
  const ticket = { account: 'ann' };
  const [ann, bob] = [await talker(sim, [0, 0], { ticket }), await talker(sim)];
  ann.onServer.setMuted(true);
  await sim.run(50);
  expect([ann.sendsTo(), bob.hears(), ann.hears()]).toEqual([[], [], [bob.id]]);
  expect(bob.room.players.get(ann.id).muted).toBe(true);
  await sim.crash();
  await sim.run(2000);
  expect([bob.hears(), ann.hears()]).toEqual([[], [bob.id]]);
  ann.room.leave();
  const back = await talker(sim, [0, 0], { ticket });
  expect([back.room.me.muted, bob.hears()]).toEqual([true, []]);
  back.onServer.setMuted(false);
  await sim.run(50);
  expect(bob.hears()).toEqual([back.id]);
  expect(() => back.onServer.setMuted('yes')).toThrow('muted: expected true or false');
});

test('a change of team takes effect in a sleeping room, and a rule that throws has said no', async () => {
  expectErrors('ruleFailed');
  let broken = false;
  const sim = await start(world, { rules: { canHear: (...args) => (broken ? null.x : teams.canHear(...args)) } });
  const [ann, bob, cy] = [await talker(sim), await talker(sim), await talker(sim)];
  await sim.evict();
  bob.onServer.setData({ team: 'blue' });
  await sim.run(50);
  expect([ann.hears(), ann.sendsTo(), bob.voice.connections]).toEqual([[cy.id], [cy.id], []]);
  broken = true;
  await cy.walk([1, 0, 0], 500);
  expect(ann.voice.connections).toEqual([]);
});

test('one who is heard everywhere comes first at any distance, but not past canHear', async () => {
  const sim = await start(hall({ range: 5, maxVoices: 1 }), { rules: teams });
  const star = await talker(sim, [25, 0]);
  const fans = [await talker(sim), await talker(sim), await talker(sim), await talker(sim)];
  fans[3].onServer.setData({ team: 'blue' });
  star.onServer.setHeardEverywhere(true);
  await sim.run(400);
  expect(fans.map((fan) => fan.hears())).toEqual([[star.id], [star.id], [star.id], []]);
  expect(star.hears()).toEqual([]);
});

test('muting yourself keeps the link, but gives way to an open microphone', async () => {
  const sim = await start(hall({ maxVoices: 1 }));
  const [ann, near] = [await talker(sim), await talker(sim, [1, 0])];
  near.voice.muted = true;
  await sim.run(400);
  expect([ann.hears(), ann.room.players.get(near.id).voice]).toEqual([[near.id], 'muted']);
  const far = await talker(sim, [-6, 0]);
  expect(ann.hears()).toEqual([far.id]);
});

test('a block parts two players, also after a sleep and a resume', async () => {
  const sim = await start(world);
  const [ann, bob] = [await talker(sim), await talker(sim)];
  ann.voice.setBlocked(bob.id, true);
  await sim.run(400);
  await sim.evict();
  await bob.walk([1, 0, 0], 500);
  expect(bob.voice.connections).toEqual([]);
  ann.link.cut(100);
  await sim.run(3000);
  expect([ann.room.me.voice, bob.voice.connections]).toEqual(['on', []]);
  ann.voice.setBlocked(bob.id, false);
  await sim.run(400);
  expect(bob.hears()).toEqual([ann.id]);
});

test('a room sleeps while people talk, and waking it disturbs no link', async () => {
  const sim = await start(world);
  const [ann, bob] = [await talker(sim), await talker(sim)];
  await sim.run(15_000);
  await sim.evict();
  const [{ calls }, { bytesDown }] = [{ ...sim.totals }, { bytesDown: ann.link.bytesDown }];
  await sim.run(120_000);
  expect([sim.totals.calls, ann.link.bytesDown]).toEqual([calls, bytesDown]);
  const held = ann.voice.connections;
  await bob.walk([1, 0, 0], 1000, () => expect(ann.voice.connections).toEqual(held));
  await bob.walk([20, 0, 0], 4000);
  expect(ann.voice.connections).toEqual([]);
});

test('links end with a drop, a close and a leave, and come back with a resume', async () => {
  const sim = await start(world);
  const [ann, bob] = [await talker(sim), await talker(sim)];
  bob.link.cut(1000);
  await sim.run(300);
  expect([ann.hears(), bob.hears()]).toEqual([[], []]);
  await sim.run(4000);
  expect([ann.hears(), bob.hears()]).toEqual([[bob.id], [ann.id]]);
  bob.voice.close();
  await sim.run(100);
  expect([ann.hears(), bob.room.me.voice]).toEqual([[], 'off']);
  const again = await connectVoice(bob.room);
  await sim.run(400);
  expect(ann.hears()).toEqual([bob.id]);
  bob.room.leave();
  await sim.run(100);
  expect([ann.hears(), again.connections]).toEqual([[], []]);
});

test.each([0, 500])('a second voice, %i ms after the first, takes over and outlasts its closing', async (gapMs) => {
  const sim = await start(world);
  const [ann, bob] = [await talker(sim), await enter(sim)];
  const first = connectVoice(bob.room);
  if (gapMs) await sim.run(gapMs);
  const second = await connectVoice(bob.room);
  (await first).close();
  (await first).setBlocked(ann.id, true);
  await sim.run(500);
  expect([ann.hears(), bob.room.me.voice, (await first).connections]).toEqual([[bob.id], 'on', []]);
  second.close();
  await sim.run(500);
  expect([ann.hears(), bob.room.me.voice]).toEqual([[], 'off']);
});

test('32 walking players each hear at most 8 voices over at most 16 connections', async () => {
  const sim = await start(hall(), { frameHz: 20 });
  const crowd = [];
  for (let i = 0; i < 32; i++) {
    const actor = await enter(sim);
    crowd.push(Object.assign(actor, { voice: await connectVoice(actor.room) }));
  }
  let [mostLinks, mostVoices, fewestVoices, pairs, nearestHeard] = [0, 0, 8, 0, 0];
  const startMs = sim.nowMs;
  await sim.run(500);
  // They start on one spot, spread out over 24 m, and come together again.
  await sim.run(20_000, (nowMs) => {
    const seconds = (nowMs - startMs - 500) / 1000;
    for (const [i, actor] of crowd.entries()) {
      const radius = (1 + (i % 12)) * Math.sin((Math.PI * seconds) / 20);
      const angle = i * 2.4 + (seconds * (i % 2 ? 1 : -1)) / (2 + (i % 12));
      const [x, , z] = actor.where('head');
      actor.shift([radius * Math.cos(angle) - x, 0, radius * Math.sin(angle) - z]);
      const { connections } = actor.voice;
      const heard = connections.filter(({ receiving }) => receiving).map(({ player }) => player);
      const away = (other) => (other === actor ? Infinity : distance(other.where('head'), actor.where('head')));
      const nearest = crowd.reduce((best, other) => (away(other) < away(best) ? other : best));
      mostLinks = Math.max(mostLinks, connections.length);
      mostVoices = Math.max(mostVoices, heard.length);
      fewestVoices = Math.min(fewestVoices, heard.length);
      if (away(nearest) > 0.5) [pairs, nearestHeard] = [pairs + 1, nearestHeard + Number(heard.includes(nearest.id))];
    }
  });
  expect(mostLinks).toBeLessThanOrEqual(16);
  expect(mostVoices).toBe(8);
  expect(fewestVoices).toBeGreaterThan(0);
  expect(nearestHeard / pairs).toBeGreaterThan(0.95);
});

test('the one open microphone in a crowd reaches its 16 nearest, and everyone once it is on stage', async () => {
  const sim = await start(hall(), { frameHz: 20 });
  const teacher = await talker(sim);
  const pupils = [];
  for (let i = 20; i > 0; i--) {
    pupils.push(await talker(sim, [i / 2, 0]));
    pupils.at(-1).onServer.setMuted(true);
  }
  await sim.run(400);
  expect(teacher.sendsTo()).toHaveLength(16);
  expect(pupils.at(-1).hears()).toEqual([teacher.id]);
  teacher.onServer.setHeardEverywhere(true);
  await sim.run(400);
  expect(teacher.sendsTo()).toHaveLength(20);
});

test('mistakes are named', async () => {
  expect(() => hall({ range: 0 })).toThrow('voice.range: expected a number from 1');
  expect(() => hall({ direct: 'yes' })).toThrow('voice.direct: expected true or false');
  expect(() => hall({ voices: 3 })).toThrow('voice.voices: unknown key');
  const plain = await start(defineWorld({ kinds: {}, objects: {} }));
  await expect(connectVoice(await plain.join())).rejects.toThrow('the world needs `voice: {}`');
  const ann = await talker(await start(world));
  expect(() => ann.voice.setVolume('@2', 9)).toThrow('volume: expected a number from 0 to 4');
  expect(() => ann.voice.setBlocked('Bob', true)).toThrow("expected a player's id");
  for (let i = 2; i < 258; i++) ann.voice.setBlocked(`@${i}`, true);
  expect(() => ann.voice.setBlocked('@999', true)).toThrow('at most 256 players');
});
