import { expect, it } from 'vitest';
import { connect } from '../../../client-sdk/connection.ts';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import { PING } from '../../../shared/wire/closing.ts';
import { bareRoom } from '../connections/bare.ts';
import { benchWorld, coded } from '../use/bench.ts';

await loadMechanics();

const world = benchWorld(coded({ runOn: 'server' }), { messages: { toClient: { filler: { text: 'string' } } } });

/** A client whose timers never fire, on a room that hears only what the test passes on. */
async function wired() {
  const room = await bareRoom(world, { steps: { action: () => ({}) } });
  const page = { nowMs: 0, sent: [], events: null };
  const dial = (_ticket, events) => {
    page.events = events;
    return { send: (data) => page.sent.push(data), close() {} };
  };
  const joining = connect(world, { now: () => page.nowMs, random: () => 0, setTimer: () => () => {}, dial }, {});
  const call = (step) => {
    for (const { bytes } of room.call(step).sends) page.events.message(bytes);
  };
  room.open('socket');
  page.events.open();
  call((core, nowMs) => core.receive('socket', page.sent.pop(), nowMs));
  const client = await joining;
  const change = (edit) => call((core, nowMs) => edit(core.open(nowMs)));
  return { client, page, call, change };
}

it.each(['placed', 'spawned'])('a use ends for a slow reader whose snapshot destroys the %s object', async (origin) => {
  const { client, page, call, change } = await wired();
  const finished = [];
  client.on('useFinished', ({ object, interrupted }) => finished.push([object, interrupted]));
  let id = 'thing';
  if (origin === 'spawned') change((room) => (id = room.spawn('thing', { position: [0, 1, -1] }).id));
  change((room) => room.players.get(client.me.id).startUse(id));
  expect(client.using.phase).toBe('acting');
  change((room) => {
    for (let i = 0; i < 70; i++) room.broadcast('filler', { text: 'x'.repeat(1024) });
  });
  call((core, nowMs) => {
    for (const acknowledgement of page.sent.splice(0)) core.receive('socket', acknowledgement, nowMs);
    core.open(nowMs).objects.get(id).destroy();
  });
  expect([client.status, client.objects.has(id), client.using.phase]).toEqual(['connected', false, 'none']);
  expect(finished).toEqual([[id, true]]);
});

it('a hidden tab whose timers are held back for a minute sends keep-alives as frames arrive', async () => {
  const { client, page, change } = await wired();
  client.hidden = true;
  for (page.nowMs = 1000; page.nowMs <= 60_000; page.nowMs += 1000) change((room) => room.setData({ at: page.nowMs }));
  expect(page.sent.filter((data) => data === PING).length).toBe(10);
});
