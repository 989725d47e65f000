import { box, chain, defineWorld, type JointDefinition, type ServerObject, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { topSpeed, widestGap } from '../../support/joints.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { at, copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';
import { RIGS, worldWith } from './rigs.ts';

const kinds = {
  floor: FLOOR_KIND,
  post: { shape: sphere(0.05) },
  ball: { shape: sphere(0.05), body: { mass: 1 }, grab: {} },
} as const;
const objects = {
  floor: FLOOR,
  post: { kind: 'post', position: [0, 2, -0.5] },
  ball: { kind: 'ball', position: [0, 1.2, -0.5] },
} as const;
const cord = { type: 'rope', from: 'post', to: 'ball' } as const;
const hung = defineWorld({ kinds, objects, joints: { cord } });

it('lets rules make, change and destroy joints in a world that declares none, and shows everyone', async () => {
  const sim = await start(defineWorld({ kinds, objects }));
  const ann = await enter(sim, { latencyMs: 30 });
  const watcher = await sim.watch();
  await sim.run(1500);
  const joint = sim.server.addJoint({ ...cord, length: 1 });
  await sim.run(2500);
  expectNear(sim.server.objects.get('ball')?.position, [0, 1, -0.5], 0.03);

  joint.set({ length: 1.5, breakForce: 900 });
  joint.set({ breakForce: null });
  await sim.run(1500);
  const late = await enter(sim);
  const shown = { ...cord, id: joint.id, fromAnchor: [0, 0, 0], toAnchor: [0, 0, 0], length: 1.5, collide: true };
  for (const room of [sim.server, ann.room, late.room, watcher]) {
    for (const id of ['post', 'ball'] as const) expect(room.objects.get(id)?.joints).toEqual([shown]);
    expectNear(room.objects.get('ball')?.position, [0, 0.5, -0.5], 0.03);
  }
  expect(sim.server.joints.get(joint.id)).toBe(joint);

  joint.destroy();
  joint.set({ length: 1 });
  await sim.run(1500);
  expect(joint).toMatchObject({ destroyed: true, length: 1.5 });
  expect(ann.room.objects.get('post')?.joints).toEqual([]);
  expect(ann.room.objects.get('ball')?.position[1]).toBeLessThan(0.2);
});

it.each<[Partial<JointDefinition>, RegExp]>([
  [{ to: 'lamp' }, /\.to: expected an object's id/],
  [{ from: 'ball' }, /another object/],
  [{ to: 'floor' }, /a loose object with a body/],
  [{ type: 'hinge' }, /\.axis: expected three/],
  [{ type: 'hinge', axis: [0, 1, 0], range: [0, 4] }, /\.range\[1\].*radians/],
  [{ cone: 1 }, /only for a ball/],
  [{ length: Number.NaN }, /\.length/],
  [{ toAnchor: [2000, 0, 0] }, /\.toAnchor/],
])('says what is wrong with %j, in a world and in a rule', async (change, message) => {
  const bad = { ...cord, ...change } as never;
  expect(() => defineWorld({ kinds, objects, joints: { bad } })).toThrow(message);
  const sim = await start(hung);
  expect(() => sim.server.addJoint(bad)).toThrow(message);
  expect(sim.server.joints.size).toBe(1);
});

it('checks changes, and limits the joints of a body and the bodies of an assembly', async () => {
  const { server } = await start(hung);
  expect(() => server.joints.get('cord')?.set({ motor: { speed: 1 } })).toThrow(/only for a hinge or a slider/);
  expect(() => server.joints.get('cord')?.set({ to: 'post' } as never)).toThrow(/unknown key/);
  let last: ServerObject<typeof hung> = server.spawn('ball', { position: [0, 1, 1] });
  const lengthen = (): void => {
    const next = server.spawn('ball', { position: plus(last.position, [0.1, 0, 0]) });
    server.addJoint({ type: 'rope', from: last.id, to: next.id });
    last = next;
  };
  for (let bodies = 1; bodies < 128; bodies++) lengthen();
  expect(lengthen).toThrow(/TooManyJoints: an assembly has at most 128/);
  for (let joints = 1; joints < 64; joints++) server.addJoint(cord);
  expect(() => server.addJoint(cord)).toThrow(/TooManyJoints: the limit for one body is 64/);
  const long = chain('a', { start: [0, 1, 0], end: [9, 1, 0], links: 100, to: 'b1' });
  const more = chain('b', { start: [9, 1, 0], end: [18, 1, 0], links: 100 });
  const both = (part: 'kinds' | 'objects' | 'joints'): never => ({ ...long[part], ...more[part] }) as never;
  expect(() => defineWorld({ kinds: both('kinds'), objects: both('objects'), joints: both('joints') })).toThrow(/128/);
});

it('stores what rules have done to joints, lets the rest follow a deploy, and resets them', async () => {
  const spare = { ...cord, length: 1.8 };
  const sim = await start(defineWorld({ kinds, objects, joints: { cord, spare, cut: cord } }));
  await enter(sim);
  const bob = sim.server.spawn('ball', { position: [0, 0.8, -0.5] });
  const { id } = sim.server.addJoint({ type: 'rope', from: 'ball', to: bob.id });
  sim.server.joints.get('cord')?.set({ length: 0.9 });
  sim.server.joints.get('cut')?.destroy();
  await sim.run(100);

  const renamed = { floor: FLOOR, post: objects.post, lamp: { ...objects.ball, was: 'ball' } } as const;
  const toLamp = { ...cord, to: 'lamp' } as const;
  const joints = { cord: toLamp, spare: { ...toLamp, length: 1.7 }, cut: toLamp };
  const next = await start(defineWorld({ kinds, objects: renamed, joints }), { storage: sim.storage });
  const ann = await enter(next);
  await next.run(2000);
  const lengths = (): object =>
    Object.fromEntries(ann.room.objects.get('lamp')?.joints.map((joint) => [joint.id, joint.length]) ?? []);
  expect(lengths()).toEqual({ cord: 0.9, spare: 1.7, [id]: 0.4 });
  expectNear(next.server.objects.get(bob.id)?.position, [0, 0.7, -0.5], 0.01);

  next.server.objects.get('post')?.destroy();
  await next.run(1000);
  expect(lengths()).toEqual({ [id]: 0.4 });
  next.crash();
  await next.run(3000);
  next.server.reset();
  await next.run(1000);
  expect(lengths()).toEqual({ cord: 0.8, spare: 1.7, cut: 0.8 });
  expect(ann.room.objects.get('post')?.joints).toHaveLength(3);
  expectNear(ann.room.objects.get('lamp')?.position, [0, 1.2, -0.5]);
});

it('keeps a joint whose other end a deploy takes away, for a world that has it again', async () => {
  const world = defineWorld({ kinds, objects });
  const first = await start(world);
  await enter(first);
  first.server.addJoint({ ...cord, length: 1 });
  await first.run(100);
  const { post: _, ...rest } = objects;
  const second = await start(defineWorld({ kinds, objects: rest }), { storage: first.storage });
  await enter(second);
  second.server.objects.get('ball')?.setData({ seen: true });
  await second.run(1000);
  expect(second.server.objects.get('ball')?.joints).toEqual([]);
  const third = await start(world, { storage: second.storage });
  expect(third.server.objects.get('post')?.joints).toHaveLength(1);
});

it('takes back what a rule did to joints before it threw', async () => {
  expectErrors('ruleFailed');
  const sim = await start(hung, {
    rules: {
      onTimer(room): void {
        room.addJoint({ type: 'fixed', to: 'ball' });
        room.joints.get('cord')?.set({ length: 1.5 });
        room.objects.get('post')?.destroy();
        throw new Error('no');
      },
    },
  });
  const ann = await enter(sim);
  sim.server.setTimer('fail', 0);
  await sim.run(1500);
  expect([...sim.server.joints.keys()]).toEqual(['cord']);
  for (const room of [sim.server, ann.room]) {
    expect(room.objects.get('post')?.joints).toMatchObject([{ id: 'cord', length: 0.8 }]);
    expectNear(room.objects.get('ball')?.position, [0, 1.2, -0.5]);
  }
});

it('resets an assembly that has been moved and bent', async () => {
  const sim = await start(worldWith(RIGS.ragdoll));
  await enter(sim);
  await sim.run(1500);
  sim.server.reset();
  for (const [id, { position }] of Object.entries(RIGS.ragdoll.objects))
    expectNear(sim.server.objects.get(id)?.position, position as number[], 1e-4);
});

it('restores an assembly whole when a crash follows a teleport, or a change to one moving member', async () => {
  for (const change of ['move', 'setData']) {
    const sim = await start(worldWith(RIGS['loose chain']));
    await enter(sim);
    await sim.run(300);
    const link = sim.server.objects.get('link9') as ServerObject;
    if (change === 'move') link.move({ position: [9, 1, 9] });
    else link.setData({ marked: true });
    const where = copy(link.position);
    await sim.run(1);
    const { server } = await start(worldWith(RIGS['loose chain']), { storage: sim.storage });
    expect(widestGap(server)).toBeLessThan(0.01);
    expectNear(server.objects.get('link9')?.position, where, 0.15);
  }
});

it('takes what hangs from an object wherever that is put, worn or steered', async () => {
  const sim = await start(hung);
  const ann = await enter(sim);
  const [post, ball] = [sim.server.objects.get('post'), sim.server.objects.get('ball')] as ServerObject[];
  await sim.run(1500);
  post?.move({ position: [20, 2, 5] });
  expectNear(ball?.position, [20, 1.2, 5]);
  await ann.during(1000, (share) => post?.steer({ position: [20 - 2 * share, 2, 5] }));
  expect(ball?.position[0]).toBeLessThan(19);
  expect(widestGap(sim.server)).toBeLessThan(0.01);

  post?.move({ position: [0, 2, -0.5] });
  post?.attach(ann.id);
  await ann.walk([3, 0, 0], 2000, () => expect(widestGap(sim.server)).toBeLessThan(0.1));
  ann.onServer.teleport([-10, 0, 0]);
  await sim.run(500, () => expect(topSpeed(sim.server)).toBeLessThan(4));
  expect(distance(ball?.position ?? [], [-10, 2, -0.5])).toBeLessThan(0.82);
});

it('carries an assembly on a deck, and through its teleport and a crash', async () => {
  const deck = { shape: box(6, 0.2, 6), carries: true };
  const world = worldWith(RIGS.cart, { kinds: { floor: deck }, bounds: { min: [-99, -9, -99], max: [99, 9, 99] } });
  const sim = await start(world);
  const ann = await enter(sim);
  const expectAboard = (): void => {
    const { objects } = sim.server;
    expectNear(
      plus(objects.get('cart')?.position ?? [], objects.get('floor')?.position ?? [], -1),
      [0, 0.3, -0.3],
      0.1,
    );
    expect(widestGap(sim.server)).toBeLessThan(0.01);
  };
  await sim.run(1000);
  for (let tick = 1; tick <= 60; tick++) {
    sim.server.objects.get('floor')?.steer({ position: [0, -0.1, tick / 15] });
    await sim.run(1000 / 30);
  }
  await sim.run(500);
  expectAboard();
  ann.pose({ head: at(plus(ann.where('head'), [0, -0.4, 0])) });
  await sim.run(100);
  expect(await ann.take('cart')).toMatchObject({ ok: true });
  sim.server.objects.get('floor')?.move({ position: [30, -0.1, 0] });
  await sim.run(300);
  expectAboard();
  expect(ann.right.held).toBe('cart');
  sim.crash();
  await sim.run(3000);
  expectAboard();
});

it('pulls a loose body by a joint on one of its parts', async () => {
  const hook = { kind: 'post', parent: 'ball', position: [0, 0.2, 0], rotation: [0, 1, 0, 1] } as const;
  const sim = await start(
    defineWorld({
      kinds,
      objects: { ...objects, hook, top: { kind: 'ball', position: [0, 1.9, -0.5] } },
      joints: { pin: { type: 'fixed', to: 'top' }, cord: { type: 'rope', from: 'top', to: 'hook', length: 0.7 } },
    }),
  );
  await enter(sim);
  await sim.run(2000);
  expectNear(sim.server.objects.get('ball')?.position, [0, 1, -0.5], 0.01);
  sim.server.joints.get('pin')?.destroy();
  sim.server.objects.get('top')?.move({ position: [5, 1.9, 0] });
  expectNear(sim.server.objects.get('ball')?.position, [5, 1, 0], 0.01);
  sim.server.objects.get('hook')?.detach();
  await sim.run(1500);
  expect(sim.server.objects.get('ball')?.position[1]).toBeLessThan(0.1);
  expect(widestGap(sim.server)).toBeLessThan(0.01);
});
