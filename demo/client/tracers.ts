import { CylinderGeometry, Mesh, MeshBasicMaterial, type Object3D, Vector3 } from 'three';
import { lineOf, RANGE } from '../stations/rifle/aim.ts';
import type { ShownRoom } from './paint.ts';

const FADE_MS = 220;

interface Tracers {
  /** Draws this player's own shot at once, against what they see. */
  fire(): void;
  update(timeMs: number): void;
}

/** Draws the line of the latest shot. */
export function showTracers(room: ShownRoom, scene: Object3D): Tracers {
  const material = new MeshBasicMaterial({ color: '#ff8a2a', transparent: true, toneMapped: false });
  const tracer = new Mesh(new CylinderGeometry(0.014, 0.005, 1, 8).translate(0, 0.5, 0).rotateX(Math.PI / 2), material);
  let firedMs = -Infinity;
  scene.add(tracer);

  function draw(from: ArrayLike<number>, to: ArrayLike<number>): void {
    const end = new Vector3().fromArray(to);
    tracer.scale.z = tracer.position.fromArray(from).distanceTo(end);
    tracer.lookAt(end);
    firedMs = performance.now();
  }

  room.on('message', ({ type, payload }) => {
    if (type === 'shot' && payload.by !== room.me?.id) draw(payload.from, payload.to);
  });
  return {
    fire(): void {
      const rifle = room.objects.get('rifle');
      if (!rifle || room.me === null) return;
      const { breech, muzzle, forward, end } = lineOf(rifle);
      draw(muzzle, room.castShot(breech, forward, { maxDistance: RANGE })?.position ?? end);
    },
    update(timeMs): void {
      material.opacity = Math.min(1, 1 - (timeMs - firedMs) / FADE_MS);
      tracer.visible = material.opacity > 0;
    },
  };
}
