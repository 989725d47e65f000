import type { Ink } from '../../api/strokes.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import {
  bits,
  fixed,
  flag,
  index,
  list,
  nullable,
  positive,
  sourceIndex,
  struct,
  uint,
  type ValueOf,
  type Values,
} from '../../wire/codecs.ts';
import { BUCKETS, bucket } from '../../wire/digests.ts';
import { MAX_STROKE_POINTS, packed, steps } from './grid.ts';
import { ink } from './ink.ts';

export const MAX_STROKES = 20_000;
export const KEY_BITS = 24;
export const SCALE_STEPS = 1000;

/** Its author's name for a stroke, by which they find it after a lost connection. */
const key = bits(KEY_BITS);
/** What a stroke is drawn on. */
const place = { object: nullable(index), onCanvas: flag, scale: positive(fixed(SCALE_STEPS)) };
/** `player` is 0 for a stroke with no author. */
const header = { player: index, key, ...place, ink };
const stroke = struct({ ...header, number: index, count: positive(uint(MAX_STROKE_POINTS)), packed });

export type Place = Values<typeof place>;
export type StrokeHeader = Values<typeof header>;
export type StrokeData = ValueOf<typeof stroke>;
export type Luggage = Omit<StrokeData, 'number' | 'object'>;

const requests = {
  /** More of a stroke. `from` counts the points before these, and the last was drawn `agoMs` before the request's poses. */
  draw: struct(
    { hand: sourceIndex, key, from: uint(MAX_STROKE_POINTS), steps, agoMs: uint(1000), ends: flag },
    { start: struct({ pen: index, ...place, isResent: flag }) },
  ),
  /** With no `stroke`, the player's newest. `hand` has the eraser. */
  erase: struct({ stroke: nullable(index), hand: nullable(sourceIndex) }),
  setInk: struct({ object: nullable(index), ink }),
};

const records = {
  /** The same for everyone. The last point was drawn `afterMs` after the player's last packet. `number` finishes it. */
  drawn: struct(
    { player: index, hand: sourceIndex, steps, afterMs: fixed(1) },
    { start: struct({ pen: index, ...header }), number: index },
  ),
  /** In a snapshot it has `kept`, and is all that there is outside those buckets. */
  strokes: struct({ strokes: list(stroke, MAX_STROKES) }, { kept: list(bucket, BUCKETS) }),
  erased: struct({ numbers: list(index, MAX_STROKES) }),
};

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    /** Null while it is that of its kind. */
    ink: Ink | null;
    /** Its strokes in a transfer, and after one for as long as the room has no place for them. */
    luggage: readonly Luggage[] | null;
  }
}

export const pensSchema: MechanicSchema = {
  requests,
  records,
  objectFields: {
    ink: { initial: () => null, codec: nullable(ink), lifetime: 'stored' },
    luggage: { initial: () => null, lifetime: 'stored' },
  },
  objectView: { ink: (object) => object.ink ?? object.kind.pen?.ink ?? null },
};
