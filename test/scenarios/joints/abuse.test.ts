import { box, capsule, cylinder, defineWorld, type JointDefinition, type ServerObject, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { Dice } from '../../sim/soak/dice.ts';
import { topSpeed } from '../../support/joints.ts';
import { at, enter, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const SEEDS = Array.from({ length: Number(process.env.JOINT_SEEDS ?? 3) }, (_, i) => i + 1);
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    post: { shape: box(0.2, 0.2, 0.2) },
    wand: { shape: box(0.05, 0.05, 0.3), grab: {} },
    feather: { shape: box(0.1, 0.002, 0.05), body: { mass: 0.001 }, grab: {} },
    rod: { shape: capsule(0.02, 0.6), body: { mass: 0.5 }, grab: { mode: 'physics', maxForce: 1e5 } },
    wheel: { shape: cylinder(0.2, 0.05), body: { mass: 3, restitution: 1 }, grab: { release: 'stay' } },
    anvil: { shape: sphere(0.2), body: { mass: 500 }, grab: { players: 2 } },
  },
  objects: { floor: FLOOR },
});

it.each(SEEDS)('no mix of joints, rules and hands breaks the engine or keeps the room awake: seed %i', async (seed) => {
  const dice = new Dice(seed);
  const sim = await start(world);
  const ann = await enter(sim, { clientChecks: false });
  const { server } = sim;
  const near = (most: number): number[] => [0, 1, 2].map(() => dice.between(-most, most));
  const place = (): number[] => plus([0, 1.2, 0], near(0.7));
  const kinds = ['post', 'wand', 'feather', 'feather', 'rod', 'rod', 'wheel', 'anvil'] as const;
  const things: ServerObject[] = kinds.map((kind) => server.spawn(kind, { position: place() }));
  const axis = [1, 2, 0];
  const motor = () => ({
    speed: dice.pick([0, 100]),
    target: dice.pick([undefined, 3]),
    maxForce: dice.pick([1, 1e7]),
  });
  const anyJoint = (): Omit<JointDefinition, 'to'> =>
    dice.pick<Omit<JointDefinition, 'to'>>([
      { type: 'fixed' },
      { type: 'ball', axis, cone: dice.pick([0.01, 3]), range: [1, 2] },
      { type: 'hinge', axis, motor: motor() },
      { type: 'slider', axis, range: [-1, 1], motor: motor() },
      { type: 'rope', length: dice.pick([0, 1]) },
      { type: 'spring', stiffness: dice.pick([0, 1e7]), damping: dice.pick([0, 1e7]), length: dice.pick([0, 2]) },
    ]);

  for (let turn = 0; turn < 60; turn++) {
    const [thing, other] = [dice.pick(things), dice.pick(things)];
    const body = dice.pick(things.filter(({ kind }) => ['feather', 'rod', 'anvil'].includes(kind)));
    const tie = (): unknown =>
      body !== other &&
      !body.destroyed &&
      !other.destroyed &&
      server.addJoint({
        ...anyJoint(),
        ...dice.some({ from: other.id, fromAnchor: near(dice.pick([0.1, 5])), collide: true, breakForce: 1e4 }),
        to: body.id,
      });
    dice.pick([
      tie,
      tie,
      tie,
      () => thing.move({ position: place(), scale: dice.pick([1, 1, 0.1, 3]) }),
      () => body.push({ linear: near(100), angular: near(100) }),
      () => thing.attach(dice.pick([other.id, ann.id])),
      () => thing.detach(),
      () => thing.joints[0]?.destroy(),
      () => dice.chance(0.2) && thing.destroy(),
      () => ann.take(thing.id as never, dice.pick(['left', 'right'])),
      () => ann.pose({ right: at(place()), left: at(place()) }),
      () => ann.right.release({ linear: near(900), angular: near(900) }),
      () => ann.onServer.teleport([dice.between(-1, 1), 0, 0]),
    ])();
    await sim.run(100);
  }
  for (const hand of [ann.left, ann.right]) void hand.cancel();
  await sim.run(500);
  for (let seconds = 0; !sim.asleep; seconds++) {
    expect(seconds).toBeLessThan(60);
    await sim.run(1000);
    expect(topSpeed(server)).toBeLessThan(101);
  }
});
