import type { BitWriter } from '../../../shared/wire/bits.ts';
import { RoomMotionCoder } from '../../../shared/wire/room-motion.ts';
import type { Kind } from '../../../shared/world/compiled.ts';
import type { LiveObject } from './live-object.ts';

/** Where samples of moving objects come from: the room's own objects, or a relay's copy of the room's stream. */
export interface SampleSource<Thing> {
  indexOf(thing: Thing): number;
  kindOf(thing: Thing): Kind;
  writeSample(writer: BitWriter, thing: Thing, coder: RoomMotionCoder): void;
}

export const LIVE_SAMPLES: SampleSource<LiveObject> = {
  indexOf: ({ index }) => index,
  kindOf: ({ kind }) => kind,
  writeSample: (writer, object, coder) =>
    coder.write(writer, object.ride?.offset ?? object, object.kind.guide ? object.travel : object.lag),
};

/**
 * Objects that were already moving need no names, and those in `waiting` get no sample. New ones follow, each after a
 * set bit, and are added to `moving`.
 */
export function writeMotion<Thing>(
  writer: BitWriter,
  source: SampleSource<Thing>,
  moving: Map<Thing, RoomMotionCoder>,
  starting: Iterable<Thing>,
  waiting?: ReadonlySet<RoomMotionCoder>,
): void {
  for (const [thing, coder] of moving) {
    if (waiting?.has(coder)) coder.skip(writer);
    else source.writeSample(writer, thing, coder);
  }
  for (const thing of starting) {
    const coder = new RoomMotionCoder(source.kindOf(thing));
    moving.set(thing, coder);
    writer.writeFlag(true);
    writer.writeUint(source.indexOf(thing));
    source.writeSample(writer, thing, coder);
  }
  writer.writeFlag(false);
}
