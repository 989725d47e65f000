import { box, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, expectNear, plus, refused, yaw } from '../support.ts';
import { degreesBetween, onFloor, stage } from './stage.ts';

const SEAT = [0.5, 1.3, -0.5];
const HIP = [0.25, 0.9, 0];
const floating = { mass: 0.3, gravityScale: 0 };
const worldWith = (mode) =>
  onFloor({
    kinds: {
      rack: {
        shape: box(0.1, 0.1, 0.1),
        sockets: { top: { position: [0, 0.2, 0], rotation: yaw(1), accepts: ['tool'] } },
      },
      key: { shape: box(0.05, 0.05, 0.1), tags: ['tool'], body: { mass: 0.2 }, grab: { mode } },
      ball: { shape: sphere(0.04), body: floating, grab: {} },
      bow: {
        shape: box(0.04, 0.6, 0.04),
        body: floating,
        grab: { mode },
        sockets: {
          nock: { position: [0, 0, 0.2], accepts: ['arrow'], reserve: true },
          hook: { position: [0, 0.4, 0] },
        },
      },
      wall: { shape: box(0.02, 4, 4) },
      arrow: { shape: box(0.02, 0.02, 0.3), body: { mass: 0.05 }, grab: {} },
    },
    objects: {
      rack: { kind: 'rack', position: plus(SEAT, [0, -0.2, 0]) },
      low: { kind: 'rack', position: [0, 0.9, -0.8] },
      key: { kind: 'key', parent: 'low', socket: 'top' },
      ball: { kind: 'ball', position: [0.2, 1.6, -0.6] },
      bow: { kind: 'bow', position: [-0.5, 1.2, -0.5] },
      arrow: { kind: 'arrow', parent: 'bow', socket: 'nock' },
    },
    holsters: { hip: { position: [0.25, -0.7, 0], accepts: ['key', 'bow'] } },
  });

describe.each(['direct', 'physics'])('with a %s grip', (mode) => {
  async function setUp(options) {
    const scene = await stage(worldWith(mode), options);
    async function put(id, point, actor = scene.ann) {
      expect(await actor.take(id)).toMatchObject({ ok: true });
      await actor.move('right', plus(actor.where('right'), [0, 0.15, 0]), 150);
      await actor.move('right', point, 400);
      await scene.sim.run(300);
      await scene.letGo(actor);
    }
    return { ...scene, put };
  }

  describe('a socket', () => {
    it('seats what is let go near it, and gives it up again', async () => {
      const { ann, bob, object, put, survive, agree, expectEverywhere } = await setUp();
      await put('key', plus(SEAT, [0.05, 0.05, 0]));
      expect(ann.room.objects.get('key')).toMatchObject({ attachedTo: 'rack', socket: 'top', claimedBy: null });
      await survive();
      expectEverywhere('key', SEAT, 0.001);
      expect(degreesBetween(object('key').rotation, yaw(1))).toBeLessThan(0.1);
      await put('key', [0.2, 1.3, 0.4], bob);
      await survive();
      expect(object('key').attachedTo).toBeNull();
      expect(object('key').position[1]).toBeLessThan(0.06);
      await agree();
    });

    it('takes nothing that its filter leaves out, that is thrown or cancelled, or while it is full', async () => {
      const { sim, ann, object, put, letGo, agree } = await setUp();
      await put('ball', SEAT);
      expect(object('ball').attachedTo).toBeNull();
      object('ball').destroy();
      for (const end of [() => letGo(ann, 'right', { linear: [0, 3, 0] }), () => sim.settle(ann.right.cancel())]) {
        object('key').attach('low', 'top');
        await sim.run(500);
        await ann.take('key');
        await ann.move('right', SEAT, 200);
        await sim.run(200);
        await end();
        expect(object('key').attachedTo).toBeNull();
      }
      object('key').attach('low', 'top');
      expect(sim.server.spawn('key', { position: [3, 1, 3] }).attach('rack', 'top')).toBe(true);
      await sim.run(500);
      await put('key', plus(SEAT, [0, 0.08, 0]));
      expect(object('key').attachedTo).toBeNull();
      await sim.run(2000);
      await agree();
    });

    it('on a held object carries its contents on every machine, and anyone can pull them out', async () => {
      const { sim, ann, bob, object, put, agree } = await setUp();
      await put('ball', [-0.5, 1.62, -0.5]);
      await ann.take('bow');
      await ann.move('right', [-0.2, 1.1, -0.2], 400, () => {
        for (const { objects } of [ann.room, sim.server])
          expectNear(objects.get('ball').position, plus(objects.get('bow').position, [0, 0.4, 0]), 0.01);
      });
      await agree();
      expect(await bob.take('ball')).toMatchObject({ ok: true });
      expect(object('ball').attachedTo).toBeNull();
      await agree();
    });

    it('drops what it holds when its object is destroyed', async () => {
      const { object, survive } = await setUp();
      object('low').destroy();
      await survive();
      expect(object('key').position[1]).toBeLessThan(0.06);
    });

    it('is taken back from the picture if the rules refuse it', async () => {
      const { ann, object, put, survive } = await setUp({ rules: { canAttach: () => false } });
      await put('key', plus(SEAT, [0.12, 0, 0]));
      await survive();
      expect([object('key').attachedTo, ann.room.objects.get('key').attachedTo]).toEqual([null, null]);
    });
  });

  describe('a holster', () => {
    it("follows its player, is that player's alone, and lasts through a restart", async () => {
      const { sim, ann, bob, object, put, survive, agree, expectEverywhere } = await setUp({ clientChecks: false });
      await put('key', HIP);
      expect(object('key')).toMatchObject({ attachedTo: ann.id, socket: 'hip', claimedBy: ann.id, heldBy: null });
      await sim.run(300);
      expect(await bob.take('key')).toEqual(refused('Claimed'));
      await ann.walk([1, 0, 1], 500);
      await survive();
      await ann.during(500, (share) => ann.pose({ head: at([1, 1.6, 1], yaw((share * Math.PI) / 2)) }));
      await agree();
      expectEverywhere('key', [1, 0.9, 0.75], 0.01);
      await sim.settle(ann.room.teleport([4, 0, 4]));
      await agree();
      expectEverywhere('key', [4, 0.9, 3.75], 0.01);
      expect(await ann.take('key')).toMatchObject({ ok: true });
      expect(object('key')).toMatchObject({ attachedTo: null, heldBy: ann.id });
      await agree();
    });

    it('drops its contents where its player leaves', async () => {
      const { ann, object, put, survive } = await setUp();
      await put('key', HIP);
      await ann.walk([2, 0, 0], 500);
      await survive();
      ann.room.leave();
      await survive();
      expect(object('key').claimedBy).toBeNull();
      expectNear(object('key').position, [2.25, 0.025, 0], 0.1);
    });

    it('that pokes through a wall drops nothing beyond it', async () => {
      const { sim, ann, object, put, rest } = await setUp();
      await put('key', HIP);
      sim.server.spawn('wall', { position: [2.1, 2, 0] });
      await ann.walk([2, 0, 0], 500);
      await sim.run(200);
      ann.room.leave();
      await rest();
      expect(object('key').position[0]).toBeLessThan(2.1);
    });

    it('keeps the arrow of a holstered bow reserved', async () => {
      const { ann, object, put, survive } = await setUp();
      await put('bow', HIP);
      await survive();
      expect(object('arrow')).toMatchObject({ claimedBy: ann.id, linkedTo: 'bow', attachedTo: 'bow' });
    });
  });

  describe('a nocked arrow', () => {
    it('is Claimed for others with no hand on it, until the bow is destroyed', async () => {
      const { ann, bob, object, agree } = await setUp({ clientChecks: false });
      await ann.take('bow', 'left');
      expect(object('arrow')).toMatchObject({ claimedBy: ann.id, heldBy: null, linkedTo: 'bow' });
      await agree();
      expect(await bob.take('arrow')).toEqual(refused('Claimed'));
      object('bow').destroy();
      expect(object('arrow')).toMatchObject({ claimedBy: null, linkedTo: null, attachedTo: null });
      expect(await bob.take('arrow')).toMatchObject({ ok: true });
      await agree();
    });

    it('is free when the bow is put down, and goes with the bow when that is passed', async () => {
      const { sim, ann, bob, object, letGo, agree } = await setUp();
      await ann.take('bow');
      await sim.settle(ann.right.offer());
      await sim.run(100);
      await bob.take('bow');
      expect(object('arrow').claimedBy).toBe(bob.id);
      await agree();
      await letGo(bob);
      expect(object('arrow')).toMatchObject({ claimedBy: null, attachedTo: 'bow' });
      await agree();
    });

    it("can be drawn out by the bow's holder, kept when the bow is dropped, and nocked again", async () => {
      const { sim, ann, object, letGo, agree } = await setUp();
      await ann.take('bow', 'left');
      await ann.take('arrow');
      expect(object('arrow')).toMatchObject({ heldBy: ann.id, linkedTo: null, attachedTo: null });
      await ann.move('right', plus(ann.where('right'), [0.1, 0, 0.05]), 200);
      await letGo(ann, 'left');
      await sim.run(200);
      expect(object('arrow').heldBy).toBe(ann.id);
      await ann.take('bow', 'left');
      await letGo();
      expect(object('arrow')).toMatchObject({ claimedBy: ann.id, linkedTo: 'bow', socket: 'nock' });
      await agree();
    });
  });
});
