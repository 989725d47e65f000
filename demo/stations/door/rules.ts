import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';

const INSIDE = 1;

export const door: Rules<DemoWorld> = {
  // A condition would spare the round trip. The bolt is a veto so that visitors can watch a refusal being undone.
  canUse: (room, { object, side }) =>
    object.kind !== 'door' || side === INSIDE || room.objects.get('lever')?.state === 'up',
  onStateChange(room, { object, state }) {
    const leaf = room.objects.get('door');
    if (object.kind === 'door' && state !== 'shut') room.objects.get('lever')?.setState('up');
    if (object.kind !== 'lever' || state !== 'down') return;
    // Someone who is half way through opening it would otherwise finish.
    leaf?.cancel();
    leaf?.setState('shut');
  },
};
