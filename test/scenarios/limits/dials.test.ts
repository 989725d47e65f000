import { describe, expect, it } from 'vitest';
import { bareRoom, helloFor } from '../connections/bare.ts';
import { closings, hall, world } from '../connections/hall.ts';
import { start } from '../support.ts';

const TOO_MANY_DIALS = '4503 TooManyDials';

/** A room whose `dial` says how it was answered, and then drops the socket. */
async function door(ofWorld = world, rules = {}) {
  const room = await bareRoom(ofWorld, rules);
  const tokens = new Map<number, string>();
  let sockets = 0;
  function dial({ account = null, address, token = null, stay = false }: Dial = {}) {
    const socket = `s${sockets++}`;
    room.call((core, nowMs) => core.connect(socket, { account, name: null, data: {}, address }, nowMs));
    const { closes, saves, sends } = room.send(socket, helloFor(ofWorld, '', token));
    for (const [key, text] of saves)
      if (text && key.startsWith('player:')) tokens.set(JSON.parse(text).number, JSON.parse(text).token);
    const close = closes.find((each) => each.socket === socket);
    if (close) expect([saves.size, sends.length]).toEqual([0, 0]);
    if (!stay) room.call((core, nowMs) => core.disconnect(socket, nowMs));
    return close ? `${close.code} ${close.reason.split(':')[0]}` : 'in';
  }
  return { ...room, dial, tokenOf: (number: number) => tokens.get(number) };
}
type Dial = { account?: string | null; address?: string; token?: string | null; stay?: boolean };
const times = <Value>(count: number, make: (i: number) => Value) => Array.from({ length: count }, (_, i) => make(i));

describe('dials of one player', () => {
  it('number 20 at once and 20 a minute, and a refused one costs no row and no snapshot', async () => {
    const { dial, wait } = await door();
    expect(times(21, () => dial({ account: 'eve' }))).toEqual([...times(20, () => 'in'), TOO_MANY_DIALS]);
    expect(dial({ account: 'ann' })).toBe('in');
    for (let round = 0; round < 40; round++) {
      wait(3001);
      expect(times(2, () => dial({ account: 'eve' }))).toEqual(['in', TOO_MANY_DIALS]);
    }
  });

  it("are counted by a guest's token too", async () => {
    const { dial, tokenOf } = await door();
    dial();
    expect(times(20, () => dial({ token: tokenOf(1) }))).toEqual([...times(19, () => 'in'), TOO_MANY_DIALS]);
  });

  it('are still counted after leaving and a restart, and a refused client gets in by trying again', async () => {
    const sim = await start(world);
    const ticket = { account: 'eve' };
    for (let dial = 0; dial < 20; dial++) {
      (await sim.join({ ticket })).leave();
      await sim.run(10);
    }
    await sim.crash();
    await expect(sim.join({ ticket })).rejects.toThrow('TooManyDials');
    await sim.run(3000);
    const eve = await sim.join({ ticket });
    sim.link(eve).cut(0);
    await sim.run(500);
    expect([eve.status, closings(sim).at(-1)]).toEqual(['reconnecting', 'TooManyDials']);
    await sim.run(8000);
    expect([eve.status, eve.me.id]).toEqual(['connected', '@1']);
  });
});

describe('dials from one address', () => {
  it('number 64 at once and 64 a minute, and keep no other address out', async () => {
    const { dial, wait } = await door();
    expect(times(65, () => dial({ address: 'a' }))).toEqual([...times(64, () => 'in'), TOO_MANY_DIALS]);
    expect(dial({ address: 'b' })).toBe('in');
    wait(1000);
    expect(times(2, () => dial({ address: 'a' }))).toEqual(['in', TOO_MANY_DIALS]);
  });

  it('let a class of 100 in, and back again and again', async () => {
    const { dial, tokenOf } = await door(hall({ maxPlayers: 100 }));
    const answers = times(100, () => dial({ address: 'school', stay: true }));
    for (let round = 0; round < 3; round++)
      answers.push(...times(100, (i) => dial({ address: 'school', token: tokenOf(i + 1), stay: true })));
    expect(new Set(answers)).toEqual(new Set(['in']));
  });
});

describe('a guest who dials and drops', () => {
  it('holds one seat against newcomers, and takes none from a player who is away', async () => {
    const { dial, wait, call, tokenOf } = await door(hall({ maxPlayers: 5 }));
    dial({ stay: true });
    wait(10_000);
    call((core, nowMs) => core.disconnect('s0', nowMs));
    dial({ account: 'ann' });
    expect(new Set(times(40, () => dial()))).toEqual(new Set(['in']));
    call((core) => expect(core.headCount).toBe(3));
    expect(times(3, () => dial({ stay: true }))).toEqual(['in', 'in', '4400 RoomFull']);
    expect([dial({ token: tokenOf(1) }), dial({ account: 'ann' })]).toEqual(['in', 'in']);
  });

  it("erases no absent guest's data", async () => {
    const rules = { onJoin: (_room, { player }) => player.id === '@1' && player.setData({ coins: 7 }) };
    const { dial, wait, call, tokenOf } = await door(hall({ maxPlayers: 2 }), rules);
    dial();
    wait(31_000);
    expect(new Set(times(1100, () => dial()))).toEqual(new Set(['in']));
    expect(dial({ token: tokenOf(1) })).toBe('in');
    call((core, nowMs) => expect(core.open(nowMs).players.get('@1')?.data).toEqual({ coins: 7 }));
  });
});
