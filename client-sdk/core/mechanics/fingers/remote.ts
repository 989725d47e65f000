import { type Pose, pointToRoom } from '../../../../shared/math/pose.ts';
import { clamp, newVec3 } from '../../../../shared/math/vectors.ts';
import { UNKNOWN } from '../../../../shared/wire/fingers.ts';
import { JOINTS, unpackHand } from './model.ts';

const CAPACITY = 12;

interface Shape {
  fromMs: number;
  timeMs: number;
  readonly joints: Float32Array;
}

const point = newVec3();

/** Another player's hand, joint by joint, on that player's time line. */
export class RemoteFingers {
  readonly #shapes: Shape[] = [];
  #drawn: Float32Array | null = null;

  /** Null if the fingers are not tracked. The change to this shape took `intervalMs`. */
  add(words: Int32Array | null, timeMs: number, intervalMs: number): void {
    const shapes = this.#shapes;
    if (!words || words.includes(UNKNOWN)) {
      shapes.length = 0;
      return;
    }
    const shape = (shapes.length === CAPACITY && shapes.shift()) || {
      fromMs: 0,
      timeMs: 0,
      joints: new Float32Array(3 * JOINTS),
    };
    shape.fromMs = timeMs - intervalMs;
    shape.timeMs = timeMs;
    unpackHand(shape.joints, words);
    shapes.push(shape);
  }

  /** In room space. It is worked out only when asked for, and the next call overwrites it. */
  read(hand: Pose, timeMs: number): Float32Array | null {
    const shapes = this.#shapes;
    let next = shapes.length - 1;
    while (next > 0 && (shapes[next - 1] as Shape).timeMs > timeMs) next--;
    const to = shapes[next];
    if (!to) return null;
    const from = shapes[next - 1] ?? to;
    const t = clamp((timeMs - to.fromMs) / (to.timeMs - to.fromMs || 1), 0, 1);
    this.#drawn ??= new Float32Array(3 * JOINTS);
    for (let at = 0; at < 3 * JOINTS; at += 3) {
      for (let axis = 0; axis < 3; axis++)
        point[axis] = (from.joints[at + axis] as number) * (1 - t) + (to.joints[at + axis] as number) * t;
      this.#drawn.set(pointToRoom(point, hand, point), at);
    }
    return this.#drawn;
  }
}
