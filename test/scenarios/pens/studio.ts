import { box, defineWorld, type LiveStroke, type World } from 'handhold';
import { type Actor, at, distance, enter, FLOOR, FLOOR_KIND, type Point, plus, start } from '../support.ts';

export const TIP = [0, 0, -0.07] as const;
const tool = { shape: box(0.02, 0.02, 0.14), grab: {} } as const;

export const KINDS = {
  floor: FLOOR_KIND,
  pen: { ...tool, pen: { tip: TIP, color: '#FF0000', width: 0.004 } },
  chalk: { ...tool, pen: { tip: TIP, air: false, touch: true } },
  rubber: { ...tool, eraser: { tip: TIP } },
  sponge: { ...tool, eraser: { tip: TIP, others: true } },
  board: { shape: box(1, 1, 0.04), canvas: true },
  slate: { shape: box(0.4, 0.4, 0.01), canvas: true, body: { mass: 1, gravityScale: 0 }, grab: {} },
  lift: { shape: box(3, 0.1, 3), carries: true, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 20] } },
} as const;

/** The board's face is at z = -0.9. */
export const OBJECTS = {
  floor: FLOOR,
  pen: { kind: 'pen', position: [0.3, 1.2, -0.3] },
  pen2: { kind: 'pen', position: [0.4, 1.2, -0.3] },
  chalk: { kind: 'chalk', position: [0.5, 1.2, -0.3] },
  rubber: { kind: 'rubber', position: [-0.3, 1.2, -0.3] },
  sponge: { kind: 'sponge', position: [-0.4, 1.2, -0.3] },
  board: { kind: 'board', position: [0, 1.5, -0.92] },
  slate: { kind: 'slate', position: [0.9, 1.5, -0.3] },
  lift: { kind: 'lift', position: [0, 0.05, 6] },
} as const;

export const world = defineWorld({ kinds: KINDS, objects: OBJECTS });
export type Studio = typeof world;

/** Ann has the pen, and Bob looks on. */
export async function studio(options = {}, link = {}, played: World = world) {
  const sim = await start(played as Studio, options);
  const [ann, bob] = [await enter(sim, link), await enter(sim, link)];
  await ann.take('pen');
  await sim.run(300);
  return { sim, ann, bob };
}

export function putTip(actor: Actor<Studio>, point: Point): void {
  actor.pose({ right: at(plus(point, TIP, -1)) });
}

/** Draws along a path, which takes seconds. Gives where the tip was on each frame. */
export async function trace(actor: Actor<Studio>, path: (s: number) => Point, ms: number, onFrame?: () => void) {
  await actor.move('right', plus(path(0), TIP, -1), 100);
  await actor.sim.run(100);
  const tips = [path(0)];
  actor.room.draw('right', true);
  await actor.during(ms, (share) => {
    onFrame?.();
    tips.push(path((share * ms) / 1000));
    putTip(actor, tips.at(-1));
  });
  actor.room.draw('right', false);
  return tips;
}

/** A short line to the right, and time for everyone to hear of it. */
export async function dash(actor: Actor<Studio>, from: Point = [0, 1.4, -0.5]): Promise<void> {
  await trace(actor, (s) => plus(from, [s, 0, 0]), 200);
  await actor.sim.run(400);
}

export const circle =
  (radius: number, hz: number, z = -0.5) =>
  (s: number) => [radius * Math.cos(2 * Math.PI * hz * s), 1.5 + radius * Math.sin(2 * Math.PI * hz * s), z];

/** The furthest that any of the points is from the lines. */
export function furthest(points: readonly Point[], ...lines: readonly Pick<LiveStroke, 'points'>[]): number {
  const segments = lines.flatMap(({ points: line }) => line.map((to, i) => [line[i - 1] ?? to, to]));
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  let most = 0;
  for (const point of points) {
    let least = Infinity;
    for (const [from, to] of segments) {
      const along = plus(to, from, -1);
      const share = Math.max(0, Math.min(1, dot(plus(point, from, -1), along) / (dot(along, along) || 1)));
      least = Math.min(least, distance(point, plus(from, along, share)));
    }
    most = Math.max(most, least);
  }
  return most;
}

export const listOf = (room: { strokes: ReadonlyMap<string, LiveStroke> }) =>
  [...room.strokes.values()].map((stroke) => ({ ...stroke }));

export const lengthOf = ({ points }: Pick<LiveStroke, 'points'>): number =>
  points.reduce((sum, point, i) => sum + distance(point, points[i - 1] ?? point), 0);
