import type { PlayerId } from '../api/names.ts';
import { newPlacement } from '../math/pose.ts';
import type { CompiledWorld, Start } from '../world/compiled.ts';
import type { Kind } from '../world/kinds.ts';
import { SpatialIndex } from './spatial-index.ts';
import type { Mount, SceneObject } from './state.ts';

/** The objects of one room, on either side, with the indexes that queries run over. */
export class Scene<Item extends SceneObject = SceneObject> {
  readonly world: CompiledWorld;
  readonly objects = new Map<number, Item>();
  readonly byId = new Map<string, Item>();
  /** Every object, by a sphere that holds its shape in any state. */
  readonly shapes = new SpatialIndex<Item>();
  readonly solids = new SpatialIndex<Item>();
  /** Their spheres also hold their travel. */
  readonly buttons = new SpatialIndex<Item>();
  /** By how far their sockets reach. */
  readonly withSockets = new SpatialIndex<Item>();
  /** By how far away they can be used. */
  readonly usables = new SpatialIndex<Item>();
  readonly targets = new Set<Item>();
  readonly #indexes = [this.shapes, this.solids, this.buttons, this.withSockets, this.usables];
  readonly #socketKeys = new Map<Item, string>();
  /** A count, because a prediction may put a second object in a socket. */
  readonly #occupants = new Map<string, number>();

  constructor(world: CompiledWorld) {
    this.world = world;
  }

  add(object: Item): void {
    this.objects.set(object.index, object);
    this.byId.set(object.id, object);
    const { collider, colliders, solid, handle, sockets, use, target } = object.kind;
    const size = largest([collider, ...colliders.values()], ({ radius }) => radius);
    this.shapes.add(object, size);
    if (solid) this.solids.add(object, size);
    if (handle?.type === 'button') this.buttons.add(object, size, handle.range?.[1] ?? Infinity);
    if (sockets.length > 0) {
      const farthest = largest(sockets, ({ position }) => Math.hypot(...position));
      const reach = largest(sockets, ({ radius }) => radius);
      this.withSockets.add(object, farthest, reach);
    }
    if (use) this.usables.add(object, Math.hypot(...use.point), use.distance);
    if (target) this.targets.add(object);
    this.remounted(object);
  }

  remove(object: Item): void {
    this.objects.delete(object.index);
    this.byId.delete(object.id);
    for (const list of [...this.#indexes, this.targets]) list.delete(object);
    this.remounted(object);
  }

  /** Call after a change of the object's position or scale. */
  moved(object: Item): void {
    for (const index of this.#indexes) index.update(object);
  }

  /** Call after a change of the object's mount. */
  remounted(object: Item): void {
    const before = this.#socketKeys.get(object);
    if (before) this.#count(before, -1);
    this.#socketKeys.delete(object);
    const { mount } = object;
    if (!mount || mount.socket === null || !this.shapes.has(object)) return;
    this.#socketKeys.set(object, socketKey(mount));
    this.#count(socketKey(mount), 1);
  }

  /** Whether any object is in this mount's socket. */
  isTaken(mount: Mount): boolean {
    return this.#occupants.has(socketKey(mount));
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

  #count(key: string, change: number): void {
    const count = (this.#occupants.get(key) ?? 0) + change;
    if (count > 0) this.#occupants.set(key, count);
    else this.#occupants.delete(key);
  }
}

function socketKey({ object, player, socket }: Mount): string {
  return `${object} ${player} ${socket}`;
}

function largest<Part>(parts: readonly Part[], measure: (part: Part) => number): number {
  return Math.max(...parts.map(measure));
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
