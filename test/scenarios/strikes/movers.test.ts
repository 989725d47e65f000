import { vec3 } from 'gl-matrix';
import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const HALF = [0.5, 0.5, 0.03];
const shape = box(2 * HALF[0], 2 * HALF[1], 2 * HALF[2]);
const body = { mass: 0.1, restitution: 0.5, gravityScale: 0 };
const PLACE = [0, 1.2, -2];

/** Each crosses the line of the throw, which is along -Z, and clears it again. */
const MOVERS = {
  blade: {
    kind: { shape, handle: { type: 'wheel', axis: [0, 0, 1], pivot: [0.7, 0, 0] } },
    from: PLACE,
    go: (mover) => mover.setTravel(50, 10_000),
  },
  door: {
    kind: { shape, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 6] } },
    from: plus(PLACE, [-2, 0, 0]),
    go: (mover) => mover.setTravel(6, 3000),
  },
  drone: { kind: { shape }, from: plus(PLACE, [-2, 0, 0]), go: () => {} },
};

describe.each(Object.keys(MOVERS))('past a moving %s', (name) => {
  const { kind, from, go } = MOVERS[name];
  const world = defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      mover: kind,
      bat: { shape: box(0.2, 0.2, 0.02), grab: { points: { grip: {} } }, strike: { hits: ['ball'] } },
      ball: { shape: sphere(0.04), body, grab: {} },
      stone: { shape: sphere(0.04), body, grab: {} },
    },
    objects: {
      floor: FLOOR,
      mover: { kind: 'mover', position: from },
      bat: { kind: 'bat', position: [0, 1.2, 0.1] },
      ball: { kind: 'ball', position: [0, 1.2, -0.3] },
      stone: { kind: 'stone', position: [0, 1.2, -0.3] },
    },
    spawns: [[0, 0, 0]],
  });

  async function play(how: string, id: string, latencyMs: number, waitMs: number) {
    let startMs = Infinity;
    const onTick = (room) => {
      if (name === 'drone' && room.nowMs > startMs)
        room.objects.get('mover').steer({ position: plus(from, [2, 0, 0], (room.nowMs - startMs) / 1000) });
    };
    const sim = await start(world, { rules: { onTick } });
    sim.server.objects.get(id === 'ball' ? 'stone' : 'ball').destroy();
    const ann = await enter(sim, { latencyMs });
    expect((await ann.take(how === 'struck' ? 'bat' : id)).ok).toBe(true);
    await sim.run(1000);
    startMs = sim.server.nowMs;
    sim.server.stayAwake(4000);
    go(sim.server.objects.get('mover'));
    await sim.run(waitMs);
    if (how === 'thrown') void ann.right.release({ linear: [0, 0, -3] });

    const [ball, mover] = [ann.room.objects.get(id), ann.room.objects.get('mover')];
    const seen = { inside: false, turned: false };
    const fromMs = sim.nowMs;
    let farthest = 0;
    await sim.run(1700, (nowMs) => {
      if (how === 'struck') ann.pose({ right: at([0, 1.2, Math.max(-0.35, 0.1 - (nowMs - fromMs) / 400)]) });
      const [x, y, z, w] = mover.rotation;
      const local = vec3.transformQuat([0, 0, 0], plus(ball.position, mover.position, -1), [-x, -y, -z, w]);
      seen.inside ||= HALF.every((half, axis) => Math.abs(local[axis]) < half - (axis < 2 ? 0.04 : 0));
      farthest = Math.min(farthest, ball.position[2]);
      seen.turned ||= ball.position[2] > farthest + 0.03;
    });
    const { position, velocity } = sim.server.objects.get(id);
    const result = {
      ...seen,
      passed: position[2] < -2 && Math.abs(velocity.linear[0]) < 0.01,
      drawnPast: farthest < -2.1,
    };
    sim.dispose();
    return { ...result, cameBack: position[2] > -1.9 };
  }

  test.each([
    ['struck', 'ball', 65],
    ['struck', 'ball', 150],
    ['thrown', 'ball', 150],
    ['thrown', 'stone', 65],
    ['thrown', 'stone', 150],
  ])('a %s %s is drawn faring as it does, at %i ms one way', async (how, id, latencyMs) => {
    const plays = [];
    for (let waitMs = 0; waitMs < 1300; waitMs += 165)
      plays.push({ waitMs, ...(await play(how, id, latencyMs, waitMs)) });
    expect([plays.some(({ passed }) => passed), plays.some(({ cameBack }) => cameBack)]).toEqual([true, true]);
    const wrong = plays.filter(
      (each) => each.inside || (each.passed && each.turned) || (each.cameBack && each.drawnPast),
    );
    expect(wrong).toEqual([]);
  });
});
