import type { MechanicSchema } from '../../mechanic.ts';
import {
  fixed,
  index,
  nullable,
  oneOf,
  point,
  positive,
  struct,
  type ValueOf,
  type Values,
} from '../../wire/codecs.ts';

const records = {
  hit: struct({
    object: index,
    player: index,
    by: nullable(index),
    part: oneOf(['head', 'torso', 'legs']),
    position: point,
    speed: fixed(100),
  }),
  touched: struct({
    player: index,
    by: index,
    source: oneOf(['left', 'right']),
    part: oneOf(['head', 'torso', 'left', 'right', 'legs']),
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

const size = positive(fixed(1000));
const capsule = struct({}, { radius: size, height: size });
const sizes = struct({}, { head: struct({}, { radius: size }), torso: capsule, legs: capsule });

/** Those in which an NPC differs from the world's `playerBody`. */
export type Sizes = ValueOf<typeof sizes>;

declare module '../../scene/state.ts' {
  interface PlayerState {
    hitboxSizes: Sizes | null;
  }
}

export const hitboxesSchema: MechanicSchema = {
  records,
  playerFields: {
    // It is set only as an NPC is added, and nobody is sent it for any other player.
    hitboxSizes: {
      initial: () => null,
      codec: nullable(sizes),
      audience: (player) => !!player.hitboxSizes,
      lifetime: 'stored',
    },
  },
};
