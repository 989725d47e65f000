import { animated, COLOR, type Looks, lamp, painted } from '../../client/paint.ts';
import { sign } from '../../client/pictures.ts';

export const panel: Looks = {
  panel(object, room) {
    const lamps = (['redButton', 'amberButton', 'greenButton'] as const).map((id) => {
      const button = room.objects.get(id);
      const x = (button?.position[0] ?? 0) - object.position[0];
      return { id, bulb: lamp(button?.data.color ?? COLOR.cream, 0.045, [x, 0.1, 0.03]) };
    });
    const board = painted(object, COLOR.ink).add(sign('TIDY UP', 0.055, COLOR.cream, [0.29, 0.08, 0.032]));
    return animated(board.add(...lamps.map(({ bulb }) => bulb)), () => {
      for (const { id, bulb } of lamps) bulb.light(room.objects.get(id)?.data.lit === true);
    });
  },
  lampButton: (object) => painted(object, object.data.color),
  tidyButton: (object) => painted(object, COLOR.cream),
};
