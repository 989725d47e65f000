import { describe, expect, it } from 'vitest';
import { bareRoom } from './bare.ts';
import { doorman, world } from './hall.ts';

describe('a socket', () => {
  it('is cleaned up once, however many closes and errors are reported for it', async () => {
    const { heard, rules } = doorman();
    const room = await bareRoom(world, rules);
    room.greet('a');
    for (let i = 0; i < 3; i++) room.call((core, nowMs) => core.disconnect('a', nowMs));
    room.call((core, nowMs) => core.disconnect('never seen', nowMs));
    for (let tick = 0; tick < 310; tick++) room.wait(100);
    expect(heard).toEqual(['join @1', 'drop @1', 'leave @1']);
  });

  it('that closes after its player has resumed changes nothing', async () => {
    const { heard, rules } = doorman();
    const room = await bareRoom(world, rules);
    room.greet('old', { account: 'ann' });
    room.greet('new', { account: 'ann' });
    const output = room.call((core, nowMs) => core.disconnect('old', nowMs));
    expect([output.saves.size, output.sends, output.closes]).toEqual([0, [], []]);
    expect(heard).toEqual(['join @1', 'resume @1']);
  });

  it('that never says hello takes no seat and is closed', async () => {
    const room = await bareRoom(world);
    room.open('mute');
    expect(room.wait(13_000).closes).toEqual([]);
    expect(room.wait(1000).closes).toMatchObject([{ socket: 'mute', reason: expect.stringMatching(/^Silent/) }]);
  });
});
