import type { MechanicSchema } from '../../mechanic.ts';
import { data, index, json, struct, type Values } from '../../wire/codecs.ts';

const requests = { ask: struct({ kind: index, payload: data }) };

/** It comes just before the answer to its question. */
const records = { reply: struct({ reply: json }) };

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

export const questionsSchema: MechanicSchema = { requests, records };
