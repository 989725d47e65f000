import { type Pose, ROOM_FRAME } from '../../../shared/math/pose.ts';
import { compose, frameFor, fromTransform, invert, isNear } from './level.ts';

/** Something that the browser holds still in the real world: an anchor, or a shared space's origin. */
export interface Pin {
  /** Null while it is not tracked. */
  spaceIn(frame: XRFrame): XRSpace | null;
  /** In the real world. Null until it has been seen. */
  real: Pose | null;
  /** In the reference space, when it was last seen. */
  seen: Pose | null;
}

export function anchorPin(anchor: XRAnchor, real: Pose | null): Pin {
  return { spaceIn: (frame) => (frame.trackedAnchors?.has(anchor) ? anchor.anchorSpace : null), real, seen: null };
}

export function locate(pin: Pin | null, frame: XRFrame, space: XRReferenceSpace): Pose | null {
  const own = pin?.spaceIn(frame);
  const pose = own && frame.getPose(own, space);
  return pose ? fromTransform(pose.transform) : null;
}

/** Follows a reference space as it drifts and is recentred. The real world's frame is that space as it was at first. */
export class RealWorld {
  /** The reference space, in the real world. */
  reference: Pose = ROOM_FRAME;
  #space: XRReferenceSpace | null = null;
  #head: Pose = ROOM_FRAME;
  /** One for each reset since the last frame. Browsers may leave out the transform. */
  #resets: (Pose | null)[] = [];

  readonly #onReset = ({ transform }: XRReferenceSpaceEvent): void => {
    this.#resets.push(transform ? fromTransform(transform) : null);
  };

  /** Follows the first pin that is tracked. Returns where the reference space is as measured from where it was, if it moved. */
  update(frame: XRFrame, space: XRReferenceSpace, head: Pose, pins: readonly (Pin | null)[]): Pose | null {
    const before = this.reference;
    if (space !== this.#space) this.#listenTo(space, pins);
    else if (this.#resets.length > 0) this.reference = compose(before, this.#recentring(head));
    this.#resets.length = 0;
    this.#head = head;
    const sightings = pins.flatMap((pin) => {
      const pose = locate(pin, frame, space);
      return pin && pose ? [{ pin, pose }] : [];
    });
    const leader = sightings.find(({ pin }) => pin.real);
    for (const { pin, pose } of leader ? new Set([leader, ...sightings]) : sightings) {
      // A pose that has not changed is no news, and after a recentre it is out of date.
      if (pin.seen && isNear(pin.seen, pose, 0)) continue;
      if (pin === leader?.pin) this.reference = frameFor(pose, pin.real as Pose);
      else pin.real = compose(this.reference, pose);
      pin.seen = pose;
    }
    return this.reference === before ? null : compose(invert(before), this.reference);
  }

  dispose(): void {
    this.#space?.removeEventListener('reset', this.#onReset);
  }

  /** A game that swaps in an offset space means to move the player, so the pins are measured afresh. */
  #listenTo(space: XRReferenceSpace, pins: readonly (Pin | null)[]): void {
    this.dispose();
    this.#space = space;
    space.addEventListener('reset', this.#onReset);
    for (const pin of pins) if (pin) pin.real = pin.seen = null;
  }

  /** With no transform, the head is taken not to have moved or turned since the last frame, and the floor to be the same. */
  #recentring(head: Pose): Pose {
    if (!this.#resets.includes(null)) return (this.#resets as Pose[]).reduce(compose);
    const { position, rotation } = frameFor(head, this.#head);
    return { position: [position[0], 0, position[2]], rotation };
  }
}
