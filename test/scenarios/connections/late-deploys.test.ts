import { describe, expect, it } from 'vitest';
import { DeployWait } from '../../../client-sdk/deploy-wait.ts';
import { enter, start } from '../support.ts';
import { hall, world } from './hall.ts';

const newer = hall({ maxPlayers: 6 });

describe('a page that is ahead of its room', () => {
  it('says why it waits, and gets in once the deploy has reached the room', async () => {
    const sim = await start(world, { frameHz: 10 });
    const closed = (await enter(sim)).log('closed');
    const reasons: string[] = [];
    const page = await sim.join({
      world: newer,
      onWaiting({ reason }) {
        // More refusals than the tries that an unreachable room gets.
        if (reasons.push(reason) === 6) void sim.deploy(newer);
      },
    });
    expect([page.status, reasons]).toEqual(['connected', Array(6).fill('WorldMismatch')]);
    expect(closed).toMatchObject([{ reason: 'ClientOutOfDate' }]);
  });

  it('gives up after six minutes, having left the room time to hibernate', async () => {
    const sim = await start(world, { frameHz: 1 });
    const times: number[] = [];
    const join = sim.join({ world: newer, onWaiting: () => times.push(sim.nowMs) });
    // The simulator stops waiting long before the client does.
    await expect(join).rejects.toThrow('still pending');
    await sim.run(600_000);
    expect(times.at(-1)).toBeGreaterThan(330_000);
    expect(times.at(-1)).toBeLessThan(360_000);
    expect(Math.min(...times.slice(5).map((ms, i) => ms - times[i + 4]))).toBeGreaterThan(10_000);
    expect(sim.server.players.size).toBe(0);
  });

  it('waits for a newer protocol too, and for no other refusal', () => {
    const reasons = ['ServerOutOfDate', 'ClientOutOfDate', 'RoomFull', 'Unauthorized'] as const;
    expect(reasons.filter((reason) => new DeployWait().nextDelayMs(reason, 0))).toEqual(['ServerOutOfDate']);
  });
});
