import { defineWorld } from 'handhold';
import { expect } from 'vitest';
import { copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';

const FIELDS = [
  'kind',
  'heldBy',
  'heldWith',
  'claimedBy',
  'linkedTo',
  'offeredTo',
  'attachedTo',
  'socket',
  'grabbable',
  'health',
  'data',
];

/** A world with a floor under it. */
export const onFloor = ({ kinds, objects, ...rest }) =>
  defineWorld({ kinds: { floor: FLOOR_KIND, ...kinds }, objects: { floor: FLOOR, ...objects }, ...rest });

export function degreesBetween(a, b) {
  const dot = Math.abs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) / Math.hypot(...a) / Math.hypot(...b);
  return (2 * Math.acos(Math.min(1, dot)) * 180) / Math.PI;
}

export const turn = (axis, radians) => [...axis.map((part) => part * Math.sin(radians / 2)), Math.cos(radians / 2)];

const fieldsOf = (object) => Object.fromEntries(FIELDS.map((name) => [name, object[name]]));
const posesOf = ({ position, rotation, scale, travel }) => ({
  position: copy(position),
  rotation: [...rotation],
  scale,
  travel,
});
const picture = (room) =>
  new Map([...room.objects].map(([id, object]) => [id, { ...fieldsOf(object), ...posesOf(object) }]));

function expectSame(actual, expected, who) {
  expect([...actual.keys()].sort(), who).toEqual([...expected.keys()].sort());
  for (const [id, object] of expected) {
    const [other, what] = [actual.get(id), `${id} for ${who}`];
    expect(fieldsOf(other), what).toEqual(fieldsOf(object));
    // What follows a hand or a parent inherits the rounding of that pose.
    const tolerance = object.claimedBy || object.attachedTo || object.travel ? 0.005 : 0.0002;
    expect(distance(other.position, object.position), `position of ${what}`).toBeLessThanOrEqual(tolerance);
    expect(degreesBetween(other.rotation, object.rotation), `rotation of ${what}`).toBeLessThanOrEqual(0.5);
    expect(Math.abs(other.scale - object.scale), `scale of ${what}`).toBeLessThanOrEqual(0.01);
    expect(Math.abs(other.travel - object.travel), `travel of ${what}`).toBeLessThanOrEqual(0.005);
  }
}

/** A room with Ann, who acts, and Bob, who watches. */
export async function stage(world, { latencyMs = 50, clientChecks = true, ...options } = {}) {
  const sim = await start(world, options);
  const ann = await enter(sim, { latencyMs, clientChecks });
  const bob = await enter(sim, { latencyMs, clientChecks });
  for (const actor of [ann, bob]) actor.pose({});
  const object = (id) => sim.server.objects.get(id);
  const errors = () => sim.logs.filter(({ level }) => level === 'error');

  async function rest(withinMs = 15_000) {
    const untilMs = sim.nowMs + withinMs;
    do await sim.run(200);
    while (!sim.asleep && sim.nowMs < untilMs);
    expect(sim.asleep, 'the room sleeps').toBe(true);
  }

  /** Once things are still, everyone sees what the room has, and so does someone who joins only now. */
  async function agree({ failures = 0 } = {}) {
    await sim.run(700);
    const late = await sim.join({ latencyMs });
    await sim.run(300);
    const truth = picture(sim.server);
    for (const [who, room] of Object.entries({ ann: ann.room, bob: bob.room, 'a late joiner': late })) {
      if (room.status === 'closed') continue;
      expectSame(picture(room), truth, who);
      expect(room.data, who).toEqual(sim.server.data);
    }
    late.leave();
    expect(errors().map(({ stack, error }) => stack ?? error)).toHaveLength(failures);
  }

  /** The room comes to rest, and neither an eviction nor a crash changes it. */
  async function survive(options = {}) {
    await rest();
    const before = picture(sim.server);
    await agree(options);
    await sim.evict();
    expectSame(picture(sim.server), before, 'the woken room');
    await sim.crash();
    await sim.run(2000);
    await agree(options);
    expectSame(picture(sim.server), before, 'the restarted room');
  }

  async function letGo(actor = ann, hand = 'right', velocity = {}) {
    expect(await sim.settle(actor[hand].release(velocity))).toMatchObject({ ok: true });
  }

  /** Puts a hand at a point and grabs from there. */
  async function takeAt(actor, hand, id, position, rotation = [0, 0, 0, 1]) {
    actor.pose({ [hand]: { position, rotation } });
    expect(await sim.settle(actor[hand].grab(id))).toEqual({ ok: true, target: id });
    await sim.run(100);
  }

  function expectEverywhere(id, position, tolerance = 0.005) {
    for (const room of [sim.server, ann.room, bob.room]) expectNear(room.objects.get(id).position, position, tolerance);
  }

  return { sim, ann, bob, object, errors, rest, agree, survive, letGo, takeAt, expectEverywhere };
}

/** Call `sample` on each frame to find the largest step that an object makes in one client's picture. */
export function stepsOf(room, id) {
  let last = posesOf(room.objects.get(id));
  const steps = {
    metres: 0,
    degrees: 0,
    scale: 0,
    sample() {
      const now = posesOf(room.objects.get(id));
      steps.metres = Math.max(steps.metres, distance(now.position, last.position));
      steps.degrees = Math.max(steps.degrees, degreesBetween(now.rotation, last.rotation));
      steps.scale = Math.max(steps.scale, Math.abs(now.scale - last.scale));
      last = now;
    },
  };
  return steps;
}
