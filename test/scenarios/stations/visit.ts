import { mat4, quat, vec3 } from 'gl-matrix';
import { simulate } from 'handhold/testing';
import { expect } from 'vitest';
import { rules } from '../../../demo/rules.ts';
import { POINTING } from '../../../demo/stations/parts.ts';
import { world } from '../../../demo/world.ts';

export const ROUND_TRIPS = [0, 200];
const FIELDS = [
  'kind',
  'heldBy',
  'claimedBy',
  'linkedTo',
  'attachedTo',
  'socket',
  'grabbable',
  'health',
  'state',
  'usedBy',
  'data',
];
const fieldsOf = (object) => Object.fromEntries(['id', ...FIELDS].map((name) => [name, object[name]]));

/** The rotation of a hand whose controller points from one place at another. */
export function pointing(from, to) {
  const aim = mat4.getRotation([0, 0, 0, 1], mat4.targetTo(mat4.create(), from, to, [0, 1, 0]));
  return quat.multiply(aim, aim, POINTING);
}

/** The demo's room, with a holder standing at a station and an observer beside them. */
export async function visit(roundTripMs, [x, z]) {
  const sim = await simulate(world, { rules, seed: 1 });
  const visitors = [];
  const run = (ms, each?) => {
    let startMs: number;
    return sim.run(ms, (nowMs) => {
      startMs ??= nowMs;
      each?.(Math.min(1, (nowMs - startMs + 12) / ms));
      for (const { room, poses } of visitors) room.setPose(poses);
    });
  };

  async function join(at = [0, 3]) {
    const room = await sim.join({ latencyMs: roundTripMs / 2 });
    const pose = (dx, y) => ({ position: [at[0] + dx, y, at[1]], rotation: [...POINTING] });
    const poses = {
      head: { position: [at[0], 1.6, at[1]], rotation: [0, 0, 0, 1] },
      left: pose(-0.2, 1.3),
      right: pose(0.2, 1.3),
    };
    sim.server.players.get(room.me.id).teleport([at[0], 0, at[1]]);
    await run(roundTripMs + 50);
    const visitor = {
      room,
      poses,
      id: room.me.id,
      /** Moves a hand in a straight line. */
      async move(side, to, rotation = poses[side].rotation, ms = 300) {
        const from = structuredClone(poses[side]);
        await run(ms, (t) => {
          vec3.lerp(poses[side].position, from.position, to, t);
          quat.slerp(poses[side].rotation, from.rotation, rotation, t);
        });
        await run(25);
      },
      /** Walks in a straight line, hands and all, and then turns. */
      async walk([toX, toZ], rotation) {
        const from = structuredClone(poses);
        const way = [toX - from.head.position[0], 0, toZ - from.head.position[2]];
        await run(1200, (t) => {
          for (const name in poses) vec3.scaleAndAdd(poses[name].position, from[name].position, way, t);
        });
        poses.head.rotation = rotation;
        await run(roundTripMs + 100);
      },
      /** Waits for an answer while everyone goes on streaming. */
      async ask(request) {
        let answer: unknown;
        request.then((value) => (answer = value));
        await run(roundTripMs + 120);
        return answer;
      },
      async take(side, id, at = [...room.objects.get(id).position]) {
        await visitor.move(side, at);
        expect(await visitor.ask(room.hands[side].grab(id))).toEqual({ ok: true, target: id });
      },
      async letGo(side, velocity?) {
        expect(await visitor.ask(room.hands[side].release(velocity))).toMatchObject({ ok: true });
      },
    };
    visitors.push(visitor);
    await run(100);
    return visitor;
  }

  function expectAgreement() {
    for (const [index, { room }] of visitors.entries()) {
      expect([...room.objects.keys()].sort()).toEqual([...sim.server.objects.keys()].sort());
      for (const truth of sim.server.objects.values()) {
        const seen = room.objects.get(truth.id);
        const label = `${truth.id} for visitor ${index}`;
        expect(fieldsOf(seen), label).toEqual(fieldsOf(truth));
        expect(vec3.distance(seen.position, truth.position), label).toBeLessThan(0.004);
        expect(Math.abs(quat.dot(seen.rotation, truth.rotation)), label).toBeGreaterThan(Math.cos(0.005));
        expect(Math.abs(seen.travel - truth.travel), label).toBeLessThan(0.01);
      }
    }
  }

  const holder = await join([x, z]);
  const observer = await join([x + 0.5, z + 0.1]);
  return {
    sim,
    run,
    holder,
    observer,
    join,
    server: (id) => sim.server.objects.get(id),
    /** Lets the room fall asleep, and checks that all three visitors then see what it holds. */
    async finish() {
      await run(500);
      for (let waitedMs = 0; !sim.asleep && waitedMs < 15_000; waitedMs += 500) await run(500);
      expect(sim.asleep, 'the room sleeps').toBe(true);
      await run(roundTripMs + 500);
      expect(visitors).toHaveLength(3);
      expectAgreement();
    },
  };
}
