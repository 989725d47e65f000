import {
  CanvasTexture,
  Mesh,
  MeshBasicMaterial,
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
): Mesh<PlaneGeometry, MeshBasicMaterial> & { write(text: string): void } {
  const { width = 8, backing } = options;
  const { pen, texture } = blank(96 * width, 96);
  const material = new MeshBasicMaterial({ map: texture, transparent: true, depthWrite: false, toneMapped: false });
  const mesh = new Mesh(new PlaneGeometry(height * width, height), material);
  let written = '';
  function write(line: string): void {
    if (line === written) return;
    written = line;
    pen.clearRect(0, 0, 96 * width, 96);
    pen.font = `700 ${backing ? 54 : 84}px system-ui, sans-serif`;
    pen.letterSpacing = backing ? '0px' : '8px';
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    if (backing) {
      const span = Math.min(96 * width, pen.measureText(line).width + 80);
      pen.fillStyle = backing;
      pen.beginPath();
      pen.roundRect(48 * width - span / 2, 0, span, 96, 48);
      pen.fill();
    }
    pen.fillStyle = color;
    pen.fillText(line, 48 * width, 52, 96 * width - 60);
    texture.needsUpdate = true;
  }
  write(text);
  mesh.position.fromArray(position);
  return Object.assign(mesh, { write });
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
