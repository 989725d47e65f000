import type { RuleEvents, RuleQuestions, Rules } from '../../../shared/api/rules.ts';
import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import { finite, pick } from '../../../shared/world/fields.ts';

// A record, so that the compiler notices a rule that is missing.
const NAMES: Record<keyof RuleEvents | keyof RuleQuestions, 0> = {
  onStart: 0,
  onMigrate: 0,
  onJoin: 0,
  onDrop: 0,
  onResume: 0,
  onLeave: 0,
  onGrab: 0,
  onRelease: 0,
  onInteract: 0,
  onPress: 0,
  onTravel: 0,
  onAttach: 0,
  onDetach: 0,
  onImpact: 0,
  onDestroy: 0,
  onUseStart: 0,
  onActionStart: 0,
  onUseFinish: 0,
  onStateChange: 0,
  onTell: 0,
  onLock: 0,
  onTargetSwitch: 0,
  onUnlock: 0,
  onTimer: 0,
  onTick: 0,
  canJoin: 0,
  canGrab: 0,
  canRelease: 0,
  canInteract: 0,
  canAttach: 0,
  canImpact: 0,
  canUse: 0,
  canLock: 0,
  canTeleport: 0,
};

/** Throws for a mistake that would otherwise be a rule which never runs, or a veto which never refuses. */
export function checkRules(world: CompiledWorld, rules: Rules = {}): void {
  // Stored as it is, so a value that is no number would make the room unreadable.
  finite(rules.dataVersion ?? 0, 'rules.dataVersion');
  for (const name of Object.keys(rules)) {
    if (!/^(on|can)[A-Z]/.test(name) || Object.hasOwn(NAMES, name)) continue;
    throw new TypeError(`rules.${name}: unknown rule; expected one of ${Object.keys(NAMES).join(', ')}`);
  }
  for (const type of Object.keys(rules.messages ?? {})) pick(world.toServer, type, 'rules.messages');
}
