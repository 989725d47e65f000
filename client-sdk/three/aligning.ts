import {
  Group,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Quaternion,
  RingGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import type { Button } from '../controls/actions.ts';
import type { AlignOptions, Landmark } from '../webxr/alignment.ts';
import type { XRConnection } from '../webxr/index.ts';
import type { Phrase } from './hud/words.ts';
import { type Pointer, Pointers } from './real-pointers.ts';

/** Two touches that are nearer than this, seen from above, are taken for one. */
const MIN_SPAN = 0.15;
const UP = new Vector3(0, 1, 0);

interface Request {
  readonly place: Landmark;
  readonly options: AlignOptions;
  /** It was not asked for just now, so an alignment from elsewhere ends it. */
  readonly isOffer: boolean;
  readonly resolve: (aligned: boolean | Promise<boolean>) => void;
  /** In the room, where it stays through a recentre. */
  first: Vector3 | null;
}

/** Has the player show where a place in the room really is: by pointing at a table, or by touching two points. */
export class Aligning {
  readonly group = new Group();
  /** What the player should do now. */
  phrase: Phrase | null = null;
  readonly #rig: Object3D;
  readonly #material = new MeshBasicMaterial({
    color: 0x5ee6c4,
    toneMapped: false,
    depthTest: false,
    transparent: true,
  });
  readonly #dot = new SphereGeometry(0.006, 12, 8);
  readonly #ring = new RingGeometry(0.04, 0.05, 32).rotateX(-Math.PI / 2);
  /** One for each hand, and one that stays on the first point. */
  readonly #reticles = [0, 1, 2].map(() =>
    new Mesh(this.#dot, this.#material).add(new Mesh(this.#ring, this.#material)),
  );
  readonly #pointers = new Pointers();
  #seen: readonly Pointer[] = [];
  #request: Request | null = null;
  #xr: XRConnection | null = null;

  constructor(rig: Object3D) {
    this.#rig = rig;
    this.group.add(...this.#reticles).visible = false;
    this.group.name = 'reticles';
  }

  ask(xr: XRConnection, place: Landmark, options: AlignOptions, isOffer: boolean): Promise<boolean> {
    this.cancel();
    this.#xr = xr;
    return new Promise((resolve) => {
      this.#request = { place, options, isOffer, resolve, first: null };
    });
  }

  cancel(): void {
    this.#finish(false);
  }

  update(frame: XRFrame, space: XRReferenceSpace): void {
    if (this.#request?.isOffer && this.#xr?.aligned) this.cancel();
    const request = this.#request;
    if (!request) return;
    const pair = isPair(request.place);
    this.#seen = this.#pointers.find(frame, space, pair);
    const points = [0, 1].map((i) => this.#seen[i] && this.#toRoom(this.#seen[i].point));
    for (const [i, reticle] of this.#reticles.entries()) {
      const point = i < 2 ? points[i] : request.first;
      reticle.visible = !!point;
      if (point) reticle.position.copy(point);
    }
    this.group.visible = true;
    if (pair) this.phrase = request.first ? 'alignSecond' : 'alignFirst';
    else
      this.phrase = this.#seen.length > 0 && this.#seen.every(({ touches }) => touches) ? 'alignTouch' : 'alignPoint';
  }

  /** Returns true if the press was for this. */
  press(button: Button, side: 'left' | 'right'): boolean {
    const request = this.#request;
    if (!request) return false;
    if (button === 'secondary') this.cancel();
    else if (button === 'interact' || button === 'grab') {
      const pointer = this.#seen.find((each) => each.side === side) ?? this.#seen.find((each) => each.side === 'none');
      if (pointer) this.#take(request, pointer);
    } else return false;
    return true;
  }

  dispose(): void {
    this.cancel();
    for (const part of [this.#dot, this.#ring, this.#material]) part.dispose();
  }

  #take(request: Request, { point, eyes }: Pointer): void {
    if (!isPair(request.place)) {
      // The place is turned to face the way that the player does, so that they stand at its +Z side.
      const turn = new Quaternion().setFromAxisAngle(UP, Math.atan2(eyes.x - point.x, eyes.z - point.z));
      return this.#align(request, { position: point.toArray(), rotation: turn.toArray() });
    }
    request.first ??= this.#toRoom(point);
    const first = request.first.clone().applyMatrix4(this.#rig.matrix.clone().invert());
    if (Math.hypot(first.x - point.x, first.z - point.z) >= MIN_SPAN)
      this.#align(request, [first.toArray(), point.toArray()]);
  }

  #align({ place, options }: Request, real: Landmark): void {
    this.#finish((this.#xr as XRConnection).align(place, real, options).then(() => true));
  }

  #finish(outcome: boolean | Promise<boolean>): void {
    this.#request?.resolve(outcome);
    this.#request = this.phrase = null;
    this.#seen = [];
    this.#pointers.stop();
    this.group.visible = false;
  }

  #toRoom(point: Vector3): Vector3 {
    return point.clone().applyMatrix4(this.#rig.matrix);
  }
}

function isPair(place: Landmark): boolean {
  return Array.isArray(place) && place.length === 2;
}
