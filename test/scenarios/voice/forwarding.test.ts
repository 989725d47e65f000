import { connectVoice } from 'handhold/voice';
import { expect, test, vi } from 'vitest';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { Dice } from '../../sim/soak/dice.ts';
import { enter, start } from '../support.ts';
import { hall, talker, teams } from './talkers.ts';

/** The simulator has no SFU, so its rooms are given the test's own. */
const services = vi.hoisted(() => ({}));
vi.mock('../../../worker/room/room.ts', async (original) => {
  const { createRoom } = await original();
  return { createRoom: (options) => createRoom({ ...options, services }) };
});

const AUDIO = 'm=audio 9';

/** An SFU with no sound, whose answers wait for `deliver` and so come in any order. */
function fakeSfu(dice) {
  const sfu = { sessions: new Map(), waiting: [], failRate: 0 };
  const later = (work) =>
    new Promise((resolve, reject) => {
      sfu.waiting.push(() => (dice.chance(sfu.failRate) ? reject(new Error('down')) : resolve(work())));
    });
  const add = (sources) => {
    const session = `s${sfu.sessions.size}`;
    sfu.sessions.set(
      session,
      sources.map((source) => ({ source, open: true, answered: false })),
    );
    const track = { session, mid: '0', pass: `pass of ${session}` };
    return { session, track, mids: sources.map((_, i) => String(i)), description: session };
  };
  services.sfu = {
    publish: () => later(() => add([null])),
    pull: (sources) => later(() => add(sources.map((session) => sfu.sessions.get(session)[0]))),
    answer: (session) =>
      later(() => sfu.sessions.get(session).map((track) => Object.assign(track, { answered: true }))),
    cut: (session, mids) =>
      later(() => mids.every((mid) => Object.assign(sfu.sessions.get(session)[mid], { open: false }))),
  };
  return Object.assign(sfu, {
    deliver() {
      for (const next of sfu.waiting.splice(0)) dice.chance(0.3) ? next() : sfu.waiting.push(next);
    },
  });
}

/** Signals as a page does, but as a listener never closes anything. */
async function page(sim, sfu) {
  const actor = await enter(sim);
  const { client } = internalsOf(actor.room);
  const send = (message) => queueMicrotask(() => client.reenter(() => client.online && client.sender.send(message)));
  const signal = (link, kind, text = '') => send({ type: 'signal', link, kind, text });
  const self = { actor, pulled: [], published: null };
  let own: number | undefined;
  client.mechanics.push({
    onConnect: () => send({ type: 'voice', state: 'on', blocked: [] }),
    records: {
      links({ links }) {
        const id = links.find(({ send }) => send)?.id;
        if (id !== own) self.published = null;
        if (id !== own && id !== undefined) signal(id, 'description', AUDIO);
        own = id;
      },
      signal({ link, kind, text }) {
        if (kind === 'failed') return signal(link, 'failed');
        if (link === own) [self.published] = sfu.sessions.get(text);
        else self.pulled.push(...sfu.sessions.get(text));
        signal(link, link === own ? 'connected' : 'description', AUDIO);
      },
    },
  });
  send({ type: 'voice', state: 'on', blocked: [] });
  return self;
}

test.each([1, 2, 3])(
  'through failures, sleeps and restarts, exactly the allowed voices flow (seed %i)',
  async (seed) => {
    const dice = new Dice(seed);
    const sfu = fakeSfu(dice);
    const sim = await start(hall(), { rules: teams, seed, frameHz: 20 });
    const pages = [await page(sim, sfu), await page(sim, sfu), await page(sim, sfu), await page(sim, sfu)];
    const run = (ms) => sim.run(ms, sfu.deliver);

    for (let round = 0; round < 8; round++) {
      sfu.failRate = 0.2;
      for (let step = 0; step < 5; step++) {
        const { actor } = dice.pick(pages);
        await dice.pick([
          () => actor.onServer.setMuted(dice.chance(0.4)),
          () => actor.onServer.setData({ team: dice.pick(['red', 'blue']) }),
          () => actor.onServer.setHeardEverywhere(dice.chance(0.5)),
          () => dice.chance(0.3) && actor.link.cut(100),
          () => dice.chance(0.3) && sim.crash(),
        ])();
        await run(dice.between(0, 600));
      }
      sfu.failRate = 0;
      await run(12_000);
      await sim.evict();
      for (const listener of pages) {
        const flows = ({ published }) =>
          listener.pulled.filter(
            ({ open, answered, source }) => open && answered && source.open && source === published,
          ).length;
        const own = listener.actor.onServer;
        const allowed = ({ actor: { onServer: other } }) =>
          Number(other !== own && !other.muted && other.data.team === own.data.team);
        expect(pages.map(flows), `round ${round}`).toEqual(pages.map(allowed));
      }
    }
    expect(sim.logs.filter(({ event }) => event === 'sfuFailed').length).toBeGreaterThan(3);
  },
);

test('only spectators get the pass to a voice on stage, and a mute takes it away', async () => {
  const sfu = fakeSfu(new Dice(1));
  const sim = await start(hall(), { frameHz: 20 });
  const [star, other] = [await page(sim, sfu), await page(sim, sfu)];
  const voice = await connectVoice(await sim.watch());
  const passes = () => internalsOf(other.actor.room).client.players.map(({ stagePass }) => stagePass);
  await sim.run(2000, sfu.deliver);
  expect(voice.connections).toEqual([]);
  star.actor.onServer.setHeardEverywhere(true);
  await sim.run(500, sfu.deliver);
  await sim.evict();
  const late = await connectVoice(await sim.watch());
  await sim.run(500, sfu.deliver);
  for (const each of [voice, late])
    expect(each.connections).toMatchObject([{ player: star.actor.id, via: 'sfu', sending: false }]);
  expect(passes()).toEqual([null, null]);
  const { published } = star;
  star.actor.onServer.setMuted(true);
  await sim.run(2000, sfu.deliver);
  expect([voice.connections, published.open]).toEqual([[], false]);
});

test('TURN credentials go only to a player who has a link, a few at a time, and a failure is told', async () => {
  const turn = vi.fn(async () => [{ urls: ['turn:relay.invalid'], username: 'brief' }]);
  Object.assign(services, { sfu: undefined, turn });
  const sim = await start(hall(), { frameHz: 20 });
  const ann = await talker(sim);
  const { client } = internalsOf(ann.room);
  const replies = [];
  client.mechanics.push({ records: { ice: ({ config }) => replies.push(config.iceServers.length) } });
  async function ask(times) {
    for (let i = 0; i < times; i++) client.reenter(() => client.sender.send({ type: 'askIce' }));
    await sim.run(200);
    return replies.splice(0).sort();
  }
  expect(await ask(1)).toEqual([0]);
  await talker(sim);
  turn.mockRejectedValueOnce(new Error('down'));
  expect(await ask(7)).toEqual([0, 0, 0, 1, 1, 1, 1]);
  expect(turn).toHaveBeenCalledTimes(5);
  expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'turnFailed', error: 'down' }));
});
