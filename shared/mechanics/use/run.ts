import type { Step, StepContext } from '../../api/steps.ts';
import type { Player } from '../../api/views.ts';
import { pointToRoom } from '../../math/pose.ts';
import { newVec3 } from '../../math/vectors.ts';
import { type Claim, isHeld, type SceneObject } from '../../scene/state.ts';
import type { Action, Approach, Side } from './definition.ts';
import type { Use } from './schema.ts';

export type Role = StepContext['role'];
export type StepName = 'approach' | 'action';
type Settings = Action | Approach;
/** A client's step code or the rules'. */
export type AnyStep = Step & { message?(context: StepContext, message: unknown): void };

/** What one machine gives a run. Anything that calls game code may find the run ended when it returns. */
export interface RunHost {
  readonly role: Role;
  /** The user lives on the server, which then leads every step. */
  readonly serverLeadsAll: boolean;
  readonly object: SceneObject;
  readonly playerView: Player;
  now(): number;
  /** The code registered under a name, made afresh. */
  create(code: string): AnyStep | undefined;
  /** Runs game code. False if it failed. */
  guard(name: string, code: () => void): boolean;
  /** False if a listener failed. */
  emit(event: 'useStarted' | 'approachStarted' | 'approachEnded' | 'actionStarted'): boolean;
  /** The action is about to start. `led` is whether this machine decided so. */
  acting(led: boolean): void;
  /** The use has ended: free the object. This calls no game code. */
  ending(interrupted: boolean, led: boolean): void;
  /** Its steps have ended too: tell the game. */
  ended(interrupted: boolean): void;
}

interface Running {
  readonly settings: Settings;
  readonly code: AnyStep | undefined;
  readonly context: StepContext;
}

/** Step code that an object keeps from one use to the next. */
const kept = new WeakMap<object, Map<string, AnyStep | undefined>>();

export function runsOn(role: Role, { runOn }: Settings): boolean {
  return runOn === 'all' || (role === 'server' ? runOn !== 'local' : role === 'predicting' && runOn !== 'server');
}

export function isLedBy(role: Role, { runOn }: Settings): boolean {
  return role === 'server' ? runOn === 'server' || runOn === 'predicted' : role === 'predicting' && runOn !== 'server';
}

/** What is left of an object's claim once its use has ended. */
export function claimAfterUse(object: SceneObject): Claim | null {
  const { claim, mount } = object;
  return claim && (isHeld(object) || claim.parent !== null || mount?.player === claim.player) ? claim : null;
}

/** One use on one machine. The user, the server and every observer each run this same sequence. */
export class Run {
  readonly use: Pick<Use, 'player' | 'id' | 'side' | 'action' | 'forced'>;
  readonly approach: Approach | null;
  readonly action: Action;
  acting = false;
  outcome: 'finished' | 'interrupted' | null = null;
  refused = false;
  /** These two are not private, so that the room can put them back when step code throws. */
  approachRuns = false;
  readonly running: Record<StepName, Running | null> = { approach: null, action: null };
  readonly #host: RunHost;

  constructor(host: RunHost, use: Run['use']) {
    const side = host.object.kind.use?.sides[use.side] as Side;
    this.#host = host;
    this.use = use;
    this.approach = side.approach;
    this.action = side.actions[use.action] as Action;
  }

  get isOver(): boolean {
    return this.outcome !== null;
  }

  /** The step whose end moves the use on. */
  get current(): Settings {
    return this.acting || !this.approach || this.approach.parallel ? this.action : this.approach;
  }

  /** Whether this machine runs code for the current step. */
  get hasCode(): boolean {
    return this.running[this.current === this.action ? 'action' : 'approach']?.code !== undefined;
  }

  get place(): StepContext['place'] {
    const { object } = this.#host;
    return this.approach?.to ? pointToRoom(newVec3(), object, this.approach.to, object.scale) : null;
  }

  start(): void {
    if (!this.#host.emit('useStarted')) this.end(true, true);
    if (this.approach && !this.isOver) {
      this.approachRuns = true;
      this.#host.emit('approachStarted');
      this.#startStep('approach', this.approach);
    }
    if (!this.approach || this.approach.parallel) this.startAction(false);
  }

  startAction(led: boolean): void {
    if (this.isOver || this.acting) return;
    this.acting = true;
    this.#host.acting(led);
    if (!this.approach?.parallel) this.#endApproach('finished');
    if (!this.isOver && !this.#host.emit('actionStarted')) this.end(true, true);
    this.#startStep('action', this.action);
  }

  /** `schedule` can put off the part that calls game code. The use is over at once all the same. */
  end(interrupted: boolean, led: boolean, schedule = (task: () => void): void => task()): void {
    // A leader that finishes has always been through the action, so a follower must not skip it.
    if (!interrupted) this.startAction(false);
    if (this.isOver) return;
    this.outcome = interrupted ? 'interrupted' : 'finished';
    this.#host.ending(interrupted, led);
    schedule(() => {
      this.#endApproach(interrupted ? 'aborted' : 'finished');
      this.#endStep('action', interrupted ? 'interrupted' : 'finished');
      this.#host.ended(interrupted);
    });
  }

  update(): void {
    for (const name of ['approach', 'action'] as const) {
      const step = this.running[name];
      if (!step || this.isOver) continue;
      if (step.code?.update) this.#call(step, () => step.code?.update?.(step.context));
      if (step.context.elapsedMs >= (step.settings.durationMs ?? Infinity)) this.#finish(name);
    }
  }

  deliver(message: unknown): void {
    for (const step of Object.values(this.running)) {
      if (step && !this.isOver) this.#call(step, () => step.code?.message?.(step.context, message));
    }
  }

  #leads(settings: Settings): boolean {
    const { role, serverLeadsAll } = this.#host;
    if (serverLeadsAll) return role === 'server';
    // The user of a forced use may be drawing no frames. Their word still counts, for code that only they have.
    return (role === 'server' && this.use.forced) || isLedBy(role, settings);
  }

  #startStep(name: StepName, settings: Settings): void {
    const host = this.#host;
    const leads = this.#leads(settings);
    const runs = runsOn(host.role, settings);
    if (this.isOver || (!runs && !leads)) return;
    let code: AnyStep | undefined;
    const made = host.guard(`steps.${settings.code}`, () => {
      code = runs ? this.#codeFor(settings) : undefined;
      // Ending at once would open every lock whose code had been left out.
      if (!code && settings.code !== null && settings.runOn === 'server')
        throw new Error('the rules have no step of this name');
    });
    if (!made) return host.role === 'showing' ? undefined : this.end(true, true);

    const step: Running = { settings, code, context: this.#context(name) };
    this.running[name] = step;
    this.#call(step, () => step.code?.start?.(step.context));
    // A client with no code for a step that it leads does not wait. The server does, if there is a user to wait for.
    const awaitsUser = host.role === 'server' && !host.serverLeadsAll;
    const waits = settings.code !== null && (code !== undefined || !leads || awaitsUser);
    if (settings.durationMs === 0 || (settings.durationMs === null && !waits)) this.#finish(name);
  }

  #codeFor({ code, instance }: Settings): AnyStep | undefined {
    const host = this.#host;
    if (code === null) return undefined;
    if (instance === 'use') return host.create(code);
    const instances = kept.get(host.object) ?? new Map<string, AnyStep | undefined>();
    kept.set(host.object, instances.set(code, instances.get(code) ?? host.create(code)));
    return instances.get(code);
  }

  #context(name: StepName): StepContext {
    const run = this;
    const host = this.#host;
    const startedMs = host.now();
    return {
      object: host.object.view,
      player: host.playerView,
      side: this.use.side,
      action: this.action.name,
      next: this.action.next,
      id: this.use.id,
      role: host.role,
      place: this.place,
      get refused(): boolean {
        return run.refused;
      },
      get elapsedMs(): number {
        return host.now() - startedMs;
      },
      finish: () => void host.guard('finish', () => this.#finish(name)),
      interrupt: () => void host.guard('interrupt', () => host.role !== 'showing' && this.end(true, true)),
    };
  }

  #finish(name: StepName): void {
    const step = this.running[name];
    if (!step || this.isOver) return;
    const leads = this.#leads(step.settings);
    if (name === 'action' && leads) this.end(false, true);
    else if (name === 'action') this.#endStep(name, 'finished');
    else if (leads && !this.approach?.parallel) this.startAction(true);
    else this.#endApproach('finished');
  }

  #endApproach(outcome: 'finished' | 'aborted'): void {
    if (!this.approachRuns) return;
    this.approachRuns = false;
    this.#endStep('approach', outcome);
    this.#host.emit('approachEnded');
  }

  #endStep(name: StepName, outcome: 'finished' | 'aborted' | 'interrupted'): void {
    const step = this.running[name];
    this.running[name] = null;
    if (step) this.#call(step, () => step.code?.end?.(step.context, outcome));
  }

  /** Step code that fails interrupts its use, unless this machine is only showing it. */
  #call(step: Running, code: () => void): void {
    if (!this.#host.guard(`steps.${step.settings.code}`, code) && this.#host.role !== 'showing') this.end(true, true);
  }
}
