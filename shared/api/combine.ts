import type { World } from './definition.ts';
import type { Rules } from './rules.ts';
import type { Tasks } from './tasks.ts';

type Rule = (room: unknown, event: unknown) => unknown;

/** Makes one set of rules from several. Each hears every event and message, in order, and any one can refuse. */
export function combineRules<W extends World, T extends Tasks = Tasks>(...sets: readonly Rules<W, T>[]): Rules<W, T> {
  return {
    ...chain(sets, (name) => name.startsWith('can')),
    messages: chain(
      sets.map((set) => set.messages ?? {}),
      () => false,
    ),
    steps: gather(
      sets.map((set) => set.steps),
      'a step',
    ),
    answers: gather(
      sets.map((set) => set.answers),
      'an answer',
    ),
    calls: gather(
      sets.map((set) => set.calls),
      'a call',
    ),
    validators: gather(
      sets.map((set) => set.validators),
      'a validator',
    ),
    navmesh: sets.find((set) => set.navmesh)?.navmesh,
    dataVersion: Math.max(0, ...sets.map((set) => set.dataVersion ?? 0)),
  } as Rules<W, T>;
}

/** For the parts of which there can be only one to a name. */
function gather(parts: readonly (object | undefined)[], what: string): object {
  const all = new Map<string, unknown>();
  for (const [name, each] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    if (all.has(name)) throw new TypeError(`combineRules: two sets of rules have ${what} called ${name}`);
    all.set(name, each);
  }
  return Object.fromEntries(all);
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
        if (result instanceof Promise || (result !== true && isVeto(name))) return result;
      }
      return true;
    },
  ]);
  return Object.fromEntries(combined);
}
