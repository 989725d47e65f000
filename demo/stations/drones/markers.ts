import type { PlayerId, TargetId } from 'handhold';
import type { Room } from 'handhold/client';
import { Group, MathUtils, Mesh, MeshBasicMaterial, type Object3D, RingGeometry, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { sign } from '../../client/pictures.ts';
import type { DemoWorld } from '../../world.ts';

const eyes = new Vector3();

/** Four arcs, each `share` of a quarter, drawn over whatever hides the target. */
function reticle(radius: number, width: number, share: number, color: string): Mesh {
  const arcs = [0, 1, 2, 3].map(
    (i) =>
      new RingGeometry(radius, radius + width, 10, 1, ((i + 0.5 - share / 2) * Math.PI) / 2, (share * Math.PI) / 2),
  );
  return new Mesh(
    mergeGeometries(arcs),
    new MeshBasicMaterial({ color, transparent: true, depthTest: false, toneMapped: false }),
  );
}

/** Marks the soft lock, the hard lock and other players' locks. Returns a function to call on each frame. */
export function showMarkers(room: Room<DemoWorld>, scene: Object3D): (timeMs: number) => void {
  const soft = reticle(0.3, 0.026, 0.45, '#ffffff');
  const hard = reticle(0.3, 0.045, 0.7, '#ff4a1c');
  const theirs = new Map<PlayerId, { marker: Object3D; tag: ReturnType<typeof sign> }>();
  const ring = reticle(0.38, 0.018, 1, '#2f7fe8');
  let locked = { target: room.me.lockTarget, sinceMs: 0 };
  scene.add(soft, hard);

  function place(marker: Object3D, target: TargetId<DemoWorld> | null): void {
    const object = room.objects.get(target);
    marker.visible = object !== undefined;
    if (!object) return;
    marker.position.fromArray(object.position);
    marker.lookAt(eyes);
  }

  function mark(id: PlayerId, name: string): void {
    const tag = sign(name, 0.15, '#ffffff', [0, 0, 0], { backing: '#2f7fe8' });
    const marker = new Group().add(ring.clone(), tag);
    tag.material.depthTest = false;
    theirs.set(id, { marker, tag });
    scene.add(marker);
  }

  return (timeMs) => {
    const { id: me, lockTarget, softTarget, head } = room.me;
    eyes.fromArray(head.position);
    if (lockTarget !== locked.target) locked = { target: lockTarget, sinceMs: timeMs };
    place(soft, softTarget === lockTarget ? null : softTarget);
    place(hard, lockTarget);
    hard.rotateZ(timeMs / 900).scale.setScalar(MathUtils.lerp(1.7, 1, Math.min(1, (timeMs - locked.sinceMs) / 140)));
    for (const { id, name, lockTarget } of room.players.values())
      if (lockTarget && id !== me && !theirs.has(id)) mark(id, name);
    const taken: unknown[] = [];
    for (const [id, { marker, tag }] of theirs) {
      const target = room.players.get(id)?.lockTarget ?? null;
      place(marker, target);
      // Names stack up when several players have one target.
      tag.position.y = 0.5 + 0.16 * taken.filter((other) => other === target).length;
      taken.push(target);
      if (target) continue;
      for (const resource of [tag.geometry, tag.material, tag.material.map]) resource?.dispose();
      marker.removeFromParent();
      theirs.delete(id);
    }
  };
}
