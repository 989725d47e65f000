import { textBoard } from 'handhold/three';
import {
  BoxGeometry,
  ConeGeometry,
  Float32BufferAttribute,
  Group,
  IcosahedronGeometry,
  type Material,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PointLight,
  Vector3,
} from 'three';
import { BRASS, bars, block, COPPER, courses, IRON, OAK, type Point, paint, part, ring, rod } from './parts.ts';

/** Draws the level's model, with a surface for each of its materials, and adds what nobody collides with. */
export function scenery(model: Object3D): Group {
  const stone = courses(4, 8, [32, 30, 68]);
  const surfaces: Record<string, Material> = {
    stone,
    flags: courses(3, 3, [28, 10, 52]),
    wood: courses(1, 12, [24, 45, 40]),
  };
  const group = new Group();
  model.updateMatrixWorld(true);
  model.traverse((node) => {
    if (!(node instanceof Mesh) || node.userData.kind) return;
    const { name } = node.material;
    group.add(name === 'bars' ? barsFor(node) : tiled(node, surfaces[name] ?? node.material));
  });
  // Battlements, and a frame for the gate to rise into.
  for (let x = -4; x <= 4; x++) group.add(tiled(block([0.5, 0.4, 0.3], stone, [x, 3.2, -4]), stone));
  for (const z of [-4, 0, 4.1]) group.add(tiled(block([8.5, 0.4, 0.3], stone, [0, 2.8, z]), stone));
  for (const x of [-2.68, -1.32]) group.add(block([0.14, 4.9, 0.24], OAK, [x, 2.45, 0]));
  group.add(block([1.7, 0.16, 0.28], OAK, [-2, 4.9, 0]));
  return group.add(
    pipe(),
    garden(),
    lamp([-0.68, 2.34, 0.1]),
    lamp([0.68, 2.34, 0.1]),
    lamp([-1, 1.9, -3.9]),
    sign('Read the note, and pass\nthe key through the hatch.', [-0.68, 1.92, 0.11], 0),
    sign('Your door needs a key.\nAsk at the hatch.', [0.68, 1.92, 0.11], 0),
    sign('The valve raises\nyour partner’s gate.', [0.65, 1.95, -0.11], Math.PI),
    sign('The code is on a note\nin one of the cells.', [1.35, 2.05, -3.89], 0),
  );
}

/** Lays a pattern over a mesh at its true size, from whichever side each face is seen. */
function tiled(source: Mesh, material: Material): Mesh {
  source.updateMatrixWorld();
  const geometry = source.geometry.toNonIndexed().applyMatrix4(source.matrixWorld);
  geometry.computeVertexNormals();
  const [at, normal] = [geometry.getAttribute('position'), geometry.getAttribute('normal')];
  const uvs = Array.from({ length: at.count }, (_, i) => [
    (Math.abs(normal.getX(i)) > 0.7 ? at.getZ(i) : at.getX(i)) / 2,
    (Math.abs(normal.getY(i)) > 0.7 ? at.getZ(i) : at.getY(i)) / 2,
  ]);
  return part(geometry.setAttribute('uv', new Float32BufferAttribute(uvs.flat(), 2)), material);
}

/** To the room, a row of bars is a solid box. */
function barsFor(box: Mesh): Mesh {
  const { x, y, z } = box.getWorldScale(new Vector3());
  const made = y < Math.min(x, z) ? bars(x, z, 0.4).rotateX(Math.PI / 2) : bars(Math.max(x, z), y);
  if (x < z) made.rotateY(Math.PI / 2);
  box.getWorldPosition(made.position);
  return made;
}

function sign(text: string, position: Point, turn: number): Object3D {
  const words = textBoard({
    text,
    width: 1.04,
    height: 0.3,
    lineHeight: 0.085,
    color: '#fbf4e6',
    background: '#26344a',
  });
  const frame = block([1.1, 0.36, 0.03], OAK, position).rotateY(turn);
  return frame.add(words.translateZ(0.018));
}

function lamp(position: Point): Object3D {
  const glass = new Mesh(new BoxGeometry(0.1, 0.16, 0.1), new MeshBasicMaterial({ color: '#ffe2a0' }));
  const roof = part(new ConeGeometry(0.11, 0.08, 4).rotateY(Math.PI / 4), IRON, [0, 0.12, 0]);
  glass.add(roof, block([0.13, 0.02, 0.13], IRON, [0, -0.09, 0]), new PointLight('#ffb866', 0.5, 4, 1).translateZ(0.2));
  for (const x of [-0.05, 0.05]) glass.add(block([0.012, 0.16, 0.012], IRON, [x, 0, 0.05]));
  const bracket = block([0.06, 0.36, 0.03], IRON, position);
  return bracket.add(block([0.02, 0.02, 0.16], IRON, [0, 0.16, 0.08]), glass.translateZ(0.14));
}

/** From the floor, through the valve, to the gate. */
function pipe(): Object3D {
  const collars = [0.1, 0.8, 1.6, 2.2].map((y) => rod('y', 0.058, 0.05, BRASS, [0, y, -0.15]));
  return new Group().add(
    rod('y', 0.04, 2.4, COPPER, [0, 1.2, -0.15]),
    rod('x', 0.04, 1.3, COPPER, [-0.65, 2.4, -0.15]),
    part(new IcosahedronGeometry(0.062, 2), BRASS, [0, 2.4, -0.15]),
    rod('z', 0.08, 0.11, BRASS, [0, 1.2, -0.155]),
    rod('y', 0.08, 0.5, BRASS, [-1.3, 2.3, -0.2]),
    ...collars,
  );
}

function garden(): Object3D {
  const group = new Group().add(rod('y', 150, 0.1, paint('#7fb069'), [0, -0.08, 0]));
  const [leaves, path] = [Object.assign(paint('#4f9150'), { flatShading: true }), paint('#dccdb0')];
  for (let i = 0; i < 9; i++) {
    const crown = part(new IcosahedronGeometry(1.2 + (i % 3) * 0.25, 1), leaves, [0, 2, 0]);
    group.add(rod('y', 0.16, 2.4, OAK, [2.9 * (i - 4), 1.1, -10.5 - ((i * 5) % 4)]).add(crown));
  }
  for (let i = 0; i < 4; i++) group.add(rod('y', 0.28, 0.02, path, [i % 2 ? 0.1 : -0.1, 0, -4.6 - 0.7 * i]));
  return group.add(ring(0.24, 0.018, IRON, [0, 1.4, -7.5]));
}
