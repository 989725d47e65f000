import type { PlayerId } from '../api/names.ts';
import { newPlacement } from '../math/pose.ts';
import type { CompiledWorld, Start } from '../world/compiled.ts';
import type { Kind } from '../world/kinds.ts';
import type { SceneObject } from './state.ts';

/** The objects of one room, on either side, with the short lists that queries run over. */
export class Scene<Item extends SceneObject = SceneObject> {
  readonly world: CompiledWorld;
  readonly objects = new Map<number, Item>();
  readonly byId = new Map<string, Item>();
  readonly solids = new Set<Item>();
  readonly buttons = new Set<Item>();
  readonly withSockets = new Set<Item>();
  readonly usables = new Set<Item>();
  readonly targets = new Set<Item>();

  constructor(world: CompiledWorld) {
    this.world = world;
  }

  add(object: Item): void {
    this.objects.set(object.index, object);
    this.byId.set(object.id, object);
    if (object.kind.solid) this.solids.add(object);
    if (object.kind.handle?.type === 'button') this.buttons.add(object);
    if (object.kind.sockets.length > 0) this.withSockets.add(object);
    if (object.kind.use) this.usables.add(object);
    if (object.kind.target) this.targets.add(object);
  }

  remove(object: Item): void {
    this.objects.delete(object.index);
    this.byId.delete(object.id);
    for (const list of [this.solids, this.buttons, this.withSockets, this.usables, this.targets]) list.delete(object);
  }

  get(index: number | null | undefined): Item | null {
    return index === null || index === undefined ? null : (this.objects.get(index) ?? null);
  }

  parentOf(object: SceneObject): Item | null {
    return this.get(object.mount?.object);
  }

  rootOf(object: Item): Item {
    const parent = this.parentOf(object);
    return parent ? this.rootOf(parent) : object;
  }

  /** Whether `object` is `ancestor` or follows it. */
  isWithin(object: SceneObject | null, ancestor: SceneObject): boolean {
    return object !== null && (object === ancestor || this.isWithin(this.parentOf(object), ancestor));
  }
}

export function playerId(number: number): PlayerId {
  return `@${number}` as PlayerId;
}

/** 0 if it is not a player's id. */
export function playerNumber(id: unknown): number {
  return typeof id === 'string' && /^@\d{1,9}$/.test(id) ? Number(id.slice(1)) : 0;
}

/** Spawned objects are numbered on from the world's own, so an index tells its id even after the object is gone. */
export function objectId(world: CompiledWorld, index: number): string {
  return world.starts[index]?.id ?? `#${index - world.starts.length + 1}`;
}

export function spawnedStart(world: CompiledWorld, index: number, kind: Kind): Start {
  return {
    index,
    id: objectId(world, index),
    kind,
    ...newPlacement(),
    data: kind.data,
    state: kind.use?.state ?? null,
    mount: null,
    drives: null,
  };
}
