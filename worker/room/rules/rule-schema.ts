import { RULE_NAMES } from '../../../shared/api/rule-names.ts';
import type { Rules } from '../../../shared/api/rules.ts';
import { CHECKS } from '../../../shared/mechanics/checks.ts';
import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import { callback, expected, finite, optional, pick } from '../../../shared/world/fields.ts';

/** Throws for a mistake that would otherwise be a rule which never runs, or a veto which never refuses. */
export function checkRules(world: CompiledWorld, rules: Rules = {}): void {
  // Stored as it is, so a value that is no number would make the room unreadable.
  finite(rules.dataVersion ?? 0, 'rules.dataVersion');
  const { navmesh } = rules;
  if (navmesh !== undefined && !(Array.isArray(navmesh?.scenery) && 'tiles' in navmesh))
    expected('rules.navmesh', 'what "handhold level --navmesh" writes', navmesh);
  for (const name of Object.keys(rules)) {
    if (!/^(on|can)[A-Z]/.test(name) || Object.hasOwn(RULE_NAMES, name)) continue;
    throw new TypeError(`rules.${name}: unknown rule; expected one of ${Object.keys(RULE_NAMES).join(', ')}`);
  }
  for (const checks of CHECKS) checks.checkRules?.(rules, world);
  for (const type of Object.keys(rules.messages ?? {})) pick(world.toServer, type, 'rules.messages');
  for (const [type, answer] of Object.entries(rules.answers ?? {})) {
    pick(world.questions, type, 'rules.answers');
    optional(callback())(answer, `rules.answers.${type}`);
  }
  for (const [type, call] of Object.entries(rules.calls ?? {})) callback()(call, `rules.calls.${type}`);
  for (const [type, validator] of Object.entries(rules.validators ?? {})) {
    pick([...world.toServer, ...world.toObject, ...world.questions], type, 'rules.validators');
    if (typeof validator?.['~standard']?.validate !== 'function')
      expected(`rules.validators.${type}`, 'a Standard Schema', validator);
  }
}
