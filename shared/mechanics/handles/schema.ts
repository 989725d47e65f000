import type { MechanicSchema } from '../../mechanic.ts';
import { fixed, index, struct, type Values } from '../../wire/codecs.ts';

const records = {
  pressed: struct({ object: index, player: index }),
  /** The room's clock has taken a step. A client takes `rounds` as it does a snapshot's. */
  clock: struct({ rounds: fixed(1) }),
};

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

export const handlesSchema: MechanicSchema = { records };
