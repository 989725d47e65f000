import { box } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor } from '../manipulation/stage.ts';
import { enter, start } from '../support.ts';

describe.each([0.001, 0.0003])('a deck of 52 cards, each %f m thick', (thickness) => {
  async function dealt() {
    const sim = await start(
      onFloor({
        kinds: {
          card: { shape: box(0.063, thickness, 0.088), body: { mass: 0.002 }, grab: {} },
          die: { shape: box(0.02, 0.02, 0.02), body: { mass: 0.01 } },
        },
        objects: {},
      }),
    );
    await sim.join();
    const cards = Array.from({ length: 52 }, (_, i) =>
      sim.server.spawn('card', { position: [2, (i + 0.55) * 1.05 * thickness, 0] }),
    );
    await sim.run(5000);
    const heights = () => cards.map(({ position }) => position[1]);
    return { sim, cards, heights };
  }

  it('keeps its height and its order, also under a die that is dropped on it', async () => {
    const { sim, heights } = await dealt();
    const die = sim.server.spawn('die', { position: [2, 52 * thickness + 0.05, 0] });
    await sim.run(5000);
    expect(sim.asleep).toBe(true);
    expect(heights()).toEqual(heights().sort((a, b) => a - b));
    expect(heights()[51] / (52 * thickness)).toBeGreaterThan(0.85);
    expect(heights()[51] / (52 * thickness)).toBeLessThan(1.15);
    expect(die.position[1]).toBeGreaterThan(heights()[51]);
  });

  it('keeps the rest in order when the top card is taken', async () => {
    const { sim, cards, heights } = await dealt();
    const ann = await enter(sim);
    ann.onServer.teleport({ position: [2, 0, 0.3] });
    await sim.run(300);
    await ann.move('head', [2, 0.6, 0.3], 600);
    expect(await ann.take(cards[51].id)).toMatchObject({ ok: true });
    await ann.move('right', [2, 0.3, 0.1], 300);
    await sim.run(2000);
    expect(heights()).toEqual(heights().sort((a, b) => a - b));
    expect(heights()[50] / (51 * thickness)).toBeGreaterThan(0.85);
    expect(heights()[50] / (51 * thickness)).toBeLessThan(1.15);
  });
});
