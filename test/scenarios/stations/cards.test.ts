import { expect, it } from 'vitest';
import { CARD_TABLE } from '../../../demo/stations/cards/world.ts';
import { refused } from '../support.ts';
import { visit } from './visit.ts';

const [X, , Z] = CARD_TABLE;
const cardsOf = ({ room }) => [...room.objects.values()].filter(({ kind }) => kind === 'card');
const seenBy = (visitor) => cardsOf(visitor).map((card) => card.private !== null);

it('deals hands that only their players see, until a card is played', async () => {
  const { holder, observer, join, run, finish } = await visit(200, [X - 0.2, Z + 0.85]);
  for (const visitor of [holder, observer]) {
    await visitor.move('right', [X, 1, Z]);
    expect(await visitor.ask(visitor.room.hands.right.interact('deck'))).toMatchObject({ ok: true });
  }
  expect(seenBy(holder)).toEqual([true, true, true, false, false, false]);
  expect(seenBy(observer)).toEqual([false, false, false, true, true, true]);

  const [card] = cardsOf(holder);
  await observer.move('right', [...card.position]);
  expect(await observer.ask(observer.room.hands.right.interact(card.id))).toEqual(refused('Unavailable'));
  await holder.take('right', card.id);
  await holder.ask(holder.room.hands.right.interact());
  await holder.letGo('right');
  await run(200);
  const late = await join();
  expect(seenBy(late)).toEqual([true, false, false, false, false, false]);
  expect(cardsOf(observer)[0].private).toEqual({ face: expect.stringMatching(/^\w+[♠♥♦♣]$/) });
  await finish();
});
