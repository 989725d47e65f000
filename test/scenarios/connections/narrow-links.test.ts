import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, start, yaw } from '../support.ts';
import { closings } from './hall.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    ball: { shape: sphere(0.05), body: { mass: 0.2 } },
    bell: { shape: box(0.1, 0.1, 0.1), interact: true, grab: {} },
  },
  objects: { floor: FLOOR, bell: { kind: 'bell', position: [0.2, 1.2, -0.4] } },
});

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Six players dance and balls are tossed about, in front of Ann. */
async function party({ latencyMs = 40, jitterMs = 10, annMoves = true } = {}) {
  const sim = await start(world, { frameHz: 30 });
  const ann = await enter(sim, { latencyMs, jitterMs });
  const dancers = [];
  for (let i = 0; i < 6; i++) dancers.push(await enter(sim));
  const balls = [0, 1, 2, 3].map((i) => sim.server.spawn('ball', { position: [3 + i, 1, 3] }).id);
  let frames = 0;
  const frame = (nowMs) => {
    for (const [i, actor] of (annMoves ? [ann, ...dancers] : dancers).entries()) {
      const [t, size] = [nowMs / 400 + i, actor === ann ? 0.05 : 0.4];
      const sway = [size * Math.sin(t), 0.1 * Math.sin(1.7 * t), size * Math.cos(t)];
      const part = (place, phase) => at(plus(place, sway), yaw(Math.sin(t + phase)));
      actor.pose({ head: part([0, 1.6, 0], 0), left: part([-0.25, 1.2, -0.2], 1), right: part([0.2, 1.2, -0.4], 2) });
    }
    if (++frames % 15 === 0) sim.server.objects.get(balls[(frames / 15) % 4]).push({ linear: [0, 4, 0] });
  };
  /** Plays on. With `asking`, Ann makes a request four times a second. */
  async function play(durationMs, asking = false) {
    const before = { down: ann.link.bytesDown, frames: ann.link.messagesDown, up: ann.link.messagesUp };
    const [waits, errors, drawn] = [[], [], new Set()];
    await sim.run(durationMs, (nowMs) => {
      frame(nowMs);
      errors.push(distance(ann.room.players.get(dancers[0].id).head.position, dancers[0].where('head')));
      drawn.add(String(ann.room.players.get(dancers[0].id).head.position));
      if (asking && frames % 8 === 0) void ann.right.interact('bell').then(() => waits.push(sim.nowMs - nowMs));
    });
    const perSecond = (count) => (1000 * count) / durationMs;
    return {
      waits,
      errors,
      placesDrawn: perSecond(drawn.size),
      bytesDown: perSecond(ann.link.bytesDown - before.down),
      framesDown: perSecond(ann.link.messagesDown - before.frames),
      messagesUp: perSecond(ann.link.messagesUp - before.up),
    };
  }
  async function expectAgreement(closed = []) {
    await sim.run(8000);
    for (const dancer of dancers) expectNear(ann.room.players.get(dancer.id).head.position, dancer.where('head'));
    for (const id of balls) expectNear(ann.room.objects.get(id).position, sim.server.objects.get(id).position);
    expect([sim.asleep, closings(sim)]).toEqual([true, closed]);
  }
  await play(1000);
  return { sim, ann, dancers, play, expectAgreement, usual: await play(3000) };
}

describe('a downlink that is narrower than the stream', () => {
  it.each([
    [0.9, 40],
    [0.5, 40],
    [0.5, 120],
    [0.3, 40],
  ])('at %f of it, %i ms away, answers within 500 ms while others still move', async (share, latencyMs) => {
    const { ann, play, usual, expectAgreement } = await party({ latencyMs });
    ann.link.downBytesPerSecond = share * usual.bytesDown;
    const { waits, placesDrawn, bytesDown } = await play(30_000, true);
    expect(waits.length).toBeGreaterThan(100);
    expect(quantile(waits, 0)).toBeGreaterThanOrEqual(2 * latencyMs);
    expect(quantile(waits, 0.5)).toBeLessThan(500);
    expect(placesDrawn).toBeGreaterThan(share < 0.5 ? 5 : 20);
    expect(bytesDown).toBeGreaterThan(0.7 * ann.link.downBytesPerSecond);
    await expectAgreement();
  });

  it('costs no more messages from a client that streams, and few from one that watches', async () => {
    for (const annMoves of [true, false]) {
      const { ann, play, usual } = await party({ annMoves });
      expect(usual.messagesUp).toBeLessThan(annMoves ? 30.5 : 0.5);
      ann.link.downBytesPerSecond = usual.bytesDown / 2;
      // While objects move, the room times the link every two seconds.
      expect((await play(15_000)).messagesUp).toBeLessThan(annMoves ? 30.1 + 0.5 : 1);
    }
  });

  it('gets every tick again once it has widened, through joins, drops and leaves', async () => {
    const { sim, ann, dancers, play, usual, expectAgreement } = await party();
    ann.link.downBytesPerSecond = usual.bytesDown / 2;
    await play(3000);
    dancers[1].link.cut(300);
    const visitor = await enter(sim);
    expect((await play(3000)).framesDown).toBeLessThan(20);
    visitor.room.leave();
    ann.link.downBytesPerSecond = Infinity;
    await play(12_000);
    const { framesDown, errors } = await play(15_000);
    expect(framesDown).toBeGreaterThan(29);
    expect(quantile(errors, 0.99)).toBeLessThan(0.25);
    await expectAgreement(['Left']);
  });

  it('must have a rate above 0', async () => {
    const sim = await start(world);
    await expect(sim.join({ downBytesPerSecond: 0 })).rejects.toThrow('downBytesPerSecond: expected a number above 0');
  });
});

describe('a wide link gets every tick', () => {
  it.each([
    ['with jitter', ({ ann }) => (ann.link.jitterMs = 120)],
    ['after a stall', ({ ann }) => ann.link.stall(1500)],
    ['after a jump of the clock', ({ sim }) => sim.jumpClock(-60_000)],
  ])('%s', async (_name, disturb) => {
    const room = await party();
    disturb(room);
    expect((await room.play(5000)).framesDown).toBeGreaterThan(29);
  });

  it('some seconds after its route has got longer', async () => {
    const { ann, play } = await party();
    ann.link.latencyMs += 300;
    expect((await play(12_000)).framesDown).toBeGreaterThan(12);
    expect((await play(3000)).framesDown).toBeGreaterThan(29);
  });
});
