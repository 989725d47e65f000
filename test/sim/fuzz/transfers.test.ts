import { expect, test } from 'vitest';
import { simulate } from '../../../tools/simulator/index.ts';
import { addRoom } from '../../../tools/simulator/simulate.ts';
import { Stage } from '../../../tools/simulator/stage.ts';
import { enter } from '../../scenarios/support.ts';
import { hole, lobby } from '../../scenarios/transfers/links.ts';
import { Dice } from '../soak/dice.ts';

const COUNT = Number(process.env.FUZZ_MESSAGES ?? 3000) / 10;
const JUNK = [null, undefined, -1, 0, 7, 1e300, '', 'putter', '#1', 'SECRET', [], {}, [0, 0, 0], true];

test('a damaged message from another room harms neither the room nor its rows, and is not quoted', async () => {
  const dice = new Dice(Number(process.env.FUZZ_SEED ?? 1));
  const stage = await Stage.open({ frameHz: 30 });
  const sent: string[] = [];
  const post = { deliver: (_to: string, text: string) => new Promise<never>(() => sent.push(text)) };
  const { simulation: near } = addRoom(stage, lobby, {}, { post, hostOf: () => undefined });
  const ann = await enter(near);
  await ann.take('putter');
  near.server.transfer([ann.onServer, near.server.objects.get('ball')], 'hole');
  await near.run(100);
  near.dispose();

  const replies = new Set<string>();
  for (let round = 0; round < COUNT / 20; round++) {
    const { simulation: far, host } = addRoom(await Stage.open({ frameHz: 30 }), hole, {});
    for (let count = 0; count < 20; count++) {
      const message = { ...JSON.parse(sent[0]), id: String(count) };
      if (dice.chance(0.7)) Object.assign(message, { type: 'commit', passes: [`pass..${count}`] });
      const places: [object, string][] = [];
      const list = (holder: unknown): void => {
        for (const [key, value] of holder && typeof holder === 'object' ? Object.entries(holder) : []) {
          places.push([holder as object, key]);
          list(value);
        }
      };
      list(message);
      const [holder, key] = dice.pick(places);
      holder[key] = dice.pick(JUNK);
      host.answer(JSON.stringify(message), (outcome) => replies.add(JSON.parse(outcome.value).type));
    }
    await far.run(70);
    expect(JSON.stringify(far.logs.filter(({ event }) => event === 'transferUnreadable'))).not.toContain('SECRET');
    (await simulate(hole, { storage: far.storage })).dispose();
    far.dispose();
  }
  expect([...replies]).toEqual(expect.arrayContaining(['later', 'done']));
});
