import type { Pose, ReadonlyVec3, ServerRoom, Vec3 } from '../../../../shared/index.ts';
import { AXES, gapTo, show, toLocal, toRoom, towards } from '../world/geometry.ts';
import type { Scene, Seal } from '../world/scene.ts';
import { isLost } from './level.ts';
import { isPinned, SLOP } from './passing.ts';
import type { Fail, Step } from './samples.ts';

/** A hand this far past a surface is taken to rest on it. */
const HAND_SINK = 0.1;
const WAYS = AXES.flatMap((axis) => [-1, 1].map((side) => AXES.map((each) => (each === axis ? side : 0)) as Vec3));

/** Whether a point is more than `margin` past the far face of the walls, for one that belongs inside or outside. */
function isAcross(seal: Seal, at: Pose, point: ReadonlyVec3, inside: boolean, margin: number): boolean {
  const gap = gapTo(seal.inner, toLocal(at, point));
  return inside ? gap > seal.thickness * Math.sqrt(3) + margin : gap < -margin;
}

/** Nothing gets into or out of a closed space. That needs no knowledge of paths, so it holds at any speed. */
export class Sealed {
  readonly #scene: Scene;
  /** Pairs of a carried box and a thing that had a fair way through its walls, and are not judged again. */
  readonly #excused = new Set<string>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** A hand may reach into a carried box, and throw what it takes before the next sample. */
  taken(id: string): void {
    for (const { piece, contents } of this.#scene.seals)
      if (piece.role === 'thing' && contents.some((each) => each.id === id)) this.#excused.add(`${piece.id} ${id}`);
  }

  checkPlayers(room: ServerRoom, prisoner: string | null, fail: Fail): void {
    const { vault, definition } = this.#scene;
    if (definition.limits?.wallChecks === false) return;
    const at = vault.piece.start;
    for (const player of room.players.values()) {
      const inside = player.id === prisoner;
      const way = inside ? 'out of' : 'into';
      const sink = Math.max(0, HAND_SINK - vault.thickness) + SLOP;
      for (const part of ['head', 'left', 'right'] as const) {
        const point = player[part]?.position;
        if (!point || !isAcross(vault, at, point, inside, part === 'head' ? 0 : sink)) continue;
        const where = `${show(toLocal(at, point))} in its frame, within ${show(vault.inner.half)}`;
        fail('sealed', `the ${part} of ${player.id} got ${way} the vault (${vault.piece.form.text}): ${where}`);
      }
      for (const side of ['left', 'right'] as const) {
        const held = player.held(side);
        if (held && vault.contents.some(({ id }) => id === held.id) !== inside)
          fail('sealed', `${player.id} took ${held.id} through a wall of the vault`);
      }
    }
    if (!prisoner && definition.kinds.vase?.damage && room.objects.get('vase')?.health !== 1)
      fail('sealed', 'the vase in the vault was struck from outside');
  }

  checkThings(room: ServerRoom, steps: readonly Step[], fail: Fail): void {
    for (const seal of this.#scene.seals) {
      const walls = steps.find(({ id }) => id === seal.piece.id);
      if (!walls || this.#scene.definition.limits?.wallChecks === false) continue;
      const moves = seal !== this.#scene.vault;
      for (const thing of steps) {
        if (thing === walls || (thing.piece.role !== 'thing' && thing.piece.role !== 'shot')) continue;
        const key = `${walls.id} ${thing.id}`;
        if (walls.piece.role === 'drawer' && thing.to.heldBy && seal.contents.includes(thing.piece))
          fail('sealed', `${thing.to.heldBy} took ${thing.id} through a wall of ${walls.id}`, thing, walls);
        if (moves && this.#hasExcuse(room, seal, walls, thing, steps)) this.#excused.add(key);
        // What sticks in a wall is meant to go into it.
        if (thing.to.attachedTo === walls.id) this.#excused.add(key);
        if (this.#excused.has(key)) continue;
        const inside = seal.contents.includes(thing.piece);
        // A direct grip may poke part of a thing through a wall, but never the middle of every part.
        if (thing.to.cores.every((core) => isAcross(seal, walls.to, core, inside, SLOP)))
          fail('sealed', `${thing.id} got ${inside ? 'out of' : 'into'} ${walls.id}`, thing, walls);
      }
    }
  }

  #hasExcuse(room: ServerRoom, seal: Seal, walls: Step, thing: Step, steps: readonly Step[]): boolean {
    const inside = seal.contents.includes(thing.piece);
    const carried = walls.piece.role === 'thing';
    const isBy = (other: Step): boolean =>
      (['from', 'to'] as const).some(
        (end) => gapTo(seal.inner, toLocal(walls[end], other[end].position)) < seal.thickness + other.piece.form.radius,
      );
    if (inside && (thing.returned || walls.returned || isLost(this.#scene, walls))) return true;
    // What stays where it is put is not moved by walls, and what is attached to a player or a loose thing has none.
    if (inside && (thing.piece.kind.grab?.release === 'stay' || (carried && walls.to.attachedTo))) return true;
    if (!isBy(thing)) return false;
    if (!inside) {
      // A box can land on a thing, or move over one that physics does not move. A carried box does not stop hands.
      if (walls.jumped || thing.jumped || !thing.physical || (carried && thing.to.heldBy)) return true;
      const pinned = (way: Vec3): boolean =>
        isPinned(room, thing, walls, towards(walls.from.position, toRoom(walls.from, way)));
      return walls.sweep > SLOP / 10 && WAYS.some(pinned);
    }
    if (!carried) return false;
    // Whatever reaches into a carried box can press its contents against it.
    const intrudes = (other: Step): boolean =>
      other !== walls && (other.to.heldBy ? isBy(other) : !other.physical && pokesInto(other, walls));
    return steps.some(intrudes);
  }
}

function pokesInto({ piece, from, to, sweep }: Step, walls: Step): boolean {
  const reach = walls.piece.form.radius + sweep + (walls.jumped ? 0 : walls.sweep);
  const points = [toLocal(from, walls.from.position), toLocal(to, walls.to.position)];
  return piece.form.blocks.some((block) => points.some((point) => gapTo(block, point) < reach));
}
