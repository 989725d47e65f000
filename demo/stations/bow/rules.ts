import { vec3 } from 'gl-matrix';
import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { FULL_DRAW } from './world.ts';

const LEAST_DRAW = 0.08;
const FULL_SPEED = 24;
const RELOAD_MS = 1200;
const ARROWS = ['arrow', 'arrow2', 'arrow3'] as const;

export const bow: Rules<DemoWorld> = {
  onRelease(room, { object, reason }) {
    // A grip that was lost, and not let go, shoots nothing.
    if (object.kind !== 'string' || reason !== 'Released' || object.travel < LEAST_DRAW) return;
    const [arrow] = object.attached;
    if (!arrow) return;
    const speed = (FULL_SPEED * object.travel) / FULL_DRAW;
    arrow.push({ linear: vec3.transformQuat([0, 0, 0], [0, 0, -speed], object.rotation) });
    room.setTimer('reload', RELOAD_MS, arrow.id);
  },
  // Nocks the next arrow that nobody has, so that an archer need not fetch each one.
  onTimer(room, { name, data }) {
    const string = room.objects.get('string');
    if (name !== 'reload' || !string || string.attached.length > 0 || !room.objects.get('bow')?.heldBy) return;
    const shot = ARROWS.indexOf(data as (typeof ARROWS)[number]);
    [...ARROWS.slice(shot + 1), ...ARROWS.slice(0, shot + 1)]
      .map((id) => room.objects.get(id))
      .find((arrow) => arrow && !arrow.claimedBy)
      ?.attach('string', 'nock');
  },
};
