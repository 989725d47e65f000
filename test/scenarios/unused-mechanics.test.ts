import { box, defineWorld } from 'handhold';
import { simulate } from 'handhold/testing';
import { expect, onTestFinished, test } from 'vitest';
import { FLOOR, FLOOR_KIND } from './support.ts';

const shape = box(0.1, 0.1, 0.1);
const UNUSED_KINDS = {
  lever: { shape, use: { state: 'up', actions: { up: { next: 'down' } } } },
  drone: { shape, target: {} },
};

/** Everything that a game can learn from the methods of use and lock-on, online and off. */
async function outcomes(kinds) {
  const world = defineWorld({
    kinds: { floor: FLOOR_KIND, ...kinds },
    objects: { floor: FLOOR },
    messages: { toObject: { dial: { to: 'number' } } },
  });
  const sim = await simulate(world);
  onTestFinished(sim.dispose);
  const room = await sim.join();
  const seen = [];
  room.on('rejected', (event) => seen.push(event));
  room.addStep('spin', () => ({}));
  const calls = [
    ...[undefined, 'floor', 'nothing'].flatMap((id) => [() => room.use(id), () => room.lock(id)]),
    ...['floor', 'nothing'].map((id) => () => room.tell(id, 'dial', { to: 1 })),
    () => room.cancelUse(),
    () => room.switchTarget(),
    () => room.unlock(),
  ];
  expect(() => room.tell('floor', 'dial', { to: 'one' })).toThrow('dial.to: expected a finite number');
  for (const call of calls) seen.push(await sim.settle(call()));
  room.leave();
  for (const call of calls) seen.push(await sim.settle(call()));
  return { seen, members: Object.keys(room), prompt: room.prompt, using: { ...room.using }, pool: room.lockPool };
}

test('a mechanic that the world does not use answers as it would if it were loaded', async () => {
  const unused = await outcomes({});
  expect(unused).toEqual(await outcomes(UNUSED_KINDS));
  const reasons = ['ObjectInvalid', 'NoTarget', 'NotUsable', 'NotOwner', undefined, 'Disconnected'];
  expect([...new Set(unused.seen.map(({ reason }) => reason))]).toEqual(reasons);
});
