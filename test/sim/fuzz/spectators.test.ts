import { expect, it } from 'vitest';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { upstream } from '../../../shared/wire/upstream.ts';
import { expectInStep, heard, world } from '../../scenarios/spectators/theatre.ts';
import { at, enter, start } from '../../scenarios/support.ts';
import { Dice } from '../soak/dice.ts';
import { MESSAGES, mutate, nonsense, SEED } from './corpus.ts';

/** Most of them end a connection, and a new one costs a frame. */
const COUNT = Math.ceil(MESSAGES / 20);

function compose(dice: Dice): Uint8Array {
  const queue = dice.chance(0.5) ? { bytesPerSecond: dice.below(5000), readMs: dice.below(65_536) } : undefined;
  const ack = { type: 'ack', ack: { bytes: dice.below(2 ** 31), queue }, withPacket: false } as const;
  const writer = new BitWriter();
  writer.writeFlag(true);
  upstream.write(writer, dice.chance(0.3) ? nonsense(upstream, dice) : ack);
  return dice.chance(0.3) ? mutate(writer.toBytes(), dice) : writer.toBytes();
}

it.each([false, true])(`a spectator's ${COUNT} random messages change nothing, with relays %s`, async (relays) => {
  const dice = new Dice(SEED);
  const sim = await start(world, { relays, frameHz: 30 });
  const actor = await enter(sim);
  const honest = await sim.watch();
  const drops = [heard(honest, 'dropped'), actor.log('dropped')];
  const { data } = sim.server;
  let eve = await sim.watch();
  let closes = 0;
  for (let sent = 0; sent < COUNT; sent++) {
    if (eve.status === 'closed') {
      closes++;
      sim.setFrames(eve, false);
      eve = await sim.watch();
    }
    sim.link(eve).inject(compose(dice));
    await sim.run(34, (nowMs) => actor.pose({ right: at([0.25, 1.2 + 0.2 * Math.sin(nowMs / 200), -0.2]) }));
  }
  await sim.run(2000);
  expectInStep(sim, honest);
  expect([drops.flat(), sim.server.data, sim.server.claimed, sim.server.players.size]).toEqual([[], data, [], 1]);
  expect(closes).toBeGreaterThan(COUNT / 10);
  expect(closes).toBeLessThan(COUNT * 0.8);
});
