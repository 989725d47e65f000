import { box, type KindDefinition, sphere, type Vec3 } from '../../../../shared/index.ts';
import { UP } from '../../../../shared/math/vectors.ts';
import { FORMS } from './forms.ts';
import type { Draft } from './generate.ts';
import { turn } from './geometry.ts';

/** The platforms of the journey, along one edge of the floor, with the travel that each is sent to. */
export const PLATFORMS = {
  lift: { at: [-8, 0.05, -13], travel: 3, handle: { type: 'slider', axis: UP, range: [0, 3] } },
  cart: { at: [-4, 0.05, -13], travel: 3, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 3] } },
  turntable: { at: [4, 0.05, -13], travel: 3, handle: { type: 'wheel', axis: UP } },
} as const;
/** A walk along the same edge, through a zone. */
export const WALK: { from: Vec3; to: Vec3 } = { from: [8, 0, -13], to: [12, 0, -13] };
/** Where drills take place, on the opposite edge, in front of a goal. */
export const GOAL_LANE: Vec3 = [-12, 0, 14];

/** What the comparisons of two runs play with. */
export function addFixtures({ kinds, objects, roles }: Draft): void {
  const add = (name: string, kind: KindDefinition, position?: Readonly<Vec3>, parent?: string): void => {
    kinds[name] = kind;
    roles[name] = 'fixture';
    if (position) objects[name] = { kind: name, position, ...(parent && { parent }) };
  };
  const load = { shape: box(0.3, 0.2, 0.3), body: { mass: 2, friction: 1, restitution: 0 }, grab: {} };
  for (const [name, { at, handle }] of Object.entries(PLATFORMS)) {
    add(name, { shape: box(2.4, 0.1, 2.4), handle, carries: true }, at);
    add(`${name}Cargo`, load, [at[0] + 0.6, 0.2, at[2] + 0.6]);
    add(`${name}Mount`, load, [-0.7, 0.5, 0.7], name);
    add(`${name}Cabin`, { shape: box(2.2, 2.4, 2.2), zone: {} }, [0, 1.1, 0], name);
  }
  add('parcel', load);
  add('badge', { shape: box(0.05, 0.05, 0.05), body: { mass: 0.1 }, grab: {} });
  add('liftLanding', { shape: box(3, 0.4, 3), zone: {} }, [-8, 2.4, -13]);
  add('cartCrossing', { shape: box(0.4, 4, 3), zone: {} }, [-2.5, 1.9, -13]);
  add('finish', { shape: box(1, 4, 3), zone: {} }, [10, 1.9, -13]);

  add('serve', { shape: sphere(0.08), tags: ['round'], body: { mass: 0.2, gravityScale: 0 }, grab: { by: 'touch' } });
  add('foe', { shape: sphere(0.2), solid: false });
  add('sword', { shape: box(0.03, 0.03, 0.8), grab: { points: { hilt: { position: [0, 0, 0.4] } } } });
  add('shield', { shape: box(0.5, 0.5, 0.03), grab: { points: { middle: {} } }, blocks: true });
  add('racket', { shape: box(0.4, 0.4, 0.03), grab: { points: { middle: {} } }, strike: { hits: ['round'] } });
  const goal = { shape: box(3, 3, 0.3), zone: { tags: ['serve'], players: false } };
  add('goal', goal, [GOAL_LANE[0], 1.5, GOAL_LANE[2] + 0.8]);
}

/** Bare shapes at the edge of the yard, which the features make into anything at all. */
export function addProps({ dice, kinds, objects, roles }: Draft): void {
  for (let i = 0; i < 5; i++) {
    const name = `prop${i}`;
    const { shape } = dice.pick([FORMS.ball, FORMS.crate, FORMS.coin, FORMS.rock, FORMS.bat, FORMS.hammer])(dice);
    const part = { shape, ...dice.some({ position: [0, 0.05, 0], rotation: turn(UP, 1) }) };
    kinds[name] = {
      shape: shape.type !== 'compound' && dice.chance(0.2) ? { type: 'compound', parts: [part] } : shape,
    };
    roles[name] = 'prop';
    const parent = i > 0 && dice.chance(0.3) ? `prop${dice.below(i)}` : null;
    objects[name] = {
      kind: name,
      ...(parent ? { parent, position: [0, 0.1 * i, 0.4] } : { position: [1.5 * i - 3, 1, -3.8] }),
      ...dice.some({ rotation: turn(UP, dice.between(0, 6)), scale: dice.pick([0.5, 1.5]) }, 0.3),
    };
  }
}
