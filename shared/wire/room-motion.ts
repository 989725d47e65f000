import type { Pose } from '../math/pose.ts';
import type { BitWriter } from './bits.ts';
import { MotionCoder, PER_METRE_LAG, PER_UNIT_TRAVEL } from './motion.ts';
import { POSE_CHANNELS } from './track.ts';

/** The coder of a room or a relay, which writes samples too. */
export class RoomMotionCoder extends MotionCoder {
  /** For a coder that takes the stream up from here. */
  save(): number[] {
    return [this.waited, ...this.track.state];
  }

  /** `value` is the travel or the lag. */
  write(writer: BitWriter, pose: Pose, value: number): void {
    if (this.kind.guide) {
      this.track.set(0, value * PER_UNIT_TRAVEL);
    } else {
      this.track.setPose(pose);
      if (this.track.values.length > POSE_CHANNELS) this.track.set(POSE_CHANNELS, value * PER_METRE_LAG);
    }
    if (this.started) writer.writeFlag(true);
    this.track.code(writer, this.takeGapMs());
  }

  /** Leaves this tick's sample out. The first cannot be. */
  skip(writer: BitWriter): void {
    writer.writeFlag(false);
    this.waited++;
  }
}
