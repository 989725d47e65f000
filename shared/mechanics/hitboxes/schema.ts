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
};

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

export const hitboxesSchema: MechanicSchema = { records };
