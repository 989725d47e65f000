import { headingOf } from '../../../shared/math/heading.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import type { Origin, RealRoom } from '../../../shared/mechanics/passthrough/schema.ts';
import type { Room } from '../../core/api.ts';
import { type Presence, presenceOf } from '../../core/mechanics/passthrough/presence.ts';
import { internalsOf } from '../../internals.ts';
import type { RigMatrix } from '../rig.ts';
import { isKey } from './landmarks.ts';
import { compose, frameFor, isNear, levelPose, readRig, writeRig } from './level.ts';
import { anchorPin, locate, type Pin, RealWorld } from './real-world.ts';
import { ignore, replaceSaved, type Saved, savedFor } from './saved.ts';

/** The experimental API has no published types. */
type SharedSpace = XRReferenceSpace & { readonly UUId?: string };

/** Origins that differ by less than this are one and the same, rounded for the wire. */
const SAME_ORIGIN = 0.001;

/** A pose in the reference space, and what is known of the physical room from it. */
export interface Alignment extends Pick<RealRoom, 'code' | 'span'> {
  readonly real: Pose;
  readonly remember: boolean;
}

/** One frame. */
export interface Moment {
  readonly frame: XRFrame;
  readonly space: XRReferenceSpace;
  readonly rig: RigMatrix;
  /** In the reference space. */
  readonly head: Pose;
}

/** One passthrough session. It holds the rig still against the real world, and in line with the others who are there. */
export class Visit {
  readonly world = new RealWorld();
  readonly presence: Presence;
  aligned = false;
  readonly #session: XRSession;
  readonly #address: string;
  readonly #unsubscribe: () => void;
  #anchor: { readonly anchor: XRAnchor; readonly pin: Pin } | null = null;
  /** Rises with each anchor that is asked for, so that one which comes late is dropped. */
  #anchorsAsked = 0;
  /** The last visit's anchor, until it is tracked. */
  #restoring: { readonly anchor: XRAnchor; readonly saved: Saved } | null = null;
  #sharedSpace: SharedSpace | null = null;
  /** `origin` is where this rig has it in the room, leaving out the game's own moves. */
  #shared: { readonly id: string; readonly pin: Pin; origin: Pose | null } | null = null;
  #remembers = true;
  #teleported = false;

  constructor(room: Room, session: XRSession) {
    const { client, dialled } = internalsOf(room);
    this.#session = session;
    this.#address = String(dialled?.url ?? 'local');
    this.presence = presenceOf(client);
    this.presence.say({ shared: null, code: null, span: null, displaced: false });
    this.#unsubscribe = room.on('moved', ({ cause }) => {
      this.#teleported ||= cause === 'teleport';
    });
    const saved = savedFor(this.#address);
    if (saved)
      session.restorePersistentAnchor?.(saved.handle).then((anchor) => {
        this.#restoring = { anchor, saved };
      }, ignore);
    if (session.enabledFeatures?.includes('shared'))
      session.requestReferenceSpace('shared' as XRReferenceSpaceType).then((space) => {
        this.#sharedSpace = space;
      }, ignore);
  }

  /** Undoes any drift or recentre. */
  hold({ frame, space, rig, head }: Moment): void {
    this.#watchSharedSpace();
    const change = this.world.update(frame, space, head, [this.#shared?.pin ?? null, this.#anchor?.pin ?? null]);
    // A teleport has just put the head in its place, wherever the reference space is.
    if (change && !this.#teleported) writeRig(rig, compose(readRig(rig), change));
  }

  /** Takes up an alignment from the last visit or from a neighbour. Returns true if that has placed the rig. */
  follow(moment: Moment): boolean {
    // Even before any alignment, an anchor makes a recentre exact.
    if (this.#anchorsAsked === 0) this.#pinAt(moment, underfoot(moment.head), false);
    const placed = this.#restore(moment) || this.#adopt(moment);
    if (placed) this.#teleported = false;
    return placed;
  }

  /** Call once the rig is where it will be drawn. */
  report(rig: RigMatrix): void {
    const { colocated, realRoom } = this.presence;
    const shared = this.#shared;
    if (shared?.pin.real && !shared.origin) this.#say(rig, {}, false);
    if (!this.#teleported) return;
    this.#teleported = false;
    // A player who is alone takes the shared space along, so that whoever comes next is lined up with them.
    if (shared?.origin && colocated.length === 0 && !realRoom?.displaced)
      this.#say(rig, { span: null, code: null }, true);
    else if (realRoom?.displaced === false) this.presence.say({ ...realRoom, displaced: true });
  }

  /** Call once the rig has been aligned. */
  keep(moment: Moment, { real, remember, code, span }: Alignment): void {
    this.aligned = true;
    this.#teleported = false;
    this.#remembers = remember;
    this.#say(moment.rig, { code, span, displaced: false }, true);
    this.#pinAt(moment, real, true);
  }

  end(): void {
    this.#anchorsAsked++;
    this.#unsubscribe();
    this.world.dispose();
    this.presence.say(null);
  }

  /** A browser gives a stand-in space at first, and seconds later the true one, with another id and origin. */
  #watchSharedSpace(): void {
    const space = this.#sharedSpace;
    const id = space?.UUId || undefined;
    if (id === this.#shared?.id) return;
    this.#shared = isKey(id) ? { id, pin: { spaceIn: () => space, real: null, seen: null }, origin: null } : null;
    const { realRoom } = this.presence;
    if (realRoom?.shared) this.presence.say({ ...realRoom, shared: null });
  }

  #restore(moment: Moment): boolean {
    if (!this.#restoring || this.aligned) return false;
    const { anchor, saved } = this.#restoring;
    const pin = anchorPin(anchor, null);
    const pose = locate(pin, moment.frame, moment.space);
    if (!pose) return false;
    writeRig(moment.rig, frameFor(pose, levelPose(saved.position, saved.heading)));
    this.#anchorsAsked++;
    this.#useAnchor(anchor, compose(this.world.reference, pose));
    this.aligned = true;
    this.#say(moment.rig, { code: saved.code, span: saved.span, displaced: false }, false);
    return true;
  }

  #adopt(moment: Moment): boolean {
    const { origin, realRoom } = this.presence;
    const shared = this.#shared;
    if (!origin || !realRoom || !shared?.origin || !shared.pin.real) return false;
    const agreed = levelPose(origin.position, origin.heading);
    this.aligned ||= origin.aligned;
    if (isNear(agreed, shared.origin, SAME_ORIGIN)) return false;
    shared.origin = agreed;
    writeRig(moment.rig, compose(frameFor(shared.pin.real, agreed), this.world.reference));
    if (realRoom.displaced) this.presence.say({ ...realRoom, displaced: false });
    if (origin.aligned) this.#pinAt(moment, underfoot(moment.head), true);
    return true;
  }

  /** Tells the room of some changes, and of where this rig has the shared origin. */
  #say(rig: RigMatrix, changes: Partial<RealRoom>, isNew: boolean): void {
    const { realRoom } = this.presence;
    const own = this.#shared;
    let shared: RealRoom['shared'] = null;
    if (own?.pin.real) {
      own.origin = compose(frameFor(this.world.reference, readRig(rig)), own.pin.real);
      const origin: Origin = { ...described(own.origin), aligned: this.aligned };
      shared = { id: own.id, origin, isNew };
    }
    this.presence.say({ ...(realRoom as RealRoom), ...changes, shared });
  }

  /** Asks for an anchor at a pose in the reference space. If that `isAlignment`, it replaces the last visit's. */
  #pinAt({ frame, space, rig }: Moment, pose: Pose, isAlignment: boolean): void {
    const asked = ++this.#anchorsAsked;
    const real = compose(this.world.reference, pose);
    const { code, span } = this.presence.realRoom as RealRoom;
    const saved = { ...described(compose(readRig(rig), pose)), code, span };
    if (isAlignment) replaceSaved(this.#session, this.#address, null);
    if (!frame.createAnchor) return;
    const [x, y, z] = pose.position;
    const transform = new XRRigidTransform({ x, y, z }, { x: 0, y: pose.rotation[1], z: 0, w: pose.rotation[3] });
    frame.createAnchor(transform, space).then((anchor) => {
      if (asked !== this.#anchorsAsked) return anchor.delete();
      this.#useAnchor(anchor, real);
      if (isAlignment && this.#remembers) replaceSaved(this.#session, this.#address, { anchor, saved });
    }, ignore);
  }

  #useAnchor(anchor: XRAnchor, real: Pose): void {
    this.#anchor?.anchor.delete();
    this.#anchor = { anchor, pin: anchorPin(anchor, real) };
  }
}

function underfoot({ position: [x, , z] }: Pose): Pose {
  return levelPose([x, 0, z], 0);
}

function described({ position, rotation }: Pose): Pick<Origin, 'position' | 'heading'> {
  return { position, heading: headingOf(rotation) };
}
