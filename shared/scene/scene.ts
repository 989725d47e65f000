import type { PlayerId } from '../api/names.ts';
import { newPlacement } from '../math/pose.ts';
import type { CompiledWorld, Kind, Start } from '../world/compiled.ts';
import { SpatialIndex } from './spatial-index.ts';
import type { Mount, SceneObject } from './state.ts';

/** The radius of a kind's sphere in a spatial index, as `size` times the scale plus `margin`. Null leaves it out. */
export type Measure = (kind: Kind) => { readonly size: number; readonly margin?: number } | null;

/** The objects of one room, on either side, with the indexes that queries run over. */
export class Scene<Item extends SceneObject = SceneObject> {
  readonly world: CompiledWorld;
  readonly objects = new Map<number, Item>();
  readonly byId = new Map<string, Item>();
  /** Each index that is in use, with what it holds. */
  readonly #indexes: { readonly measure: Measure; readonly index: SpatialIndex<Item> }[] = [];
  /** Every object, by a sphere that holds its shape in any state. */
  readonly shapes = this.indexOf(byShape);
  readonly solids = this.indexOf((kind) => (kind.solid ? byShape(kind) : null));
  /** Which sockets are taken, once `isTaken` has been asked. */
  occupancy: { update(object: SceneObject): void; has(mount: Mount): boolean } | null = null;

  constructor(world: CompiledWorld) {
    this.world = world;
  }

  /** The spatial index of the objects that `measure` accepts. It is built on first use, so pass the same function. */
  indexOf(measure: Measure): SpatialIndex<Item> {
    for (const entry of this.#indexes) if (entry.measure === measure) return entry.index;
    const index = new SpatialIndex<Item>();
    this.#indexes.push({ measure, index });
    for (const object of this.objects.values()) enter(index, measure, object);
    return index;
  }

  add(object: Item): void {
    this.objects.set(object.index, object);
    this.byId.set(object.id, object);
    for (const { measure, index } of this.#indexes) enter(index, measure, object);
    this.remounted(object);
  }

  remove(object: Item): void {
    this.objects.delete(object.index);
    this.byId.delete(object.id);
    for (const { index } of this.#indexes) index.delete(object);
    this.remounted(object);
  }

  /** Call after a change of the object's position or scale. */
  moved(object: Item): void {
    for (const { index } of this.#indexes) index.update(object);
  }

  /** Call after a change of the object's mount. */
  remounted(object: Item): void {
    this.occupancy?.update(object);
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

export function byShape({ collider, colliders }: Kind): { size: number } {
  let size = collider.radius;
  for (const { radius } of colliders.values()) size = Math.max(size, radius);
  return { size };
}

function enter<Item extends SceneObject>(index: SpatialIndex<Item>, measure: Measure, object: Item): void {
  const sphere = measure(object.kind);
  if (sphere) index.add(object, sphere.size, sphere.margin);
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

/** The other way. Negative if the world has no such id. */
export function objectIndex({ starts }: CompiledWorld, id: string): number {
  return id.startsWith('#') ? starts.length + Number(id.slice(1)) - 1 : starts.findIndex((start) => start.id === id);
}

export function spawnedStart(world: CompiledWorld, index: number, kind: Kind): Start {
  return {
    index,
    id: objectId(world, index),
    was: [],
    kind,
    ...newPlacement(),
    data: kind.data,
    state: kind.state,
    mount: null,
  };
}
