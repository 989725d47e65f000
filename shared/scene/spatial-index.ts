import { newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../math/vectors.ts';

/** What the index needs of an object. */
export interface Located {
  readonly index: number;
  readonly position: ReadonlyVec3;
  readonly scale: number;
}

interface Entry<Item> {
  readonly item: Item;
  readonly size: number;
  readonly margin: number;
  radius: number;
  cell: Cell<Item>;
  /** Its place in the cell's entries. */
  slot: number;
}

/** A cube. Its entries may stick out of it by half its width, so one that lies across a border need not move up. */
interface Cell<Item> {
  readonly parent: Cell<Item> | null;
  readonly centre: Vec3;
  readonly half: number;
  readonly entries: Entry<Item>[];
  /** Null until the cell is split. */
  children: (Cell<Item> | undefined)[] | null;
  /** Of the entries in it and under it. */
  count: number;
}

const ROOT_HALF = 2 ** 17;
const MIN_HALF = 2 ** -4;
const SPLIT_OVER = 16;
/** Covers rounding, and the rounding of a pose as it comes to rest. */
const SLACK = 1e-3;
/** Up to this many results are sorted as they are found, since `sort` allocates. */
const FEW = 32;

/**
 * A loose octree of bounding spheres. Results come in the order of the objects' indexes, so that both sides break
 * ties alike. Each query overwrites the array that this index last returned.
 */
export class SpatialIndex<Item extends Located> {
  readonly #entries = new Map<Item, Entry<Item>>();
  // Off centre, or every level of the tree would have eight cells that meet at the origin, where most worlds are.
  readonly #root = newCell<Item>(null, [ROOT_HALF / 3, ROOT_HALF / 3, ROOT_HALF / 3], ROOT_HALF);
  readonly #found: Item[] = [];
  readonly #query = { from: newVec3(), direction: newVec3(), length: 0, radius: 0, count: 0 };

  get size(): number {
    return this.#entries.size;
  }

  has(item: Item): boolean {
    return this.#entries.has(item);
  }

  [Symbol.iterator](): Iterator<Item> {
    return this.#entries.keys();
  }

  /** The item's sphere has a radius of `size` times its scale, plus `margin`. */
  add(item: Item, size: number, margin = 0): void {
    const entry = { item, size, margin, radius: size * item.scale + margin, cell: this.#root, slot: 0 };
    this.#entries.set(item, entry);
    insert(this.#root, entry);
  }

  delete(item: Item): void {
    const entry = this.#entries.get(item);
    if (entry) remove(entry);
    this.#entries.delete(item);
  }

  /** Call after a change of position or scale. */
  update(item: Item): void {
    const entry = this.#entries.get(item);
    if (!entry) return;
    const { cell } = entry;
    entry.radius = entry.size * item.scale + entry.margin;
    const couldSink = cell.children !== null && entry.radius <= cell.half / 2;
    if (!couldSink && offsetIn(cell, item) + entry.radius <= 2 * cell.half) return;
    remove(entry);
    insert(this.#root, entry);
  }

  /** The items whose spheres come within `radius` of a point. */
  near(point: ReadonlyVec3, radius: number): readonly Item[] {
    return this.along(point, ORIGIN, 0, radius);
  }

  /** The items whose spheres come within `radius` of a line. `direction` is of length 1, and `length` may be Infinity. */
  along(from: ReadonlyVec3, direction: ReadonlyVec3, length: number, radius = 0): readonly Item[] {
    const query = this.#query;
    for (let axis = 0; axis < 3; axis++) {
      query.from[axis] = from[axis] as number;
      query.direction[axis] = direction[axis] as number;
    }
    query.length = length;
    query.radius = radius + SLACK;
    query.count = 0;
    this.#collect(this.#root);
    this.#found.length = query.count;
    return query.count > FEW ? this.#found.sort((a, b) => a.index - b.index) : this.#found;
  }

  #collect({ entries, children }: Cell<Item>): void {
    const query = this.#query;
    const found = this.#found;
    const { from, direction, length } = query;
    for (const entry of entries) {
      const { item } = entry;
      const x = item.position[0] - from[0];
      const y = item.position[1] - from[1];
      const z = item.position[2] - from[2];
      const along = Math.min(length, Math.max(0, x * direction[0] + y * direction[1] + z * direction[2]));
      const gap = (x - direction[0] * along) ** 2 + (y - direction[1] * along) ** 2 + (z - direction[2] * along) ** 2;
      if (!(gap <= (entry.radius + query.radius) ** 2)) continue;
      let at = query.count++;
      for (; at > 0 && at < FEW && (found[at - 1] as Item).index > item.index; at--) found[at] = found[at - 1] as Item;
      found[at] = item;
    }
    if (children) for (const child of children) if (child && this.#meets(child)) this.#collect(child);
  }

  #meets({ centre, half }: Cell<Item>): boolean {
    const { from, direction, length, radius } = this.#query;
    const reach = 2 * half + radius;
    let enter = 0;
    let exit = length;
    for (let axis = 0; axis < 3; axis++) {
      const offset = (centre[axis] as number) - (from[axis] as number);
      const speed = direction[axis] as number;
      if (speed === 0) {
        if (Math.abs(offset) > reach) return false;
      } else {
        const side = speed > 0 ? reach : -reach;
        enter = Math.max(enter, (offset - side) / speed);
        exit = Math.min(exit, (offset + side) / speed);
      }
    }
    return enter <= exit;
  }
}

function newCell<Item>(parent: Cell<Item> | null, centre: Vec3, half: number): Cell<Item> {
  return { parent, centre, half, entries: [], children: null, count: 0 };
}

/** How far the item's centre is from the cell's, along the axis on which that is farthest. */
function offsetIn({ centre }: Cell<unknown>, { position }: Located): number {
  return Math.max(
    Math.abs(position[0] - centre[0]),
    Math.abs(position[1] - centre[1]),
    Math.abs(position[2] - centre[2]),
  );
}

/** What is too large for any other cell, or outside them all, stays in the root, which every query reads. */
function insert<Item extends Located>(top: Cell<Item>, entry: Entry<Item>): void {
  const { position } = entry.item;
  // What is inside a cell is inside one of its children too.
  const isInside = offsetIn(top, entry.item) <= top.half;
  let cell = top;
  cell.count++;
  while (isInside && cell.children && entry.radius <= cell.half / 2) {
    const { centre, children } = cell;
    const octant = +(position[0] > centre[0]) + 2 * +(position[1] > centre[1]) + 4 * +(position[2] > centre[2]);
    cell = children[octant] ??= childOf(cell, octant);
    cell.count++;
  }
  const { half, children, entries } = cell;
  entry.cell = cell;
  entry.slot = entries.push(entry) - 1;
  if (children || entries.length <= SPLIT_OVER || half <= MIN_HALF) return;
  cell.children = Array.from({ length: 8 });
  cell.count = 0;
  for (const moved of entries.splice(0)) insert(cell, moved);
}

function childOf<Item>(cell: Cell<Item>, octant: number): Cell<Item> {
  const half = cell.half / 2;
  return newCell(cell, cell.centre.map((value, axis) => value + (octant & (1 << axis) ? half : -half)) as Vec3, half);
}

function remove<Item>(entry: Entry<Item>): void {
  const { entries } = entry.cell;
  const last = entries.pop() as Entry<Item>;
  if (last !== entry) entries[entry.slot] = last;
  last.slot = entry.slot;
  for (let cell: Cell<Item> | null = entry.cell; cell; cell = cell.parent) {
    const siblings = cell.parent?.children;
    if (--cell.count === 0 && siblings) siblings[siblings.indexOf(cell)] = undefined;
  }
}
