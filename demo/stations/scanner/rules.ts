import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';

export const scanner: Rules<DemoWorld> = {
  onStateChange(room, { object, state }) {
    if (object.kind === 'scanner') room.objects.get('glass')?.setState(state === 'passed' ? 'open' : 'shut');
  },
};
