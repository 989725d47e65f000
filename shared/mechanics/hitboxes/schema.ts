import type { MechanicSchema } from '../../mechanic.ts';
import { fixed, index, nullable, oneOf, point, struct, type Values } from '../../wire/codecs.ts';

const records = {
  hit: struct({
    object: index,
    player: index,
    by: nullable(index),
    part: oneOf(['head', 'torso']),
    position: point,
    speed: fixed(100),
  }),
  touched: struct({
    player: index,
    by: index,
    source: oneOf(['left', 'right']),
    part: oneOf(['head', 'torso', 'left', 'right']),
    position: point,
    speed: fixed(100),
  }),
  blocked: struct({
    cause: oneOf(['swing', 'throw', 'shot', 'hand']),
    object: nullable(index),
    blocker: index,
    player: index,
    by: nullable(index),
    position: point,
    speed: fixed(100),
  }),
};

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

export const hitboxesSchema: MechanicSchema = { records };
