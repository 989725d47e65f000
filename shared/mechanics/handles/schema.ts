import type { MechanicSchema } from '../../mechanic.ts';
import { index, struct, type Values } from '../../wire/codecs.ts';

const records = { pressed: struct({ object: index, player: index }) };

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

export const handlesSchema: MechanicSchema = { records };
