import type { RoomObject } from 'handhold';
import { shapeGeometry } from 'handhold/three';
import {
  BoxGeometry,
  CanvasTexture,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  SRGBColorSpace,
} from 'three';
import { TABLE, world } from './world.ts';

const COLOURS = {
  floor: '#8a5a44',
  table: '#17603f',
  base: '#222',
  net: '#ddd',
  paddle: '#d22',
  ball: '#ffa500',
};

export function meshFor({ id, kind }: RoomObject<typeof world>): Mesh {
  const color = id === 'blue' ? '#26e' : COLOURS[kind];
  const mesh = new Mesh(shapeGeometry(world.definition.kinds[kind].shape), new MeshLambertMaterial({ color }));
  // The ball's shadow tells a player at a screen how far away it is.
  mesh.castShadow = kind === 'ball';
  mesh.receiveShadow = true;
  if (kind === 'table') mesh.add(new Mesh(new BoxGeometry(0.01, 0.042, TABLE.length), new MeshBasicMaterial()));
  return mesh;
}

/** A board of text that stands in the scene, so that headsets and spectators see it too. */
export function textBoard(): { mesh: Mesh; show(lines: string[]): void } {
  const canvas = Object.assign(document.createElement('canvas'), { width: 512, height: 384 });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  let shown = '';
  return {
    mesh: new Mesh(new PlaneGeometry(2, 1.5), new MeshBasicMaterial({ map })),
    show(lines) {
      if (shown === lines.join('\n')) return;
      shown = lines.join('\n');
      pen.fillStyle = '#123';
      pen.fillRect(0, 0, canvas.width, canvas.height);
      Object.assign(pen, { fillStyle: 'white', font: '36px system-ui', textAlign: 'center' });
      for (const [row, line] of lines.entries()) pen.fillText(line, 256, 48 + row * 45, 480);
      map.needsUpdate = true;
    },
  };
}
