import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';

const RETURN_MS = 20_000;

export const coin: Rules<DemoWorld> = {
  onUseFinish(room, { object, player, interrupted }) {
    if (object.kind !== 'coin' || interrupted) return;
    player.setData({ coins: player.data.coins + 1 });
    // A timer is an alarm, so the room can hibernate meanwhile.
    room.setTimer(`coin ${object.id}`, RETURN_MS, object.id);
  },
  onTimer(room, { name, data }) {
    const object = name.startsWith('coin ') ? room.objects.get(String(data)) : undefined;
    if (object?.kind === 'coin') object.setState('there');
  },
};
