import type { Numbers, ReadonlyVec3 } from '../math/vectors.ts';
import type { World } from './definition.ts';
import type { ObjectId, PlayerId } from './names.ts';

/** What a pen draws with. */
export interface Ink {
  /** As `#rrggbb`. Default `#202020`. */
  readonly color: string;
  /** From 0.001 to 0.2. Default 0.005. */
  readonly width: number;
}

/** Makes a held kind draw while its hand's trigger is down. */
export interface PenDefinition extends Partial<Ink> {
  /** In the object's own frame. It faces away from the origin. */
  readonly tip: Numbers;
  /** Whether it draws where there is no canvas. Default true. */
  readonly air?: boolean;
  /** Whether it also marks a canvas with no trigger, which a tracked hand lacks. Default false. */
  readonly touch?: boolean;
}

/** Makes a held kind erase whole strokes while its hand's trigger is down. */
export interface EraserDefinition {
  /** In the object's own frame. */
  readonly tip: Numbers;
  /** How near to the tip a stroke must pass, up to 0.5. Default 0.04. */
  readonly radius?: number;
  /** Whether it erases strokes that its holder did not draw. Default false. */
  readonly others?: boolean;
  /** Whether it also erases with no trigger while it touches a canvas. Default false. */
  readonly touch?: boolean;
}

/** A finished line. It never changes. */
export interface Stroke<W extends World = World> extends Ink {
  /** No other stroke of this room ever has it. */
  readonly id: string;
  /** Its author, who may have left. A room never gives that id to anyone else. Null if it has none in this room. */
  readonly player: PlayerId | null;
  /** What it moves with: its canvas, or what carried its author. `points` and `width` are in that object's frame. */
  readonly object: ObjectId<W> | null;
  /** Whether it lies on `object`, 1 mm above the surface. */
  readonly onCanvas: boolean;
  /** They are unpacked as they are read, so keep the list if you need it often. */
  readonly points: readonly ReadonlyVec3[];
}

/** A line that is still growing. Its `points` change in each `update()`. */
export interface LiveStroke<W extends World = World> extends Omit<Stroke<W>, 'id'> {
  /** Set once it is in `room.strokes`, while the pen that is drawn has yet to reach its end. Draw only one of the two. */
  readonly id: string | null;
}

/** A stroke that the rules add. */
export interface StrokeOptions<W extends World = World> extends Partial<Ink> {
  /** From 1 to 2,048, in the frame of `object` if there is one. */
  readonly points: readonly Numbers[];
  readonly object?: ObjectId<W> | null;
  /** Default: whether `object` is a canvas. */
  readonly onCanvas?: boolean;
  /** Whose share it counts against, and who may erase it. Default: nobody. */
  readonly player?: PlayerId | null;
}
