import {
  BoxGeometry,
  type BufferGeometry,
  CanvasTexture,
  CylinderGeometry,
  type Material,
  Mesh,
  MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  TorusGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

export type Point = readonly [x: number, y: number, z: number];

export function paint(color: string, metalness = 0): MeshStandardMaterial {
  return new MeshStandardMaterial({ color, metalness, roughness: metalness ? 0.4 : 0.85 });
}

export const IRON = paint('#39414d', 0.4);
export const STEEL = paint('#9fb0bd', 0.4);
export const BRASS = paint('#f0bd4f', 0.5);
export const COPPER = paint('#d98452', 0.5);
export const OAK = paint('#9a6238');
export const RED = paint('#d8352f', 0.2);

export function part(geometry: BufferGeometry, material: Material, position: Point = [0, 0, 0]): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.fromArray(position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export function block(size: Point, material: Material, position?: Point): Mesh {
  return part(new BoxGeometry(...size), material, position);
}

export function rod(axis: 'x' | 'y' | 'z', radius: number, length: number, material: Material, position?: Point): Mesh {
  const mesh = part(new CylinderGeometry(radius, radius, length, 20), material, position);
  if (axis !== 'y') mesh.rotation[axis === 'x' ? 'z' : 'x'] = Math.PI / 2;
  return mesh;
}

/** It faces +Z. */
export function ring(radius: number, thickness: number, material: Material, position?: Point): Mesh {
  return part(new TorusGeometry(radius, thickness, 10, 36), material, position);
}

/** Upright bars and their rails, facing +Z. They are one mesh, since a headset can afford few draw calls. */
export function bars(width: number, height: number, gap = 0.16): Mesh {
  const [count, rails] = [Math.round(width / gap), Math.ceil(height / 1.3)];
  const pieces: BufferGeometry[] = [];
  for (let i = 0; i < count; i++)
    pieces.push(new CylinderGeometry(0.014, 0.014, height, 8).translate(((i + 0.5) / count - 0.5) * width, 0, 0));
  for (let i = 0; i <= rails; i++)
    pieces.push(new BoxGeometry(width, 0.05, 0.04).translate(0, (i / rails - 0.5) * (height - 0.05), 0));
  return part(mergeGeometries(pieces), IRON);
}

/** Bricks, flagstones or planks, in a pattern that repeats every 2 m. */
export function courses(columns: number, rows: number, [hue, saturation, lightness]: Point): MeshStandardMaterial {
  const canvas = Object.assign(document.createElement('canvas'), { width: 512, height: 512 });
  const pen = canvas.getContext('2d')!;
  const [width, height] = [512 / columns, 512 / rows];
  pen.fillStyle = `hsl(${hue} ${saturation}% ${lightness - 16}%)`;
  pen.fillRect(0, 0, 512, 512);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const shade = (row * row * 3 + (column % columns) * 5 + row) % 7;
      pen.fillStyle = `hsl(${hue + shade} ${saturation}% ${lightness + shade - 3}%)`;
      pen.beginPath();
      pen.roundRect((column - (row % 2) / 2) * width + 1.5, row * height + 1.5, width - 3, height - 3, 4);
      pen.fill();
    }
  }
  const settings = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace, anisotropy: 8 };
  return new MeshStandardMaterial({ map: Object.assign(new CanvasTexture(canvas), settings), roughness: 0.9 });
}
