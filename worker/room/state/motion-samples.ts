import type { BitWriter } from '../../../shared/wire/bits.ts';
import { MotionCoder } from '../../../shared/wire/motion.ts';
import type { LiveObject } from './live-object.ts';

/**
 * Objects that were already moving need no names, and those in `waiting` get no sample. New ones follow, each after a
 * set bit, and are added to `moving`.
 */
export function writeMotion(
  writer: BitWriter,
  moving: Map<LiveObject, MotionCoder>,
  starting: Iterable<LiveObject>,
  waiting?: ReadonlySet<MotionCoder>,
): void {
  const write = (object: LiveObject, coder: MotionCoder): void =>
    coder.write(writer, object.ride?.offset ?? object, object.kind.guide ? object.travel : object.lag);
  for (const [object, coder] of moving) {
    if (waiting?.has(coder)) coder.skip(writer);
    else write(object, coder);
  }
  for (const object of starting) {
    const coder = new MotionCoder(object.kind);
    moving.set(object, coder);
    writer.writeFlag(true);
    writer.writeUint(object.index);
    write(object, coder);
  }
  writer.writeFlag(false);
}
