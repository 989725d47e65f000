import { box, capsule, compound, cylinder, hull, mesh, sphere } from 'handhold';
import { shapeGeometry } from 'handhold/three';
import { Box3, Group, Matrix4, type Mesh, type MeshBasicMaterial, Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDesks } from './desk.ts';

const isIn = (scene, part) => scene.getObjectById(part.id) !== undefined;

test.each([
  [box(1, 2, 3), [1, 2, 3]],
  [sphere(0.5), [1, 1, 1]],
  [capsule(0.25, 2), [0.5, 2, 0.5]],
  [cylinder(0.5, 3), [1, 3, 1]],
  [
    hull([
      [0, 0, 0],
      [1, 0, 0],
      [0, 2, 0],
      [0, 0, 3],
    ]),
    [1, 2, 3],
  ],
  [mesh([0, 0, 0, 4, 0, 0, 0, 0, 2], [0, 1, 2]), [4, 0, 2]],
  [
    compound([{ shape: box(1, 1, 1) }, { shape: cylinder(0.1, 4), position: [2, 0, 0], rotation: [0, 0, 1, 1] }]),
    [4.5, 1, 1],
  ],
])('the geometry of shape %# has the size of the shape', (shape, size) => {
  const bounds = new Box3().setFromBufferAttribute(shapeGeometry(shape).getAttribute('position') as never);
  expect(bounds.getSize(new Vector3()).toArray()).toEqual(size.map((value) => expect.closeTo(value, 2)));
});

test('objects get the mesh that the game makes, a plain one or none, and spawned ones come and go', async () => {
  const { sim, run, sit } = await openDesks();
  const mine = new Group();
  const { view, scene } = await sit([0, 2], {
    mesh: ({ id }) => (id === 'die' ? mine : id === 'floor' ? null : undefined),
  });
  expect(view.meshOf('die')).toBe(mine);
  expect(mine.position.x).toBeCloseTo(0.58, 2);
  expect(view.meshOf('floor')).toBeNull();

  const spawned = sim.server.spawn('ball', { position: [2, 1, 2], scale: 2 });
  await run(2500);
  const plain = view.meshOf(spawned.id);
  expect([isIn(scene, plain), plain.scale.x, plain.position.y]).toEqual([true, 2, expect.closeTo(0.14, 1)]);
  spawned.destroy();
  await run(300);
  expect(isIn(scene, plain)).toBe(false);
});

test('bind swaps a mesh, names an id that does not exist, and dispose empties the scene', async () => {
  const { run, sit } = await openDesks();
  const { view, scene } = await sit([0, 2]);
  const [before, after] = [view.meshOf('ball'), new Group()];
  view.bind('ball', after);
  await run(50);
  expect([isIn(scene, before), isIn(scene, after), after.position.y]).toEqual([false, true, expect.closeTo(0.97, 2)]);
  expect(() => view.bind('bal' as never, after)).toThrow('no object "bal"');
  view.dispose();
  expect(scene.children).toEqual([]);
});

test("another player's avatar follows their head and goes when they leave, and one's own head is not drawn", async () => {
  const { run, sit } = await openDesks();
  const heads = new Map();
  const avatar = ({ id }) => ({ head: heads.set(id, new Group()).get(id) });
  const { room, scene } = await sit([0, 2], { avatar });
  const other = await sit([3, 1]);
  const head = heads.get(other.room.me.id);
  expect(head.position.toArray()).toEqual([3, 1.6, 1].map((value) => expect.closeTo(value, 2)));
  expect([head.visible, heads.get(room.me.id).visible]).toEqual([true, false]);
  other.room.leave();
  await run(300);
  expect(isIn(scene, head)).toBe(false);
});

test('what the cursor is on is outlined, in another colour while someone else has it', async () => {
  const { run, sit } = await openDesks();
  const desk = await sit([0.2, 1.2]);
  const outline = () => {
    const { id, geometry } = desk.view.meshOf('die') as never;
    return desk.scene.getObjectsByProperty('geometry', geometry).find((copy) => copy.id !== id) as Mesh<
      never,
      MeshBasicMaterial
    >;
  };
  expect(outline()).toBeUndefined();
  desk.hover('die');
  await run(100);
  const free = outline().material.color.getHex();
  await (await sit([1.2, 0.9])).click('die');
  await run(200, () => desk.hover('die'));
  expect(outline().material.color.getHex()).not.toBe(free);
});

test("the plain avatar swaps its glove for another player's fingers while they are tracked", async () => {
  const pen = new Proxy({}, { get: () => () => ({ width: 10 }) });
  vi.stubGlobal('document', { createElement: () => ({ getContext: () => pen }) });
  onTestFinished(() => void vi.unstubAllGlobals());
  const { sim, run, sit } = await openDesks();
  const avatars = new Map();
  const { scene } = await sit([0, 2], { avatar: ({ id }, plain) => avatars.set(id, plain()).get(id) });
  const other = await sim.join();
  const [x, , z] = other.me.head.position;
  const joints = Array.from({ length: 25 }, (_, i) => [x + 0.3 + i * 0.003, 1.4, z - i * 0.002]);
  const right = { position: [x + 0.3, 1.4, z], rotation: [0, 0.6, 0, 0.8] };
  const show = async (pose) => {
    await run(500, () => other.setPose({ head: { position: [x, 1.6, z], rotation: [0, 0, 0, 1] }, right: pose }));
    scene.updateMatrixWorld();
    const meshes = [];
    avatars.get(other.me.id).right.traverseVisible((part) => part.isMesh && meshes.push(part));
    return meshes;
  };

  const drawn = await show({ ...right, joints: joints.flat() });
  expect(drawn.every((part) => part.isInstancedMesh)).toBe(true);
  for (const [i, point] of joints.entries()) {
    const matrix = new Matrix4().fromArray(drawn[0].instanceMatrix.array, 16 * i).premultiply(drawn[0].matrixWorld);
    expect(new Vector3().setFromMatrixPosition(matrix).distanceTo(new Vector3(...point))).toBeLessThan(0.008);
  }
  expect((await show(right)).map((part) => Boolean(part.isInstancedMesh))).toEqual([false, false]);
});
