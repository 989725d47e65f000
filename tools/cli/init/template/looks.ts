import type { RoomObject } from 'handhold';
import { textBoard } from 'handhold/three';
import { type BufferGeometry, ConeGeometry, CylinderGeometry, Group, Mesh, MeshStandardMaterial } from 'three';
import type { world } from './world.ts';

export const scoreboard = textBoard({ width: 1.3, height: 0.4 });

/** An object that gets nothing from here is drawn in its own shape, with a plain colour. */
export function mesh({ kind }: RoomObject<typeof world>): Group | undefined {
  if (kind === 'floor') return garden();
  if (kind === 'target') return target();
}

function part(geometry: BufferGeometry, color: string, x: number, y: number, z: number): Mesh {
  const made = new Mesh(geometry, new MeshStandardMaterial({ color }));
  made.position.set(x, y, z);
  made.castShadow = made.receiveShadow = true;
  return made;
}

function rod(radius: number, length: number): BufferGeometry {
  return new CylinderGeometry(radius, radius, length, 48);
}

function garden(): Group {
  const group = new Group().add(part(rod(150, 0.18), '#7fb069', 0, -0.01, 0), part(rod(4.6, 0.2), '#d9d0bf', 0, 0, 0));
  for (let i = 0; i < 22; i++) {
    const tree = part(rod(0.15, 2), '#8a5634', 0, 0, 0);
    for (const y of [2, 3]) tree.add(part(new ConeGeometry(2 - y / 3, 2.2, 9), i % 2 ? '#3f7d4e' : '#5c9950', 0, y, 0));
    tree.position.setFromCylindricalCoords(8 + i / 4, i * 2.4, 0);
    group.add(tree);
  }
  return group;
}

function target(): Group {
  const rings = ['#fbf4e6', '#2f7fe0', '#d8352f', '#f7c531'].map((color, i) =>
    part(rod(0.7 - 0.18 * i, 0.1 + 0.01 * i).rotateX(Math.PI / 2), color, 0, 0, 0),
  );
  const posts = [-0.5, 0.5].map((x) => part(rod(0.04, 2.5), '#8a5634', x, -0.05, -0.09));
  return new Group().add(...rings, ...posts, scoreboard.clone().translateY(1.05));
}
