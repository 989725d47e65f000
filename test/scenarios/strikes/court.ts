import { box, compound, cylinder, defineWorld, sphere } from 'handhold';
import type { LinkOptions, SimulateOptions } from 'handhold/testing';
import { type Actor, at, copy, enter, FLOOR, FLOOR_KIND, type Point, plus, start, type Triple } from '../support.ts';

export const TOP = 0.76;
/** How far from the net each player meets the ball. */
export const BASELINE = 1.7;
const FACING = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const held = { grab: { points: { handle: {} } }, strike: { hits: ['ball'] } } as const;

/** A table tennis table along Z. A paddle is held at its middle and faces along its own Z. */
export const court = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    table: { shape: box(1.525, 0.04, 2.74), surface: { friction: 0.2, restitution: 0.9 } },
    net: { shape: box(1.83, 0.1525, 0.01), surface: { restitution: 0.1 } },
    wall: { shape: box(2, 2, 0.02) },
    paddle: {
      shape: compound([{ shape: cylinder(0.085, 0.012), rotation: FACING }]),
      surface: { friction: 0 },
      ...held,
    },
    blade: { shape: compound([{ shape: box(0.02, 0.02, 1), position: [0, 0, -0.5] }]), ...held },
    ball: { shape: sphere(0.02), body: { mass: 0.0027, restitution: 0.9, drag: 0.13, magnus: 0.004 }, grab: {} },
    cup: { shape: box(0.08, 0.1, 0.08), body: { mass: 0.003 } },
    goal: { shape: box(6, 6, 0.1), zone: { tags: ['ball'], players: false } },
  },
  objects: {
    floor: FLOOR,
    table: { kind: 'table', position: [0, TOP - 0.02, 0] },
    net: { kind: 'net', position: [0, TOP + 0.076, 0] },
    near: { kind: 'paddle', position: [0.3, 1.1, BASELINE] },
    far: { kind: 'paddle', position: [0.3, 1.1, -BASELINE] },
    blade: { kind: 'blade', position: [-0.6, 1.2, 2.6] },
    ball: { kind: 'ball', position: [3, 0.02, 0] },
    goal: { kind: 'goal', position: [0, 1, BASELINE + 0.2] },
  },
  spawns: [
    [0, 0, 2.2],
    [0, 0, -2.2],
    [2, 0, 0],
  ],
});
export type Court = typeof court;
export type Player = Actor<Court>;

export const linkOf = (roundTripMs: number): LinkOptions => ({
  latencyMs: Math.max(0, roundTripMs / 2 - 5),
  jitterMs: 10,
});

/** Two players who hold their paddles. `near` is on the side of the goal. */
export async function match(roundTripMs: number, options?: SimulateOptions<Court>) {
  const sim = await start(court, options);
  const near = await enter(sim, linkOf(roundTripMs));
  const far = await enter(sim, linkOf(roundTripMs));
  await near.take('near');
  await far.take('far');
  await sim.run(600);
  const serve = (position: Point, linear: Point, angular: Point = [0, 0, 0]): void => {
    const ball = sim.server.objects.get('ball');
    ball?.move({ position });
    ball?.push({ linear, angular });
  };
  return { sim, near, far, serve };
}

export function ballOf({ room }: Pick<Player, 'room'>) {
  const ball = room.objects.get('ball');
  if (!ball) throw new Error('there is no ball');
  return ball;
}

const dot = (a: Point, b: Point): number => copy(a).reduce((sum, part, i) => sum + part * (b[i] as number), 0);
const unit = (a: Point): Triple => plus([0, 0, 0], a, 1 / Math.sqrt(dot(a, a)));

/** A player's own rough idea of a flight, with no spin: where it is once `until` holds, and when. */
function guess(position: Point, velocity: Point, until: (at: Triple, velocity: Triple) => boolean) {
  let [p, v, seconds] = [copy(position), copy(velocity), 0];
  for (; seconds < 1.5 && !until(p, v); seconds += 0.002) {
    v = plus(plus(v, v, -0.13 * Math.sqrt(dot(v, v)) * 0.002), [0, -9.81, 0], 0.002);
    p = plus(p, v, 0.002);
    if (p[1] < TOP + 0.02 && v[1] < 0 && Math.abs(p[2]) < 1.37) v = [v[0] * 0.8, v[1] * -0.9, v[2] * 0.8];
  }
  return { p, v, seconds };
}

/**
 * Plays by what its client draws: it follows the ball with its paddle, and pushes through it so as to land it on the
 * other half. `side` is the sign of its end's Z. Call it on each frame.
 */
export function bot(player: Player, side: 1 | -1): () => void {
  let swing: { normal: Triple; speed: number; point: Triple; dueMs: number } | null = null;
  return () => {
    const { position, velocity } = ballOf(player);
    const { nowMs } = player.sim;
    const coming = velocity.linear[2] * side > 1 && position[2] * side < BASELINE - 0.1;
    if (coming) {
      const { p, v, seconds } = guess(position, velocity.linear, (at) => at[2] * side >= BASELINE);
      let out: Triple = [-p[0] * 1.6, 2, -side * 5.2];
      for (let i = 0; i < 4; i++) {
        const landing = guess(p, out, (at, down) => at[1] < TOP + 0.04 && down[1] < 0).p;
        out = [out[0], out[1] + (0.85 + landing[2] * side) * 1.3, out[2]];
      }
      const normal = unit(plus(out, v, -1));
      const speed = (dot(out, normal) + 0.9 * dot(v, normal)) / 1.9;
      swing = { normal, speed, point: plus(p, normal, -0.026), dueMs: nowMs + seconds * 1000 };
    }
    if (!swing) return;
    const { normal, speed, point, dueMs } = swing;
    const target = plus(point, normal, speed * Math.max(-0.1, Math.min(0.08, (nowMs - dueMs) / 1000)));
    const step = plus(target, player.where('right'), -1);
    const [x, y, z] = plus([0, 0, 0], normal, Math.sign(normal[2]));
    const most = Math.min(1, 0.06 / Math.sqrt(dot(step, step)));
    player.pose({ right: at(plus(player.where('right'), step, most), [-y, x, 0, 1 + z]) });
  };
}
