import { vec3 } from 'gl-matrix';
import {
  box,
  capsule,
  compound,
  cylinder,
  hull,
  mesh,
  type Shape,
  sphere,
  type Vec3,
} from '../../../../shared/index.ts';
import { ORIGIN } from '../../../../shared/math/vectors.ts';
import type { Dice } from '../dice.ts';
import { AXES, anyDirection, type Block, type Form, scaled, show } from './geometry.ts';

function simple(shape: Shape, half: Vec3, radius: number, sizes: number[]): Form {
  return { shape, blocks: [{ centre: ORIGIN, half }], radius, text: `${shape.type} ${show(sizes)}` };
}

export function slab(...sizes: Vec3): Form {
  return simple(box(...sizes), scaled(sizes, 0.5), vec3.length(sizes) / 2, sizes);
}

export function ball(radius: number): Form {
  return simple(sphere(radius), scaled([1, 1, 1], radius / Math.sqrt(3)), radius, [radius]);
}

function rod(make: typeof capsule, radius: number, height: number): Form {
  const half: Vec3 = [radius * Math.SQRT1_2, height / 2 - (make === capsule ? radius : 0), radius * Math.SQRT1_2];
  return simple(make(radius, height), half, Math.hypot(radius, height / 2), [radius, height]);
}

/** Its points come in opposite pairs, so that its origin is inside it. */
function rock(dice: Dice, radius: number): Form {
  const tips = AXES.map((axis) => AXES.map((each) => (each === axis ? radius * 0.6 : 0)) as Vec3);
  const points = [...tips, ...AXES.map(() => scaled(anyDirection(dice), radius))];
  const shape = hull(points.flatMap((point) => [point, scaled(point, -1)]));
  return simple(shape, scaled([1, 1, 1], radius * 0.2), radius, [radius]);
}

export function joined(name: string, blocks: readonly Block[]): Form {
  return {
    shape: compound(blocks.map(({ centre, half }) => ({ shape: box(...scaled(half, 2)), position: centre }))),
    blocks,
    radius: Math.max(
      ...blocks.map(({ centre, half }) => Math.hypot(...AXES.map((i) => Math.abs(centre[i]) + half[i]))),
    ),
    text: name,
  };
}

/** The six walls round a space of these half sizes. The lid is the last. */
export function wallsRound(inner: Vec3, thickness: number): Block[] {
  return ([0, 2, 1] as const).flatMap((axis) =>
    [-1, 1].map((side) => ({
      centre: AXES.map((each) => (each === axis ? side * (inner[axis] + thickness / 2) : 0)) as Vec3,
      half: AXES.map((each) => (each === axis ? thickness / 2 : inner[each] + thickness)) as Vec3,
    })),
  );
}

export function hollow(inner: Vec3, thickness: number, lid: boolean): Form {
  const name = `${lid ? 'closed' : 'open'} box ${show(scaled(inner, 2))} with walls of ${show([thickness])}`;
  return joined(name, wallsRound(inner, thickness).slice(0, lid ? 6 : 5));
}

/** Blocks with no thickness, as one mesh of `cells` by `cells` squares each. */
export function sheets(blocks: readonly Block[], cells: number, flipped: boolean): Form {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const { centre, half } of blocks) {
    const [u, v] = AXES.filter((axis) => half[axis] > 0) as [0 | 1 | 2, 0 | 1 | 2];
    for (let i = 0; i <= cells; i++) {
      for (let j = 0; j <= cells; j++) {
        const [a, point] = [vertices.length / 3, scaled(centre, 1)];
        point[u] += half[u] * ((2 * i) / cells - 1);
        point[v] += half[v] * ((2 * j) / cells - 1);
        vertices.push(...point);
        const square = [a, a + 1, a + cells + 1, a + 1, a + cells + 2, a + cells + 1];
        if (i < cells && j < cells) indices.push(...(flipped ? square.reverse() : square));
      }
    }
  }
  const text = `${flipped ? 'flipped ' : ''}mesh of ${blocks.length} sheets, ${cells} by ${cells} squares each`;
  const radius = Math.max(...blocks.map(({ centre, half }) => vec3.length(centre) + vec3.length(half)));
  return { shape: mesh(vertices, indices), blocks, radius, text };
}

/** As likely to be in one tenfold range as in another. */
export function anySize(dice: Dice, least: number, most: number): number {
  return +(least * (most / least) ** dice.next()).toPrecision(2);
}

/** The forms of things that players pick up. */
export const FORMS = {
  ball: (dice) => ball(anySize(dice, 0.02, 0.2)),
  tiny: (dice) => {
    const size = anySize(dice, 0.004, 0.015);
    return dice.chance(0.5) ? ball(size) : slab(2 * size, 2 * size, 2 * size);
  },
  crate: (dice) => slab(anySize(dice, 0.04, 0.4), anySize(dice, 0.04, 0.4), anySize(dice, 0.04, 0.4)),
  card: (dice) => slab(anySize(dice, 0.05, 0.2), anySize(dice, 0.001, 0.005), anySize(dice, 0.05, 0.2)),
  coin: (dice) => rod(cylinder, anySize(dice, 0.01, 0.12), anySize(dice, 0.002, 0.02)),
  stick: (dice) => rod(dice.pick([capsule, cylinder]), anySize(dice, 0.003, 0.012), anySize(dice, 0.12, 1.4)),
  bat: (dice) => rod(capsule, anySize(dice, 0.025, 0.05), anySize(dice, 0.5, 1.1)),
  shield: (dice) => slab(anySize(dice, 0.25, 0.9), anySize(dice, 0.25, 0.9), anySize(dice, 0.008, 0.05)),
  rock: (dice) => rock(dice, anySize(dice, 0.02, 0.2)),
  basket: (dice) => {
    const half = anySize(dice, 0.05, 0.25);
    return hollow([half, half * dice.pick([0.2, 0.5, 1]), half], anySize(dice, 0.004, 0.02), false);
  },
  hammer: (dice) => {
    const [shaft, head] = [anySize(dice, 0.1, 0.5), anySize(dice, 0.02, 0.06)];
    return joined(`hammer ${show([2 * shaft, 2 * head])}`, [
      { centre: ORIGIN, half: [0.01, shaft, 0.01] },
      { centre: [0, shaft, 0], half: [2 * head, head, head] },
    ]);
  },
  ring: (dice) => {
    const [half, thickness] = [anySize(dice, 0.03, 0.25), anySize(dice, 0.005, 0.02)];
    return joined(`ring ${show([2 * half, thickness])}`, wallsRound([half, 0, half], thickness).slice(0, 4));
  },
} satisfies Record<string, (dice: Dice) => Form>;
