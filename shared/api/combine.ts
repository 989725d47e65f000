import type { World } from './definition.ts';
import type { Rules } from './rules.ts';

type Rule = (room: unknown, event: unknown) => unknown;

/** Makes one set of rules from several. Each hears every event and message, in order, and any one can refuse. */
export function combineRules<W extends World>(...sets: readonly Rules<W>[]): Rules<W> {
  const steps: Record<string, unknown> = {};
  for (const [name, step] of sets.flatMap((set) => Object.entries(set.steps ?? {}))) {
    if (Object.hasOwn(steps, name)) throw new TypeError(`combineRules: two sets of rules have a step called ${name}`);
    steps[name] = step;
  }
  return {
    ...chain(sets, (name) => name.startsWith('can')),
    messages: chain(
      sets.map((set) => set.messages ?? {}),
      () => false,
    ),
    steps,
    dataVersion: Math.max(0, ...sets.map((set) => set.dataVersion ?? 0)),
  } as Rules<W>;
}

function chain(sets: readonly object[], isVeto: (name: string) => boolean): Record<string, Rule> {
  const byName = new Map<string, Rule[]>();
  for (const [name, rule] of sets.flatMap((set) => Object.entries(set))) {
    if (typeof rule === 'function') byName.set(name, [...(byName.get(name) ?? []), rule]);
  }
  const combined = [...byName].map(([name, rules]): [string, Rule] => [
    name,
    (room, event) => {
      for (const rule of rules) {
        const result = rule(room, event);
        // A promise is passed on so that the room reports it.
        if (result instanceof Promise || (result === false && isVeto(name))) return result;
      }
      return true;
    },
  ]);
  return Object.fromEntries(combined);
}
