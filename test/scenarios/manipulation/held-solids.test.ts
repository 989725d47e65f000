import { box, mesh, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, expectNear, refused } from '../support.ts';
import { onFloor, stage } from './stage.ts';

const PANEL = box(3, 3, 0.02);
const GRIP = [-0.2, 1.3, -0.38];
const lids = {
  'a sliding lid': { shape: PANEL, grab: {}, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 3] } },
  'a solid that is carried': { shape: PANEL, grab: {}, solid: true },
  'the lid of something carried': { shape: box(0.1, 0.1, 0.02), grab: {} },
};

/** The lid stands at z = -0.4, with everything but the key behind it. */
const vault = (name) =>
  onFloor({
    kinds: {
      lid: lids[name],
      flap: { shape: PANEL, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 3] } },
      gem: { shape: sphere(0.03), grab: {}, interact: true },
      button: { shape: box(0.1, 0.1, 0.04), handle: { type: 'button', axis: [0, 0, -1], range: [0, 0.02] } },
      keyhole: { shape: sphere(0.01), solid: false, sockets: { slot: { radius: 0.3 } } },
      lamp: { shape: sphere(0.05), solid: false, use: { state: 'off', actions: { off: { next: 'on' } } }, target: {} },
    },
    objects: {
      lid: { kind: 'lid', position: [-0.2, 1.3, -0.4] },
      ...(name.includes('lid of') && { flap: { kind: 'flap', parent: 'lid', position: [0, 0, -0.02] } }),
      gem: { kind: 'gem', position: [0.2, 1.3, -0.6] },
      key: { kind: 'gem', position: [0.4, 1.1, -0.3] },
      button: { kind: 'button', position: [-0.2, 1.3, -0.62] },
      keyhole: { kind: 'keyhole', position: [0.4, 1.1, -0.55] },
      lamp: { kind: 'lamp', position: [0, 1.6, -0.8] },
    },
    lock: {},
  });

describe.each(Object.keys(lids))('behind %s, while one hand holds it,', (name) => {
  async function holding(clientChecks = false) {
    const set = await stage(vault(name), { clientChecks });
    await set.takeAt(set.ann, 'left', 'lid', GRIP);
    /** The control: with the lid taken aside, the same act must work. */
    const open = async () => {
      set.object('lid').destroy();
      await set.sim.run(600);
    };
    return { ...set, open };
  }

  it.each([
    ['reach', [0.2, 1.3, -0.6], 'InvalidPose'],
    ['point', [0.2, 1.3, -0.2], 'NotReachable'],
  ])('the other hand cannot %s', async (_, position, reason) => {
    const { sim, ann, open } = await holding();
    ann.pose({ right: at(position) });
    await sim.run(200);
    expect(ann.right.focus?.id).not.toBe('gem');
    expect(await sim.settle(ann.right.grab('gem'))).toEqual(refused(reason));
    await sim.run(200);
    expect(await sim.settle(ann.right.interact('gem'))).toEqual(refused(reason));
    await open();
    expect((await sim.settle(ann.right.grab('gem'))).ok).toBe(true);
  });

  it('the player can neither use nor lock on', async () => {
    const { sim, ann, open } = await holding();
    expect(await sim.settle(ann.room.use('lamp'))).toEqual(refused('ConditionFailed'));
    expect((await sim.settle(ann.room.lock('lamp'))).ok).toBe(false);
    await open();
    expect((await sim.settle(ann.room.use('lamp'))).ok).toBe(true);
    expect((await sim.settle(ann.room.lock('lamp'))).ok).toBe(true);
  });

  it('the other hand presses no button', async () => {
    const { sim, ann, bob, open } = await holding();
    const pressed = bob.log('pressed');
    await ann.move('right', [-0.2, 1.3, -0.62], 300);
    await sim.run(300);
    expect(pressed).toEqual([]);
    await open();
    await ann.move('right', [-0.2, 1.3, -0.6], 100);
    await sim.run(300);
    expect(pressed).toHaveLength(1);
  });

  it('nothing seats in a socket, or is left there', async () => {
    const { ann, object, takeAt, letGo, open } = await holding();
    await takeAt(ann, 'right', 'key', [0.4, 1.1, -0.3]);
    await ann.move('right', [0.4, 1.1, -0.46], 200);
    await letGo();
    expect(object('key').attachedTo).toBe(null);
    expect(object('key').position[2]).toBeGreaterThan(-0.41);
    await open();
    await takeAt(ann, 'right', 'key', object('key').position);
    await letGo();
    expect(object('key').attachedTo).toBe('keyhole');
  });
});

it('the hand that holds a lid keeps it from behind, but presses nothing there, even after letting go', async () => {
  const { sim, ann, bob, object, takeAt, letGo } = await stage(vault('a sliding lid'));
  const pressed = bob.log('pressed');
  await takeAt(ann, 'left', 'lid', GRIP);
  await ann.move('left', [-0.2, 1.3, -0.62], 300);
  await sim.run(300);
  expect([ann.left.valid, object('lid').heldBy]).toEqual([true, ann.id]);
  await letGo(ann, 'left');
  await ann.move('left', [-0.2, 1.3, -0.6], 300);
  await sim.run(300);
  expect(pressed).toEqual([]);
  expect([object('button').travel, ann.room.objects.get('button').travel]).toEqual([0, 0]);
});

describe('a player who pulls a door flat onto their own eyes', () => {
  const sheet = mesh([-5, -5, 0, 5, -5, 0, 5, 5, 0, -5, 5, 0], [0, 1, 2, 0, 2, 3]);
  const walls = { sheet, thin: box(10, 10, 0.01), thick: box(10, 10, 0.3) };
  const cases = Object.keys(walls).flatMap((wall) =>
    [0.04, 0.12].flatMap((thickness) => [200, 1500].map((ms) => ({ wall, thickness, ms }))),
  );

  it.each(cases)('stays before a $wall wall and walks free ($thickness m, $ms ms)', async ({ wall, thickness, ms }) => {
    // The wall's face is at z = 0.05. The door starts square to it, and ends 5 mm from it.
    const hinge = [-0.5, 1.2, 0.045 - thickness / 2];
    const { sim, ann, object, takeAt, letGo } = await stage(
      onFloor({
        kinds: {
          wall: { shape: walls[wall] },
          door: {
            shape: box(thickness, 2, 1),
            grab: {},
            handle: { type: 'hinge', axis: [0, 1, 0], pivot: [0, 0, 0.5], range: [-Math.PI / 2, 0] },
          },
        },
        objects: {
          wall: { kind: 'wall', position: [0, 0, 0.05 + (walls[wall].depth ?? 0) / 2] },
          door: { kind: 'door', position: [hinge[0], hinge[1], hinge[2] - 0.5] },
        },
      }),
    );
    const hand = (angle) => [hinge[0] + 0.7 * Math.sin(angle), 1.3, hinge[2] - 0.7 * Math.cos(angle)];
    await takeAt(ann, 'right', 'door', hand(0));
    let farthest = 0;
    const watch = () => {
      farthest = Math.max(farthest, ann.onServer.head.position[2]);
    };
    await ann.during(ms, (share) => {
      ann.pose({ right: at(hand((share * Math.PI) / 2)) });
      watch();
    });
    await ann.move('head', [0, 1.6, 0.3], 500, watch);
    expect(object('door').travel).toBeCloseTo(-Math.PI / 2, 2);
    expect(farthest).toBeLessThan(0.045);
    await letGo();
    await ann.move('head', [0, 1.6, -1], 800, watch);
    await sim.run(300);
    expectNear(ann.onServer.head.position, [0, 1.6, -1], 0.02);
  });
});
