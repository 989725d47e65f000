import type { PlayerId } from '../../../shared/api/names.ts';
import { headingOf } from '../../../shared/math/heading.ts';
import { type Pose, ROOM_FRAME } from '../../../shared/math/pose.ts';
import type { Room } from '../../core/api.ts';
import type { AlignOptions, Landmark } from '../alignment.ts';
import type { RigMatrix } from '../rig.ts';
import { readCode, readLandmark } from './landmarks.ts';
import { compose, frameFor, fromTransform, invert, levelPose, readRig, writeRig } from './level.ts';
import { type Alignment, type Moment, Visit } from './visit.ts';
import '../../index.ts';

// This folder loads on demand. It takes only types from the rest of `webxr`, or every page would need one more file.

/** The members of an `XRConnection` that are kept up to date here. */
interface Shown {
  aligned: boolean;
  colocated: readonly PlayerId[];
}

/** Alignment with the real world, for one `XRConnection`. */
export class MixedReality {
  readonly #room: Room;
  readonly #shown: Shown;
  #visit: Visit | null = null;
  /** It waits for a frame, and its `real` is in the real world's frame, since a recentre may come first. */
  #wanted: (Alignment & { readonly place: Pose; readonly turns: boolean }) | null = null;

  constructor(room: Room, shown: Shown) {
    this.#room = room;
    this.#shown = shown;
  }

  align(place: Landmark, real: Landmark, options: AlignOptions = {}): void {
    const from = readLandmark(place, 'align place');
    const to = readLandmark(real, 'align real');
    this.#wanted = {
      place: levelPose(from.position, from.heading ?? 0),
      real: compose(this.#reference, levelPose(to.position, to.heading ?? 0)),
      turns: from.heading !== null || to.heading !== null,
      span: to.span,
      code: readCode(options.code, 'align code'),
      remember: options.remember !== false,
    };
  }

  /** Call in each frame that tracks the head, after the room's own moves. Returns true if it has placed the rig. */
  update(frame: XRFrame, space: XRReferenceSpace, rig: RigMatrix, viewer: XRViewerPose, passthrough: boolean): boolean {
    if (!passthrough && !this.#wanted) return false;
    const moment = { frame, space, rig, head: fromTransform(viewer.transform) };
    if (passthrough) this.#visit ??= new Visit(this.#room, frame.session);
    const visit = this.#visit;
    visit?.hold(moment);
    const placed = this.#takeWanted(moment) || !!visit?.follow(moment);
    visit?.report(rig);
    this.#shown.aligned = visit?.aligned ?? true;
    this.#shown.colocated = visit?.presence.colocated ?? [];
    return placed;
  }

  /** The session has ended. */
  end(): void {
    this.#visit?.end();
    this.#visit = this.#wanted = null;
    this.#shown.aligned = false;
    this.#shown.colocated = [];
  }

  get #reference(): Pose {
    return this.#visit?.world.reference ?? ROOM_FRAME;
  }

  #takeWanted(moment: Moment): boolean {
    const wanted = this.#wanted;
    if (!wanted) return false;
    const real = compose(invert(this.#reference), wanted.real);
    const unturned = levelPose(wanted.place.position, headingOf(compose(readRig(moment.rig), real).rotation));
    writeRig(moment.rig, frameFor(real, wanted.turns ? wanted.place : unturned));
    this.#wanted = null;
    this.#visit?.keep(moment, { ...wanted, real });
    return true;
  }
}
