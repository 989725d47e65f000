import { type TextBoard, textBoard } from 'handhold/three';
import {
  CanvasTexture,
  Group,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three';
import type { Point } from './paint.ts';
import { highQuality } from './quality.ts';

function blank(width: number, height: number): { pen: CanvasRenderingContext2D; texture: Texture } {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = highQuality ? 8 : 1;
  return { pen: canvas.getContext('2d') as CanvasRenderingContext2D, texture };
}

export function tiles(): Texture {
  const { pen, texture } = blank(512, 512);
  pen.fillStyle = '#cdb391';
  pen.fillRect(0, 0, 512, 512);
  for (let i = 0; i < 16; i++) {
    pen.fillStyle = `hsl(${34 + ((i * 5) % 4)} 50% ${80 + ((i * 7) % 5)}%)`;
    pen.fillRect((i % 4) * 128 + 2, (i >> 2) * 128 + 2, 124, 124);
  }
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.set(4.2, 3.87);
  return texture;
}

/** One line of lettering, `height` metres high, that faces +Z. */
export function sign(
  text: string,
  height: number,
  color: string,
  position: Point,
  options: { readonly width?: number; readonly backing?: string } = {},
): TextBoard {
  const { width = 8, backing = 'transparent' } = options;
  const board = textBoard({ text, width: height * width, height: 1.3 * height, color, background: backing });
  board.position.fromArray(position);
  return board;
}

/** A sign, and the same again on the other side of its parent. */
export function bothSides(front: Object3D): Object3D[] {
  return [front, new Group().add(front.clone()).rotateY(Math.PI)];
}

/** A grid of single characters, `pitch` metres apart, that faces +Z. */
export function lettered(
  labels: readonly string[],
  columns: number,
  pitch: number,
  color: string,
  position: Point,
): Mesh {
  const rows = Math.ceil(labels.length / columns);
  const { pen, texture } = blank(96 * columns, 96 * rows);
  Object.assign(pen, {
    font: '700 54px system-ui, sans-serif',
    textAlign: 'center',
    textBaseline: 'middle',
    fillStyle: color,
  });
  for (const [i, label] of labels.entries())
    pen.fillText(label, 96 * (i % columns) + 48, 96 * Math.floor(i / columns) + 51);
  const material = new MeshBasicMaterial({ map: texture, transparent: true, depthWrite: false });
  const mesh = new Mesh(new PlaneGeometry(pitch * columns, pitch * rows), material);
  mesh.position.fromArray(position);
  return mesh;
}
