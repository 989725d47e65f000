import { quat, vec3 } from 'gl-matrix';
import { type Answer, box, type ObjectId, type Player, type World } from 'handhold';
import type { PoseInput, Poses, Room, RoomEvents } from 'handhold/client';
import { type SimulatedJoinOptions, type SimulateOptions, type Simulation, simulate } from 'handhold/testing';
import { expect, onTestFinished } from 'vitest';

export type Point = ArrayLike<number>;
export type Triple = [number, number, number];
export const UPRIGHT = [0, 0, 0, 1] as const;
/** A kind and an object for a floor whose top is at height 0. */
export const FLOOR_KIND = { shape: box(60, 0.2, 60) } as const;
export const FLOOR = { kind: 'floor', position: [0, -0.1, 0] } as const;

const each = (part: (axis: number) => number): Triple => [part(0), part(1), part(2)];
export const copy = (a: Point): Triple => each((i) => a[i] as number);
export const plus = (a: Point, b: Point, times = 1): Triple => each((i) => (a[i] as number) + (b[i] as number) * times);
export const distance = (a: Point, b: Point): number => Math.hypot(...plus(a, b, -1));
export const at = (position: Point, rotation: Point = UPRIGHT): PoseInput => ({ position: copy(position), rotation });
/** A turn about +Y, to the left. */
export const yaw = (radians: number): number[] => [0, Math.sin(radians / 2), 0, Math.cos(radians / 2)];
export const refused = (reason: string): { ok: false; reason: string } => ({ ok: false, reason });

export function expectNear(actual: Point | undefined, expected: Point, tolerance = 0.005): void {
  const message = `[${actual && copy(actual)}] should be near [${copy(expected)}]`;
  expect(distance(actual ?? [Number.NaN], expected), message).toBeLessThanOrEqual(tolerance);
}

type Part = 'head' | 'left' | 'right';
type FrameOptions = Parameters<Room['setPose']>[1];

/** A client with a body, whose poses stand until they are changed. Its rig follows `moved` and `carried`, as an adapter's does. */
export class Actor<W extends World> {
  readonly sim: Simulation<W>;
  readonly room: Room<W>;
  readonly poses: Record<string, PoseInput | null> = {
    head: at([0, 1.6, 0]),
    left: at([-0.25, 1.2, -0.2]),
    right: at([0.25, 1.2, -0.2]),
  };

  constructor(sim: Simulation<W>, room: Room<W>) {
    this.sim = sim;
    this.room = room;
    room.on('carried', ({ by, turn }) => {
      const head = this.where('head');
      for (const [part, pose] of Object.entries(this.poses)) {
        if (!pose) continue;
        const turned = vec3.rotateY([0, 0, 0], copy(pose.position), head, turn);
        this.poses[part] = at(plus(turned, by), quat.multiply([0, 0, 0, 1], yaw(turn), Array.from(pose.rotation)));
      }
    });
    room.on('moved', ({ position, cause }) => {
      const [x, y, z] = this.where('head');
      this.shift([position[0] - x, cause === 'resume' ? 0 : position[1] + 1.6 - y, position[2] - z]);
    });
  }

  get id(): Player<W>['id'] {
    return this.room.me.id;
  }
  get left(): Room<W>['hands']['left'] {
    return this.room.hands.left;
  }
  get right(): Room<W>['hands']['right'] {
    return this.room.hands.right;
  }
  get link(): ReturnType<Simulation<W>['link']> {
    return this.sim.link(this.room);
  }
  /** What the room has accepted of this player. */
  get onServer(): NonNullable<ReturnType<Simulation<W>['server']['players']['get']>> {
    const player = this.sim.server.players.get(this.id);
    if (!player) throw new Error(`${this.id} is not in the room`);
    return player;
  }

  where(part: Part): Triple {
    return copy(this.poses[part]?.position ?? [0, 0, 0]);
  }

  /** Sets the poses given, and keeps the others. */
  pose(changes: Readonly<Record<string, PoseInput | null>>, frame?: FrameOptions): void {
    this.room.setPose(Object.assign(this.poses, changes) as Poses<W>, frame);
  }

  /** Moves the whole body at once. */
  shift(by: Point, frame?: FrameOptions): void {
    for (const [part, pose] of Object.entries(this.poses))
      if (pose) this.poses[part] = at(plus(pose.position, by), pose.rotation);
    this.pose({}, frame);
  }

  /** Moves the whole body at an even pace. */
  async walk(by: Point, durationMs: number, onFrame?: () => void): Promise<void> {
    let done = 0;
    await this.during(durationMs, (share) => {
      this.shift(plus([0, 0, 0], by, share - done));
      done = share;
      onFrame?.();
    });
  }

  /** Moves one part at an even pace. */
  async move(part: Part, to: Point, durationMs: number, onFrame?: () => void): Promise<void> {
    const from = this.where(part);
    await this.during(durationMs, (share) => {
      this.pose({ [part]: at(plus(from, plus(to, from, -1), share), this.poses[part]?.rotation) });
      onFrame?.();
    });
  }

  /** Calls `step` on each frame with the share of the time gone, and ends on the frame on which that is 1. */
  async during(durationMs: number, step: (share: number) => void): Promise<void> {
    const startMs = this.sim.nowMs;
    const { promise, resolve } = Promise.withResolvers<void>();
    let over = false;
    await this.sim.settle(promise, (nowMs) => {
      if (over) return;
      over = nowMs - startMs >= durationMs - 1e-6;
      step(over ? 1 : (nowMs - startMs) / durationMs);
      if (over) resolve();
    });
  }

  /** Puts the hand on the object, grabs it, and waits for the answer and the cooldown. */
  async take(id: ObjectId<W>, hand: 'left' | 'right' = 'right'): Promise<Answer<string>> {
    this.pose({ [hand]: at(this.room.objects.get(id)?.position ?? [0, 0, 0]) });
    const answer = await this.sim.settle(this.room.hands[hand].grab(id));
    await this.sim.run(100);
    return answer;
  }

  /** A list that fills with one event from now on. */
  log<Name extends keyof RoomEvents<W>>(name: Name): RoomEvents<W>[Name][] {
    const events: RoomEvents<W>[Name][] = [];
    this.room.on(name, (event) => events.push(event));
    return events;
  }
}

/** A simulation that is freed when the test ends. */
export async function start<W extends World>(world: W, options?: SimulateOptions<NoInfer<W>>): Promise<Simulation<W>> {
  const sim = await simulate(world, options);
  onTestFinished(() => sim.dispose());
  return sim;
}

/** Joins, and stands at the spawn point with both hands in front. */
export async function enter<W extends World>(sim: Simulation<W>, options?: SimulatedJoinOptions): Promise<Actor<W>> {
  const actor = new Actor(sim, await sim.join(options));
  await sim.run(100 + 2 * (options?.latencyMs ?? 0));
  return actor;
}
