import { Vector3 } from 'three';

/** The least upward part of the normal of a table's top. */
const LEVEL = 0.9;

/** A point of the real world that the player could choose now. Its points are in the reference space. */
export interface Pointer {
  /** `none` is the middle of the view, for a phone, or a headset whose hands give no ray between pinches. */
  readonly side: XRHandedness;
  readonly point: Vector3;
  readonly eyes: Vector3;
  /** It is at the tip of the controller or the hand, and not where that points. */
  readonly touches: boolean;
}

/** Finds what each hand points at by hit tests, where the browser has them, and otherwise what it touches. */
export class Pointers {
  /** Null while one is being asked for, or if it was refused. */
  readonly #sources = new Map<XRInputSource | 'viewer', XRHitTestSource | null>();

  /** With `precise`, a hand touches even if it could point. */
  find(frame: XRFrame, space: XRReferenceSpace, precise: boolean): Pointer[] {
    const viewer = frame.getViewerPose(space);
    if (!viewer) return [];
    const eyes = new Vector3().copy(viewer.transform.position);
    const hands = Array.from(frame.session.inputSources).filter(
      ({ targetRayMode }) => targetRayMode === 'tracked-pointer',
    );
    if (hands.length === 0) {
      const point = this.#hit(frame, space, 'viewer');
      return point ? [{ side: 'none', point, eyes, touches: false }] : [];
    }
    return hands.flatMap((hand) => {
      const tip = frame.getPose(hand.targetRaySpace, space)?.transform.position;
      const hit = precise ? null : this.#hit(frame, space, hand);
      return tip ? [{ side: hand.handedness, point: hit ?? new Vector3().copy(tip), eyes, touches: !hit }] : [];
    });
  }

  /** Hit tests cost power, so they run only while they are needed. */
  stop(): void {
    for (const source of this.#sources.values()) cancel(source);
    this.#sources.clear();
  }

  #hit(frame: XRFrame, space: XRReferenceSpace, from: XRInputSource | 'viewer'): Vector3 | null {
    if (!this.#sources.has(from)) this.#request(frame.session, from).catch(() => {});
    const source = this.#sources.get(from);
    const transform = source && frame.getHitTestResults(source)[0]?.getPose(space)?.transform;
    // A result's +Y is the surface's normal.
    return transform && (transform.matrix[5] as number) > LEVEL ? new Vector3().copy(transform.position) : null;
  }

  async #request(session: XRSession, from: XRInputSource | 'viewer'): Promise<void> {
    this.#sources.set(from, null);
    const space = from === 'viewer' ? await session.requestReferenceSpace('viewer') : from.targetRaySpace;
    const source = (await session.requestHitTestSource?.({ space })) ?? null;
    if (this.#sources.get(from) === null) this.#sources.set(from, source);
    else cancel(source);
  }
}

function cancel(source: XRHitTestSource | null): void {
  try {
    source?.cancel();
  } catch {
    // The end of the session has cancelled it already.
  }
}
