import { expect, it } from 'vitest';
import { receive } from '../../../client-sdk/core/client.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { pensSchema } from '../../../shared/mechanics/pens/schema.ts';
import { BitWriter, MalformedError } from '../../../shared/wire/bits.ts';
import { endRecords, startFrame, writeRecords } from '../../../worker/room/replication/framing.ts';
import { dash, listOf, studio } from '../../scenarios/pens/studio.ts';
import { Dice } from '../soak/dice.ts';
import { MESSAGES, nonsense, SEED } from './corpus.ts';

// The other fuzzers send these messages too, but in a world that has no pens to act on them.
const ROUNDS = MESSAGES / 5;
const anyOf = (codecs, dice: Dice) => {
  const [type, codec] = dice.pick(Object.entries<never>(codecs));
  return { ...nonsense<object>(codec, dice), type };
};

it(`a room takes ${ROUNDS} senseless requests from one who holds a pen, and stores what others are shown`, async () => {
  const { sim, ann, bob } = await studio({ frameHz: 30 });
  const { client } = internalsOf(ann.room);
  const dice = new Dice(SEED);
  const start = { pen: client.scene.byId.get('pen').index, object: null, onCanvas: false, scale: 1, isResent: false };
  const answers = new Set<string>();
  for (let round = 0; round < ROUNDS; round++) {
    const request = anyOf(pensSchema.requests, dice);
    // An undo would leave nothing to compare.
    if (request.type === 'erase' && round > ROUNDS / 2) continue;
    // Most of a request has to be right for the rest to be looked at.
    const likely = { hand: 1, key: 1, from: dice.below(3), ends: dice.chance(0.3) };
    const first = { start, steps: [[600, 2400, -740], ...(request.steps ?? [])] };
    if (request.type === 'draw') Object.assign(request, dice.some(likely, 0.8), dice.some(first));
    const answered = (refusal) => answers.add(refusal ?? 'ok');
    void client.act(() =>
      client.prediction.submit({ type: request.type, source: null, target: null, answered }, request),
    );
    if (round % 4 === 0) await sim.run(34);
  }
  await sim.settle(ann.right.release());
  await sim.run(200);
  expect([...answers].sort()).toEqual(['InvalidTarget', 'NotOwner', 'NotReachable', 'ok']);
  const shown = listOf(bob.room);
  await sim.crash();
  expect(shown.length).toBeGreaterThan(0);
  expect(listOf(sim.server)).toEqual(shown);
});

it(`a client takes ${ROUNDS} senseless records of strokes, and can draw all that it keeps`, async () => {
  const { ann, bob } = await studio();
  await dash(ann);
  const { client } = internalsOf(bob.room);
  const dice = new Dice(SEED);
  let points = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const frame = writeRecords(startFrame(new BitWriter(), client.roomMs), [anyOf(pensSchema.records, dice)]);
    try {
      receive(client, endRecords(frame, false).toBytes());
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
    }
    bob.room.update();
    const strokes = [...bob.room.liveStrokes, ...[...bob.room.strokes.values()].slice(-1)];
    const numbers = strokes.flatMap((stroke) => stroke.points.flat());
    points += numbers.length / 3;
    expect(numbers.every(Number.isFinite)).toBe(true);
  }
  expect(points).toBeGreaterThan(ROUNDS);
});
