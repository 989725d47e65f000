import type {
  ActionDefinition,
  ApproachDefinition,
  Condition,
  ConditionContext,
  SideDefinition,
  UseDefinition,
} from '../../api/use.ts';
import { NO_SHAPE } from '../../math/collider.ts';
import { newVec3, type ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import { byName, type Filled, shapeOf, withDefaults } from '../../world/defaults.ts';
import type { Shape } from '../../world/shapes.ts';

const STEP = { durationMs: null, code: null, runOn: 'all', instance: 'use' };
const ACTION = { ...STEP, next: null, prompt: null };
const APPROACH = { ...STEP, parallel: false };
const USE = {
  distance: 1.8,
  facingDeg: null,
  priority: 0,
  holdMs: null,
  interruptible: true,
  maxDurationMs: 0,
  lineOfSight: true,
  owned: true,
};

/** An action's `name` is the state that it is for. */
export type Action = Filled<ActionDefinition, typeof ACTION> & { readonly name: string };
export type Approach = Omit<Filled<ApproachDefinition, typeof APPROACH>, 'to'> & { readonly to: ReadonlyVec3 | null };
export interface Side {
  readonly directionDeg: number;
  readonly widthDeg: number;
  readonly actions: readonly Action[];
  readonly approach: Approach | null;
}
interface Test {
  readonly test: (context: ConditionContext) => boolean;
  readonly clientOnly: boolean;
}
export interface UseSettings extends Pick<Filled<UseDefinition, typeof USE>, keyof typeof USE | 'state'> {
  readonly sides: readonly Side[];
  readonly states: readonly string[];
  readonly usable: boolean;
  readonly point: ReadonlyVec3;
  readonly visibleIf: readonly Test[];
  readonly usableIf: readonly Test[];
  readonly shapes: readonly { readonly name: string; readonly shape: Shape | null }[];
}

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly use: UseSettings | null;
  }
}

const testsOf = (conditions: readonly Condition[] = []): Test[] =>
  conditions.map((test) =>
    'clientOnly' in test ? { test: test.clientOnly, clientOnly: true } : { test, clientOnly: false },
  );

function fillUse(use: UseDefinition): UseSettings {
  const given: readonly Partial<SideDefinition>[] = use.sides ?? [use];
  const sides = given.map(({ directionDeg = 0, widthDeg = 360 / given.length, actions, approach }) => ({
    directionDeg,
    widthDeg,
    actions: byName(actions, (action) => withDefaults(action, ACTION)),
    approach: approach ? { ...withDefaults(approach, APPROACH), to: approach.to ? newVec3(approach.to) : null } : null,
  }));
  const mentioned = sides.flatMap((side) => side.actions.flatMap(({ name, next }) => [name, next ?? name]));
  return {
    ...withDefaults(use, USE),
    sides,
    states: [...new Set([use.state, ...mentioned, ...(use.states ?? [])])],
    usable: use.usable ?? mentioned.length > 0,
    point: newVec3(use.point),
    visibleIf: testsOf(use.visibleIf),
    usableIf: testsOf(use.usableIf),
    shapes: byName(use.shapes, (shape) => ({ shape: shape && shapeOf(shape) })),
  };
}

export const useDefinition: MechanicDefinition = {
  kind: { use: fillUse },
  traits({ use }, createCollider): Partial<Traits> | undefined {
    if (!use) return undefined;
    const { states, state, shapes } = use;
    const colliders = new Map(shapes.map(({ name, shape }) => [name, shape ? createCollider(shape) : NO_SHAPE]));
    return { states, state, colliders };
  },
};
