import { box, type Data, defineWorld, type Json, mesh } from 'handhold';
import { describe, expect, it } from 'vitest';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { upstream } from '../../../shared/wire/upstream.ts';
import { bareRoom } from '../connections/bare.ts';
import { closings, world } from '../connections/hall.ts';
import { enter, start } from '../support.ts';

/** Data of exactly this many bytes as JSON. */
const sized = (bytes: number): Data => ({ value: 'é'.repeat(100) + 'x'.repeat(bytes - 212) });
const nested = (levels: number): Json => (levels === 0 ? 1 : { value: nested(levels - 1) });

function say(payload: Data): Uint8Array {
  const writer = new BitWriter();
  writer.writeFlag(true);
  upstream.write(writer, { type: 'message', kind: 0, payload });
  return writer.toBytes();
}

describe('players', () => {
  it('number 32, away ones included, and a freed seat can be taken', async () => {
    const sim = await start(world);
    const first = await sim.join();
    for (let seats = 1; seats < 31; seats++) await sim.join();
    sim.link(await sim.join()).cut(60_000);
    await expect(sim.join()).rejects.toMatchObject({ reason: 'RoomFull' });
    first.leave();
    expect((await sim.join()).players.size).toBe(32);
  });

  it('on the server number 100, and take no seat', async () => {
    const sim = await start(world);
    for (let i = 0; i < 100; i++) sim.server.addNpc(`npc${i}`);
    expect(() => sim.server.addNpc('one more')).toThrow('TooManyNpcs');
    expect((await sim.join()).players.size).toBe(101);
  });

  it('have names of 64 characters, in any script, which the room checks too', async () => {
    const sim = await start(world);
    expect((await sim.join({ name: '😀'.repeat(64) })).me.name).toBe('😀'.repeat(64));
    await expect(sim.join({ name: '😀'.repeat(65) })).rejects.toMatchObject({ reason: 'InvalidName' });
    const { closes } = (await bareRoom(world)).greet('a', { name: 'a'.repeat(65) });
    expect(closes[0]?.reason).toMatch(/^InvalidName/);
  });

  it('bring tickets of 8,192 bytes', async () => {
    const room = await bareRoom(world);
    const frame = JSON.stringify({ account: null, name: null, data: 0 }).length - 1;
    const fits = room.open('a', null, sized(8192 - frame));
    expect(fits.closes).toEqual([]);
    expect(fits.attachments.get('a')?.length).toBeLessThan(16_000);
    expect(room.open('b', null, sized(8193 - frame)).closes[0]?.reason).toMatch(/^Unauthorized.*8192/);
  });

  it('wait to say hello 64 at a time, and the oldest gives way', async () => {
    const room = await bareRoom(world);
    room.greet('seated');
    for (let i = 0; i < 64; i++) expect(room.open(`mute${i}`).closes).toEqual([]);
    expect(room.open('next').closes).toMatchObject([{ socket: 'mute0', reason: expect.stringMatching(/^Busy/) }]);
  });

  it('who are guests keep their ids until 1,000 more have gone', async () => {
    const room = await bareRoom(world);
    const forgotten: string[] = [];
    for (let guest = 1; guest <= 1001; guest++) {
      expect(forgotten).toEqual([]);
      room.greet('a');
      for (const [key, value] of room.send('a', 'not binary').saves) if (value === null) forgotten.push(key);
    }
    expect(forgotten).toEqual(['player:1']);
  });
});

describe('objects', () => {
  const pegs = (count: number) =>
    defineWorld({
      kinds: { peg: { shape: box(0.1, 0.1, 0.1), solid: false } },
      objects: Object.fromEntries(
        Array.from({ length: count }, (_, i) => [`p${i}`, { kind: 'peg', position: [i, 5, 0] }] as const),
      ),
    });

  it('number 10,000, in the world and by spawning', async () => {
    expect(() => pegs(10_001)).toThrow('maxObjects');
    const sim = await start(pegs(10_000));
    const spawn = () => sim.server.spawn('peg', { position: [0, 1, 0] });
    expect(spawn).toThrow('TooManyObjects');
    sim.server.objects.get('p0')?.destroy();
    expect(spawn().id).toBe('#1');
    expect((await sim.join()).objects.size).toBe(10_000);
  });

  it('have 200,000 triangles, in the world and by spawning', async () => {
    const strip = (triangles: number) =>
      mesh(
        Array.from({ length: triangles + 2 }, (_, i) => [i, 0, i % 2]).flat(),
        Array.from({ length: triangles }, (_, i) => [i, i + 1, i + 2]).flat(),
      );
    const kinds = { slab: { shape: strip(1000) }, chip: { shape: strip(1) } };
    const slabs = Array.from({ length: 200 }, (_, i) => [`s${i}`, { kind: 'slab', position: [0, -i, 0] }] as const);
    const objects = Object.fromEntries(slabs);
    const more = { ...objects, chip: { kind: 'chip', position: [0, 1, 0] } } as const;
    expect(() => defineWorld({ kinds, objects: more })).toThrow('maxTriangles');
    const { server } = await start(defineWorld({ kinds, objects }));
    expect(() => server.spawn('chip', { position: [0, 1, 0] })).toThrow('TooManyTriangles');
    server.objects.get('s0')?.destroy();
    expect(server.spawn('slab', { position: [0, 1, 0] }).id).toBe('#1');
  });
});

describe('data', () => {
  it.each([
    ['16,384 bytes', sized(16_384), sized(16_385), 'DataTooLarge'],
    ['32 levels', nested(32) as Data, nested(33) as Data, 'DataTooDeep'],
  ])('holds %s, and more changes nothing', async (_, fits, over, error) => {
    const sim = await start(world);
    const ann = await enter(sim);
    for (const holder of [sim.server, ann.onServer, sim.server.objects.get('mug')]) {
      holder?.setData(fits);
      expect(() => holder?.setData(over)).toThrow(error);
    }
    sim.server.setSecret('key', fits);
    expect(() => sim.server.setSecret('key', over)).toThrow(error);
    sim.server.setTimer('bell', 60_000, fits);
    expect(() => sim.server.setTimer('bell', 60_000, over)).toThrow(error);
    await sim.crash();
    await sim.run(1000);
    const { data, me, objects, status } = ann.room;
    expect([status, data, me.data, objects.get('mug')?.data]).toEqual(['connected', fits, fits, fits]);
    expect(sim.server.secrets.key).toEqual(fits);
  });

  it('in timers is kept for 1,000 of them', async () => {
    const { server } = await start(world);
    for (let i = 0; i < 1000; i++) server.setTimer(`t${i}`, 1000);
    server.setTimer('t0', 2000);
    expect(() => server.setTimer('one more', 1000)).toThrow('TooManyTimers');
  });
});

describe('a message', () => {
  async function sent(message: Uint8Array | string) {
    let heard = 0;
    const sim = await start(world, { rules: { messages: { say: () => void heard++ } } });
    const [ann, eve] = [await enter(sim), await enter(sim)];
    const closed = eve.log('closed');
    eve.link.inject(message);
    await sim.run(100);
    expect(await ann.take('mug')).toMatchObject({ ok: true });
    return { heard, closed: closed.map(({ reason }) => reason) };
  }

  it('has 16,384 bytes', async () => {
    const envelope = say(sized(16_000)).length - 16_000;
    expect(await sent(say(sized(16_384 - envelope)))).toEqual({ heard: 1, closed: [] });
    expect(await sent(say(sized(16_385 - envelope)))).toEqual({ heard: 0, closed: ['MessageTooLarge'] });
  });

  it('has 32 levels', async () => {
    expect(await sent(say(nested(32) as Data))).toEqual({ heard: 1, closed: [] });
    expect(await sent(say(nested(33) as Data))).toEqual({ heard: 0, closed: ['Malformed'] });
  });

  it.each([['text'], [new Uint8Array(0)], [say({ undeclared: 1 })]])(
    'that does not decode is Malformed',
    async (bad) => {
      expect(await sent(bad)).toEqual({ heard: 0, closed: ['Malformed'] });
    },
  );

  it('that is too large is stopped by the SDK, which stays connected', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    expect(() => ann.room.send('say', sized(16_384) as never)).toThrow('MessageTooLarge');
    await sim.run(100);
    expect([ann.room.status, closings(sim)]).toEqual(['connected', []]);
  });
});
