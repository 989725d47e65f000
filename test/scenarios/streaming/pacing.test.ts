import { defineWorld, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, enter, start } from '../support.ts';

const worldWith = (limits) =>
  defineWorld({
    kinds: { ball: { shape: sphere(0.05), grab: {} } },
    objects: { ball: { kind: 'ball', position: [0, 1.2, -0.4] } },
    limits,
  });

async function crowd(count, limits) {
  const sim = await start(worldWith(limits));
  const actors = [];
  for (let i = 0; i < count; i++) actors.push(await enter(sim, { latencyMs: 10 }));
  const wave = (nowMs) => {
    for (const actor of actors)
      actor.pose({ right: at([0.4 * Math.sin(nowMs / 500), 1.2 + 0.3 * Math.cos(nowMs / 500), -0.3]) });
  };
  async function rates() {
    await sim.run(500, wave);
    const before = actors.map(({ link }) => link.messagesUp);
    await sim.run(2000, wave);
    return actors.map(({ link }, i) => (link.messagesUp - before[i]) / 2);
  }
  return { sim, actors, wave, rates };
}

describe('the message budget', () => {
  it('leaves a room that is within it at the full rate', async () => {
    const { rates } = await crowd(4, { messageBudget: 130 });
    for (const rate of await rates()) expect(rate).toBeCloseTo(30, 0);
  });

  it('slows those who hold nothing first, and speeds them up again when others leave', async () => {
    const { sim, actors, rates } = await crowd(10, { messageBudget: 150 });
    expect((await actors[0].take('ball')).ok).toBe(true);
    const [holder, ...others] = await rates();
    // One echo of the room's probe comes in those two seconds.
    expect(holder - 0.5).toBeCloseTo(30, 0);
    expect(others.reduce((sum, rate) => sum + rate, holder)).toBeLessThanOrEqual(150);
    expect(Math.min(...others)).toBeGreaterThanOrEqual(8);

    await sim.settle(actors[0].right.release());
    await sim.evict();
    for (const actor of actors.splice(4)) actor.room.leave();
    for (const rate of await rates()) expect(rate).toBeCloseTo(30, 0);
  });

  it('shows a slowed player moving on every frame, with no steps', async () => {
    const { sim, actors, wave } = await crowd(10, { messageBudget: 120 });
    await sim.run(3000, wave);
    const hand = actors[0].room.players.get(actors[1].id).right;
    const steps = [];
    let last = null;
    await sim.run(3000, (nowMs) => {
      wave(nowMs);
      if (last) steps.push(Math.hypot(hand.position[0] - last[0], hand.position[1] - last[1]));
      last = [...hand.position];
    });
    // The hand itself covers 6.7 to 8.9 mm a frame.
    expect(Math.min(...steps)).toBeGreaterThan(0.005);
    expect(Math.max(...steps)).toBeLessThan(0.011);
  });
});

describe('send timing', () => {
  it.each([0, 7, 19, 40])('has a pose wait under half a tick at the room, at %s ms one way', async (latencyMs) => {
    const sim = await start(worldWith({}));
    const ann = await enter(sim, { latencyMs });
    const bob = await enter(sim);
    const move = (nowMs) => {
      for (const actor of [ann, bob]) actor.pose({ right: at([0.4 * Math.sin(nowMs / 300), 1.2, -0.3]) });
    };
    await sim.run(7000, move);
    const waits = [];
    const arrivals = [];
    ann.link.tap = (direction) => void (direction === 'up' && arrivals.push(sim.nowMs + latencyMs));
    bob.link.tap = (direction) => {
      while (direction === 'down' && arrivals[0] <= sim.nowMs) waits.push(sim.nowMs - arrivals.shift());
    };
    await sim.run(1000, move);
    expect(waits.length).toBeGreaterThanOrEqual(28);
    expect(Math.max(...waits)).toBeLessThan(16);
  });
});
