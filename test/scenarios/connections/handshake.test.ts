import { describe, expect, it } from 'vitest';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { greeting, HELLO_MARK, PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import { enter, start } from '../support.ts';
import { closings, hall, world } from './hall.ts';

describe('a client that does not match the room', () => {
  it.each([
    [PROTOCOL_VERSION - 1, 'ClientOutOfDate'],
    [PROTOCOL_VERSION + 1, 'ServerOutOfDate'],
  ])('is told for protocol %i that it is %s, and does not retry', async (version, reason) => {
    const sim = await start(world);
    const ann = await enter(sim);
    const closed = ann.log('closed');
    const writer = new BitWriter();
    greeting.write(writer, { mark: HELLO_MARK, version });
    ann.link.cut(0);
    ann.link.tap = (direction) => (direction === 'up' ? writer.toBytes() : undefined);
    await sim.run(20_000);
    expect(closed).toMatchObject([{ reason, message: expect.stringContaining(`protocol ${version}`) }]);
    expect(closings(sim)).toEqual([reason]);
  });

  it('is told whether its world is an earlier one or one that the room has never run', async () => {
    const before = await start(world);
    const sim = await start(hall({ maxPlayers: 5 }), { storage: before.storage });
    await expect(sim.join({ world })).rejects.toMatchObject({ name: 'JoinError', reason: 'ClientOutOfDate' });
    await expect(sim.join({ world: hall({ maxPlayers: 6 }) })).rejects.toMatchObject({ reason: 'WorldMismatch' });
    await sim.run(5000);
    expect([closings(sim), sim.server.players.size]).toEqual([['ClientOutOfDate', 'WorldMismatch'], 0]);
  });
});

describe('names', () => {
  it.each([
    'Zoë  van der Berg',
    '山田 太郎',
    'Ἀλέξανδρος',
    'مريم',
    '👩🏽‍🚀🎉',
    '<img src=x onerror=alert(1)>',
    '__proto__',
  ])('such as %s reach others as written, and outlast a crash', async (name) => {
    const sim = await start(world);
    const [ann, bob] = [await enter(sim, { name }), await enter(sim)];
    expect(bob.room.players.get(ann.id)?.name).toBe(name);
    await sim.crash();
    expect(ann.onServer.name).toBe(name);
  });

  it('have one spelling, and are made up for a player who gives none', async () => {
    const sim = await start(world);
    expect((await sim.join({ name: ' Zoe\u0308 ' })).me.name).toBe('Zo\u00eb');
    expect((await sim.join({ name: '  ' })).me.name).toBe('Player 2');
  });

  it.each(['a\nb', 'a\u0000b', '\u001b[31mred'])('may not hold control codes, as %j does', async (name) => {
    const sim = await start(world);
    await expect(sim.join({ name })).rejects.toMatchObject({ reason: 'InvalidName' });
  });
});

describe('keys such as __proto__', () => {
  const text = '{"__proto__":{"polluted":true},"constructor":{"prototype":{"polluted":true}},"toString":1}';

  it('stay plain keys in messages, data, secrets and timers, through sleep and a crash', async () => {
    const fired: string[] = [];
    const sim = await start(world, {
      rules: {
        messages: {
          say(room, { player, payload: { value } }) {
            const spawned = room.spawn('mug', { position: [0, 1, 2], data: value as never });
            for (const holder of [room, player, spawned]) holder.setData(value as never);
            room.objects.get('mug')?.setData(value as never, { transient: true });
            room.setSecret('__proto__', value);
            room.setTimer('__proto__', 10_000, value);
          },
        },
        onTimer: (_room, { name, data }) => void fired.push(name + JSON.stringify(data)),
      },
    });
    const ann = await enter(sim);
    ann.room.send('say', { value: JSON.parse(text) });
    await sim.run(100);
    await sim.evict();
    expect(JSON.stringify(sim.server.objects.get('mug')?.data)).toBe(text);
    await sim.crash();
    await sim.run(11_000);
    for (const { data } of [ann.room, ann.room.me, ann.room.objects.get('#1' as never) ?? { data: {} }, sim.server]) {
      expect(JSON.stringify(data)).toBe(text);
      expect('polluted' in data).toBe(false);
    }
    expect(JSON.stringify(sim.server.secrets)).toBe(`{"__proto__":${text}}`);
    expect(fired).toEqual([`__proto__${text}`]);
    expect('polluted' in {}).toBe(false);
  });
});
