import { expect, it } from 'vitest';
import { demoWords } from '../../../demo/client/words.ts';
import { CARD_TABLE } from '../../../demo/stations/cards/world.ts';
import { openDesks } from '../../unit/three/desk.ts';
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

it('says what is true of each card, lets a dropped one fall, and keeps a hand through another deal', async () => {
  const { sim, sit, run, server } = await openDesks(40, 30);
  async function join(x) {
    const words = {};
    const desk = await sit([x, Z + 0.85], { hud: { words } });
    Object.assign(words, demoWords(desk.room));
    return desk;
  }
  async function promptAt(desk, target) {
    desk.hover(target);
    await run(200);
    return desk.view.hud.prompt;
  }
  const [ann, bob] = [await join(X), await join(X - 0.9)];
  const hand = () => cardsOf(ann).map((card) => `${card.id} ${card.private.face}`);
  await ann.click('deck');
  const dealt = hand();
  const [first, second] = cardsOf(ann).map(({ id }) => id);
  expect(await promptAt(bob, first)).toBe('That is another player’s card');

  await ann.click(first);
  expect(await promptAt(ann, [X - 1.5, 1.2, Z - 1])).toMatch(/^Only you can see/);
  await ann.key('KeyX');
  await run(1000);
  expect(server(first).position[1]).toBeLessThan(0.92);
  expect(await promptAt(ann, 'deck')).toBe('[Click] lays your cards out again');
  await ann.click('deck');
  expect(hand()).toEqual(dealt);

  await ann.click(second);
  await ann.key('KeyE');
  expect(await promptAt(ann, [X - 1.5, 1.2, Z - 1])).toBe('Everyone can see this card');
  await ann.click([X + 0.3, 0.9, Z + 0.2]);
  expect(await promptAt(bob, second)).toBe('[Click] takes the card');
  await ann.click('deck');
  expect(hand().map((card) => dealt.includes(card))).toEqual([true, true, false]);
  for (let waitedMs = 0; !sim.asleep && waitedMs < 15_000; waitedMs += 500) await run(500);
  expect(sim.asleep).toBe(true);
});

it('tells a fifth player to wait, and takes nobody’s cards', async () => {
  const { holder, observer, join } = await visit(0, [X - 0.2, Z + 0.85]);
  const answers = [];
  for (let i = 0; i < 5; i++) {
    const visitor = [holder, observer][i] ?? (await join([X, Z + 0.85]));
    await visitor.move('right', [X, 1, Z]);
    answers.push(await visitor.ask(visitor.room.hands.right.interact('deck')));
  }
  expect(answers.at(-1)).toMatchObject({ ok: false, message: expect.stringMatching(/^Four players/) });
  expect(seenBy(holder)).toEqual(Array.from({ length: 12 }, (_, i) => i < 3));
});
