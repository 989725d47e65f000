import { vec3 } from 'gl-matrix';
import { defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { type Actor, distance, enter, start, yaw } from '../support.ts';

const world = defineWorld({ kinds: {}, objects: {}, fingers: true });
const TIPS = [4, 9, 14, 19, 24];
const WRIST = [0.25, 1.2, -0.2];
const BONES = [
  [0.04, 0.032, 0.027],
  [0.04, 0.024, 0.022],
  [0.045, 0.028, 0.024],
  [0.041, 0.026, 0.024],
  [0.032, 0.02, 0.021],
];

/** A right hand with each finger curled from 0, flat, to 1, a fist. */
function hand(curl: (finger: number) => number, turn = 0) {
  const local = [[0, 0, 0]];
  for (const [finger, bones] of BONES.entries()) {
    const x = -0.045 + 0.021 * finger;
    if (finger > 0) local.push([x * 0.6, 0, -0.035]);
    let point = [x, 0, finger === 0 ? -0.025 : -0.09];
    local.push(point);
    let angle = 0;
    for (const [bone, length] of bones.entries()) {
      angle += curl(finger) * [1.3, 1.6, 1][bone] * (finger === 0 ? 0.5 : 1);
      const step =
        finger === 0 ? [-Math.cos(angle + 0.7), 0, -Math.sin(angle + 0.7)] : [0, -Math.sin(angle), -Math.cos(angle)];
      point = vec3.scaleAndAdd([0, 0, 0], point, step, length);
      local.push(point);
    }
  }
  const rotation = yaw(turn);
  const joints = local.flatMap((point) => vec3.add([0, 0, 0], WRIST, vec3.transformQuat([0, 0, 0], point, rotation)));
  return { position: WRIST, rotation, joints };
}

const joint = (joints, index) => joints.slice(3 * index, 3 * index + 3);
const worst = (seen, real, indexes) => Math.max(...indexes.map((i) => distance(joint(seen, i), joint(real, i))));
const seenBy = (observer: Actor<typeof world>, player) => observer.room.joints(player.id, 'right');

async function pair(game = world) {
  const sim = await start(game);
  return { sim, ann: await enter(sim, { latencyMs: 30 }), bob: await enter(sim, { latencyMs: 30 }) };
}

describe('finger tracking', () => {
  it.each([0, 0.2, 0.5, 0.8, 1])(
    'shows a hand curled by %s with tips within 5 mm and all joints within 1.5 cm',
    async (curl) => {
      const { sim, ann, bob } = await pair();
      const right = hand(() => curl, 1);
      ann.pose({ right });
      await sim.run(1000);
      expect(worst(seenBy(bob, ann), right.joints, TIPS)).toBeLessThan(0.005);
      expect(worst(seenBy(bob, ann), right.joints, [...Array(25).keys()])).toBeLessThan(0.015);
      expect(bob.room.joints(ann.id, 'left')).toBeNull();
      expect(worst(seenBy(ann, ann), right.joints, TIPS)).toBeLessThan(1e-6);
    },
  );

  it('keeps the tips within 1 cm of a path that they really took while every finger drums', async () => {
    const { sim, ann, bob } = await pair();
    const recent = [];
    let error = 0;
    await sim.run(3000, (nowMs) => {
      const right = hand((finger) => 0.5 + 0.5 * Math.sin(nowMs / 120 + finger));
      ann.pose({ right });
      recent.push(right.joints);
      const seen = recent.length > 120 && seenBy(bob, ann);
      if (seen) error = Math.max(error, Math.min(...recent.slice(-20).map((real) => worst(seen, real, TIPS))));
    });
    expect(error).toBeGreaterThan(0);
    expect(error).toBeLessThan(0.01);
  });

  it('adds at most 20 bytes to a message, however wildly the joints move', async () => {
    const largest = async (fingers) => {
      const { sim, ann, bob } = await pair();
      const sizes = { up: 0, down: 0 };
      const move = (nowMs) => {
        const { joints, ...pose } = hand(() => 0.5, (nowMs % 200) / 1000);
        const wild = joints.map((value, i) => value + 0.03 * Math.sin(nowMs * (i + 1)));
        ann.pose({ right: fingers ? { ...pose, joints: wild } : pose });
      };
      await sim.run(500, move);
      for (const [actor, way] of [
        [ann, 'up'],
        [bob, 'down'],
      ] as const) {
        actor.link.tap = (direction, bytes) => {
          if (direction === way) sizes[way] = Math.max(sizes[way], bytes.length);
        };
      }
      await sim.run(2000, move);
      return sizes;
    };
    const [bare, fingered] = [await largest(false), await largest(true)];
    for (const way of ['up', 'down']) {
      expect(fingered[way] - bare[way]).toBeGreaterThan(15);
      expect(fingered[way] - bare[way]).toBeLessThanOrEqual(20);
    }
  });

  it('lets the room sleep, and shows a late joiner the hand after an eviction', async () => {
    const { sim, ann, bob } = await pair();
    ann.pose({ right: hand(() => 0.3) });
    await sim.run(3000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    const cat = await enter(sim);
    await sim.run(1000);
    expect(worst(seenBy(cat, ann), hand(() => 0.3).joints, TIPS)).toBeLessThan(0.005);
    ann.pose({ right: hand(() => 0.9) });
    await sim.run(500);
    for (const observer of [bob, cat])
      expect(worst(seenBy(observer, ann), hand(() => 0.9).joints, TIPS)).toBeLessThan(0.005);
  });

  it('shows none once the hand takes up a controller, or when its joints are unusable', async () => {
    const { sim, ann, bob } = await pair();
    for (const joints of [undefined, [1, 2, 3], Array(75).fill(Number.NaN)]) {
      ann.pose({ right: hand(() => 0.3) });
      await sim.run(1000);
      expect(seenBy(bob, ann)).not.toBeNull();
      ann.pose({ right: { ...hand(() => 0.3), joints } });
      await sim.run(300);
      expect(seenBy(bob, ann)).toBeNull();
      expect(bob.room.players.get(ann.id).right).not.toBeNull();
    }
  });

  it('is off unless the world asks for it', async () => {
    const { sim, ann, bob } = await pair(defineWorld({ kinds: {}, objects: {} }) as never);
    ann.pose({ right: hand(() => 0.3) });
    await sim.run(1000);
    expect(seenBy(bob, ann)).toBeNull();
  });
});
