import { expect, test } from 'vitest';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { enter, start } from '../support.ts';
import { teams, world } from './talkers.ts';

const OFFER = 'v=0\r\nm=audio 9 UDP/TLS/RTP/SAVPF 111\r\n';

/** A page that writes its own voice messages. */
async function modified(sim) {
  const actor = await enter(sim);
  const { client } = internalsOf(actor.room);
  const page = {
    actor,
    links: [],
    signals: [],
    send: (message) => client.reenter(() => client.sender.send(message)),
    signal: (link, kind, text = '') => page.send({ type: 'signal', link, kind, text }),
  };
  client.mechanics.push({
    records: { links: ({ links }) => Object.assign(page, { links }), signal: (signal) => page.signals.push(signal) },
  });
  page.send({ type: 'voice', state: 'on', blocked: [] });
  await sim.run(400);
  return page;
}

const refusals = (sim) => sim.logs.filter(({ event }) => event === 'signalRefused').map(({ reason }) => reason);

test('a signal reaches only the other end of a link that is open, and does not start the ticks', async () => {
  const sim = await start(world, { rules: teams });
  const [ann, bob, cy] = [await modified(sim), await modified(sim), await modified(sim)];
  const [toBob, toCy] = ann.links.map(({ id }) => id);
  cy.actor.onServer.setData({ team: 'blue' });
  await sim.evict();
  ann.signal(toBob, 'description', OFFER);
  ann.signal(toCy, 'description', OFFER);
  cy.signal(toBob, 'description', OFFER);
  await sim.run(100, () => expect(sim.asleep).toBe(true));
  expect([ann.signals, cy.signals]).toEqual([[], []]);
  expect(bob.signals).toMatchObject([{ link: toBob, kind: 'description', text: OFFER }]);
});

test('a link carries one description of one audio track, and a limited number of short candidates', async () => {
  const sim = await start(world);
  const [ann, bob] = [await modified(sim), await modified(sim)];
  const [{ id }] = ann.links;
  bob.signal(id, 'description', `${OFFER}m=video 9 UDP/TLS/RTP/SAVPF 96\r\n`);
  ann.signal(id, 'description', OFFER);
  ann.signal(id, 'description', OFFER);
  ann.signal(id, 'candidate', 'x'.repeat(513));
  for (let i = 0; i < 60; i++) ann.signal(id, 'candidate', 'x');
  await sim.run(100);
  expect([ann.signals.length, bob.signals.length]).toEqual([0, 46]);
  expect(new Set(refusals(sim))).toEqual(new Set(['NotOneVoice', 'TooManySignals', 'SignalTooLarge']));

  const closed = ann.actor.log('closed');
  ann.signal(id, 'description', 'x'.repeat(15_001));
  await sim.run(100);
  expect(closed).toMatchObject([{ reason: 'Malformed' }]);
  expect([bob.actor.room.status, bob.links]).toEqual(['connected', []]);
});

test('a failed link is replaced for both ends, at a limited rate that spends nothing of the other player', async () => {
  const sim = await start(world);
  const [ann, bob] = [await modified(sim), await modified(sim)];
  const ids = new Set();
  await sim.run(2000, () => ids.add(bob.links[0].id) && ann.signal(ann.links[0].id, 'failed'));
  expect(ids.size).toBeGreaterThanOrEqual(64);
  expect(ids.size).toBeLessThanOrEqual(68);
  await sim.run(100);
  const [{ id }] = bob.links;
  bob.signal(id, 'failed');
  await sim.run(100);
  expect(ann.links[0].id).toBe(bob.links[0].id);
  expect(ann.links[0].id).not.toBe(id);
});

test('push-to-talk has no limit of its own, but turning voice on and off has', async () => {
  const sim = await start(world);
  const ann = await modified(sim);
  const closed = ann.actor.log('closed');
  let frame = 0;
  const flip = (states) => () => ann.send({ type: 'voice', state: states[frame++ % 2], blocked: [] });
  await sim.run(2000, flip(['muted', 'on']));
  expect(closed).toEqual([]);
  await sim.run(2000, flip(['off', 'on']));
  expect(closed).toMatchObject([{ reason: 'TooManyMessages' }]);
});
