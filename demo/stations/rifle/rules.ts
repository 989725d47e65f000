import { vec3 } from 'gl-matrix';
import type { Rules } from 'handhold';
import { type DemoWorld, world } from '../../world.ts';
import { countHit } from '../target/rules.ts';
import { lineOf, RANGE } from './aim.ts';

const DAMAGE = 3;
const KICK = 2.5;

export const rifle: Rules<DemoWorld> = {
  // A free hand could otherwise fire it where it lies.
  canInteract: (_room, { object, player }) => object.kind !== 'rifle' || object.heldBy === player.id,
  onInteract(room, { object, player }) {
    if (object.kind !== 'rifle') return;
    const { breech, muzzle, forward, end } = lineOf(object);
    const hit = room.castShot(player, breech, forward, { maxDistance: RANGE });
    room.broadcast('shot', { by: player.id, from: muzzle, to: hit?.position ?? end, hit: hit?.player?.id ?? '' });
    if (!hit?.object || hit.object.claimedBy) return;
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
