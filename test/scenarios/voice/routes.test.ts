import { connectVoice } from 'handhold/voice';
import { afterEach, expect, test, vi } from 'vitest';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { Ice } from '../../../client-sdk/voice/ice.ts';
import { enter, start } from '../support.ts';
import { hall } from './talkers.ts';

const services = vi.hoisted(() => ({}));
vi.mock('../../../worker/room/room.ts', async (original) => {
  const { createRoom } = await original();
  return { createRoom: (options) => createRoom({ ...options, services }) };
});

const RELAY = { urls: 'turn:relay.invalid' };

afterEach(() => {
  delete services.turn;
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** Two players in voice, who believe that the simulator is at this host. Nothing is dialled. */
async function meet(host, voice = {}, options = {}) {
  const sim = await start(hall(voice), { frameHz: 20 });
  const rooms = [(await enter(sim)).room, (await enter(sim)).room];
  for (const room of rooms) internalsOf(room).dialled = { url: `wss://${host}/rooms/hall` };
  const [ann] = await Promise.all(rooms.map((room) => connectVoice(room, options)));
  await sim.run(1000);
  return { sim, state: () => [ann.problem?.reason, ann.connections.length, rooms[0].me.voice] };
}

test('a deployed room with no relay connects nobody and says what is missing, until a deploy adds one', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { sim, state } = await meet('game.invalid');
  expect(state()).toEqual(['NoRelay', 0, 'off']);
  expect(warn.mock.calls).toEqual(Array(2).fill([expect.stringMatching(/TURN_KEY_ID.*REALTIME_APP_ID.*direct: true/)]));
  services.turn = async () => [RELAY];
  await sim.crash();
  await sim.run(4000);
  expect(state()).toEqual([undefined, 1, 'on']);
});

test.each([
  ['on localhost', 'localhost:8787', {}, {}],
  ['in a world that allows direct connections', 'game.invalid', { direct: true }, {}],
  ["with the game's own TURN server", 'game.invalid', {}, { iceServers: [RELAY] }],
])('the Worker needs no secrets %s', async (_, host, voice, options) => {
  expect((await meet(host, voice, options)).state()).toEqual([undefined, 1, 'on']);
});

test.each([
  [{ turn: true }, 'relay'],
  [{ turn: true, deployed: true }, 'relay'],
  [{ turn: true, deployed: true, relayOnly: false }, 'relay'],
  [{ turn: true, deployed: true, failed: true }, 'relay'],
  [{ iceServers: [RELAY] }, 'relay'],
  [{ turn: true, direct: true, relayOnly: true }, 'relay'],
  [{ turn: true, deployed: true, direct: true }, 'all'],
  [{ turn: true, deployed: true, sfu: true }, 'all'],
  [{}, 'all'],
])('with %j a connection may use: %s', async (given, policy) => {
  const { turn = false, sfu = false, deployed = false, direct = false, failed = false, ...options } = given;
  vi.stubGlobal('location', { hostname: 'localhost' });
  const ice = new Ice(options, { direct, deployed }, () => {});
  ice.routes = { sfu, turn };
  const config = ice.config();
  ice.receive(turn && !failed ? [RELAY] : [], failed);
  expect([(await config).iceTransportPolicy, ice.relayFailed]).toEqual([policy, failed]);
});
