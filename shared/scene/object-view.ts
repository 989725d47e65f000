import type { PlayerId } from '../api/names.ts';
import type { RoomObject } from '../api/views.ts';
import type { ReadonlyQuat, ReadonlyVec3 } from '../math/vectors.ts';
import type { Data } from '../world/json.ts';
import { socketOf } from './mounts.ts';
import { objectId, playerId, type Scene } from './scene.ts';
import { ANYONE, isHeld, ownerOf, type SceneObject } from './state.ts';

/** An object under its public names. It reads through, so it is never out of date. */
export class ObjectView implements RoomObject {
  readonly id: string;
  readonly kind: string;
  readonly position: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
  readonly #scene: Scene;
  readonly #object: SceneObject;

  constructor(scene: Scene, object: SceneObject) {
    this.#scene = scene;
    this.#object = object;
    this.id = object.id;
    this.kind = object.kind.name;
    this.position = object.position;
    this.rotation = object.rotation;
  }

  /** For logs and test reports, which do not see getters. */
  toJSON(): object {
    const getters = Object.entries(Object.getOwnPropertyDescriptors(ObjectView.prototype)).filter(([, { get }]) => get);
    return { ...this, ...Object.fromEntries(getters.map(([name]) => [name, this[name as keyof this]])) };
  }

  get tags(): readonly string[] {
    return this.#object.kind.tags;
  }

  get scale(): number {
    return this.#object.scale;
  }

  get heldBy(): PlayerId | null {
    return isHeld(this.#object) ? this.claimedBy : null;
  }

  get heldWith(): readonly string[] {
    return this.#object.claim?.grips.map((grip) => this.#scene.world.sources[grip.source] as string) ?? [];
  }

  get claimedBy(): PlayerId | null {
    return this.#object.claim && playerId(this.#object.claim.player);
  }

  get linkedTo(): string | null {
    const parent = this.#object.claim?.parent ?? null;
    return parent === null ? null : objectId(this.#scene.world, parent);
  }

  get offeredTo(): PlayerId | 'anyone' | null {
    const offer = this.#object.claim?.offer ?? null;
    return offer === null ? null : offer === ANYONE ? 'anyone' : playerId(offer);
  }

  get attachedTo(): string | null {
    const { mount } = this.#object;
    if (!mount) return null;
    if (mount.player !== null) return playerId(mount.player);
    return mount.object === null ? null : objectId(this.#scene.world, mount.object);
  }

  get socket(): string | null {
    return socketOf(this.#scene, this.#object.mount)?.name ?? null;
  }

  get grabbable(): boolean {
    return this.#object.grabbable;
  }

  get travel(): number {
    return this.#object.travel;
  }

  get health(): number | null {
    return this.#object.health;
  }

  get state(): string | null {
    return this.#object.state;
  }

  get usable(): boolean {
    return this.#object.usable;
  }

  get usedBy(): PlayerId | null {
    return this.#object.use && playerId(this.#object.use.player);
  }

  get use(): RoomObject['use'] {
    const { use, kind } = this.#object;
    const action = use && kind.use?.sides[use.side]?.actions[use.action];
    if (!use || !action) return null;
    return {
      id: use.id,
      side: use.side,
      action: action.name,
      next: action.next,
      phase: use.acting ? 'acting' : 'moving',
    };
  }

  get ownedBy(): PlayerId | null {
    const owner = ownerOf(this.#object);
    return owner === null ? null : playerId(owner);
  }

  get targetable(): boolean {
    return this.#object.targetable;
  }

  get data(): Data {
    return this.#object.data;
  }
}
