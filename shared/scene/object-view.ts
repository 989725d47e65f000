import type { Joint } from '../api/joints.ts';
import type { PlayerId } from '../api/names.ts';
import type { ReadonlyQuat, ReadonlyVec3 } from '../math/vectors.ts';
import { OBJECT_GETTERS, OBJECT_MEMBERS } from '../mechanics/members.ts';
import type { Data } from '../world/json.ts';
import { socketOf } from './mounts.ts';
import { objectId, playerId, type Scene } from './scene.ts';
import { sharesOf } from './shares.ts';
import { ANYONE, isHeld, jointsOf, type SceneObject } from './state.ts';
import { INSIDE, View } from './view.ts';

/** An object under its public names. The mechanics' getters are added below. */
export class ObjectView<Item extends SceneObject = SceneObject> extends View<{ scene: Scene; object: Item }> {
  readonly id: string;
  readonly kind: string;
  readonly position: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;

  constructor(scene: Scene, object: Item) {
    super({ scene, object });
    this.id = object.id;
    this.kind = object.kind.name;
    this.position = object.position;
    this.rotation = object.rotation;
  }

  get tags(): readonly string[] {
    return this[INSIDE]().object.kind.tags;
  }

  get scale(): number {
    return this[INSIDE]().object.scale;
  }

  get holders(): readonly PlayerId[] {
    const { object } = this[INSIDE]();
    return isHeld(object) ? sharesOf(object.claim).map(({ player }) => playerId(player)) : [];
  }

  get heldBy(): PlayerId | null {
    return isHeld(this[INSIDE]().object) ? this.claimedBy : null;
  }

  get heldWith(): readonly string[] {
    const { scene, object } = this[INSIDE]();
    return object.claim?.grips.map((grip) => scene.world.sources[grip.source] as string) ?? [];
  }

  get claimedBy(): PlayerId | null {
    const { claim } = this[INSIDE]().object;
    return claim && playerId(claim.player);
  }

  get linkedTo(): string | null {
    const parent = this[INSIDE]().object.claim?.parent ?? null;
    return parent === null ? null : objectId(this[INSIDE]().scene.world, parent);
  }

  get offeredTo(): PlayerId | 'anyone' | null {
    const offer = sharesOf(this[INSIDE]().object.claim).find((share) => share.offer !== null)?.offer ?? null;
    return offer === null ? null : offer === ANYONE ? 'anyone' : playerId(offer);
  }

  get attachedTo(): string | null {
    const { mount } = this[INSIDE]().object;
    if (!mount) return null;
    if (mount.player !== null) return playerId(mount.player);
    return mount.object === null ? null : objectId(this[INSIDE]().scene.world, mount.object);
  }

  get socket(): string | null {
    const { scene, object } = this[INSIDE]();
    return socketOf(scene, object.mount)?.name ?? null;
  }

  get joints(): readonly Joint[] {
    const { scene, object } = this[INSIDE]();
    return jointsOf(scene, object);
  }

  get travel(): number {
    return this[INSIDE]().object.travel;
  }

  get state(): string | null {
    return this[INSIDE]().object.state;
  }

  get data(): Data {
    return this[INSIDE]().object.data;
  }
}

for (const [name, idle] of Object.entries(OBJECT_MEMBERS)) {
  Object.defineProperty(ObjectView.prototype, name, {
    get(this: ObjectView): unknown {
      const { object, scene } = this[INSIDE]();
      return OBJECT_GETTERS[name]?.(object, scene) ?? idle;
    },
  });
}
