import { vec3 } from 'gl-matrix';
import type { Rules, Vec3 } from 'handhold';
import { type DemoWorld, world } from '../../world.ts';
import { countHit } from '../target/rules.ts';
import { MUZZLE } from './world.ts';

const RANGE = 30;
const DAMAGE = 3;
const KICK = 2.5;

export const rifle: Rules<DemoWorld> = {
  // A free hand could otherwise fire it where it lies.
  canInteract: (_room, { object, player }) => object.kind !== 'rifle' || object.heldBy === player.id,
  onInteract(room, { object }) {
    if (object.kind !== 'rifle') return;
    const forward = vec3.transformQuat([0, 0, 0], [0, 0, -1], object.rotation) as Vec3;
    const from = vec3.transformQuat([0, 0, 0], MUZZLE, object.rotation) as Vec3;
    vec3.add(from, from, object.position);
    // From the breech, so that a barrel poked through a wall hits that wall.
    const breech = vec3.scaleAndAdd([0, 0, 0], from, forward, MUZZLE[2]);
    const hit = room.castRay(breech, forward, { maxDistance: RANGE, ignore: [object.id] });
    const to = hit?.position ?? (vec3.scaleAndAdd([0, 0, 0], from, forward, RANGE) as Vec3);
    room.broadcast('shot', { from, to });
    if (!hit || hit.object.claimedBy) return;
    if (hit.object.kind === 'target') countHit(room);
    else if (hit.object.health !== null) hit.object.damage(DAMAGE);
    else if (hit.object.grabbable && !hit.object.attachedTo && hasBody(hit.object.kind)) {
      hit.object.push({ linear: vec3.scaleAndAdd([0, 0, 0], [0, 1, 0], forward, KICK) });
    }
  },
};

function hasBody(kind: keyof DemoWorld['definition']['kinds']): boolean {
  return 'body' in world.definition.kinds[kind];
}
