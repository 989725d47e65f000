import { Group } from 'three';
import { batched } from '../../client/batch.ts';
import { animated, block, COLOR, type Looks, painted } from '../../client/paint.ts';
import { lettered, sign } from '../../client/pictures.ts';
import { hinged } from '../vault/look.ts';
import { entry, isTyping, KEYS, PITCH } from './keypad.ts';
import { DIGITS, SAFE } from './world.ts';

export const safe: Looks = {
  safeBody: (object) => painted(object, COLOR.red, COLOR.ink),
  safe(object, room) {
    const screen = sign('', 0.06, '#7dffb0', [0, 0.215, 0.043], { width: 6 });
    const cursor = block([PITCH, PITCH, 0.012], COLOR.orange);
    const front = batched(
      new Group().add(
        block([SAFE.width, SAFE.height, 0.06], COLOR.sea),
        block([0.38, 0.11, 0.02], '#10161f', [0, 0.215, 0.03]),
        block([0.025, 0.2, 0.05], COLOR.brass, [0.205, -0.07, 0.045]),
        ...KEYS.map(({ x, y }) => block([PITCH - 0.016, PITCH - 0.016, 0.024], COLOR.cream, [x, y, 0.03])),
      ),
    ).add(
      screen,
      cursor,
      lettered(
        KEYS.map(({ label }) => label),
        3,
        PITCH,
        COLOR.ink,
        [0, -0.07, 0.043],
      ),
    );
    // It waits for the server's word, because a guess cannot be predicted.
    const door = hinged(SAFE.width, front, () => (object.state === 'open' && !object.use ? SAFE.openDeg : 0));
    const swing = door.userData.animate;
    return animated(door, (seconds) => {
      swing(seconds);
      const key = KEYS.find(({ label }) => label === entry.pointedAt);
      cursor.visible = key !== undefined;
      if (key) cursor.position.set(key.x, key.y, 0.03);
      if (room.me !== null && isTyping(room))
        screen.text = (!entry.digits && entry.hint) || entry.digits.padEnd(DIGITS, '-');
      else screen.text = object.state === 'open' ? 'OPEN' : object.usedBy ? 'IN USE' : 'LOCKED';
    });
  },
};
