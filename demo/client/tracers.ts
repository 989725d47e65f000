import type { Room } from 'handhold/client';
import { CylinderGeometry, Mesh, MeshBasicMaterial, type Object3D, Vector3 } from 'three';
import type { DemoWorld } from '../world.ts';

const FADE_MS = 220;

/** Draws the line of the latest shot. Returns a function to call on each frame. */
export function showTracers(room: Room<DemoWorld>, scene: Object3D): (timeMs: number) => void {
  const material = new MeshBasicMaterial({ color: '#ff8a2a', transparent: true, toneMapped: false });
  const tracer = new Mesh(new CylinderGeometry(0.014, 0.005, 1, 8).translate(0, 0.5, 0).rotateX(Math.PI / 2), material);
  let firedMs = -Infinity;
  scene.add(tracer);
  room.on('message', (message) => {
    if (message.type !== 'shot') return;
    const to = new Vector3().fromArray(message.payload.to);
    tracer.scale.z = tracer.position.fromArray(message.payload.from).distanceTo(to);
    tracer.lookAt(to);
    firedMs = performance.now();
  });
  return (timeMs) => {
    material.opacity = Math.min(1, 1 - (timeMs - firedMs) / FADE_MS);
    tracer.visible = material.opacity > 0;
  };
}
