import type { Step, StepContext } from '../api/steps.ts';
import { pointToRoom } from '../math/pose.ts';
import { newVec3 } from '../math/vectors.ts';
import type { SceneObject, Use } from '../scene/state.ts';
import type { Action, Approach, Side } from '../world/use-fields.ts';

export type Role = StepContext['role'];
export type StepName = 'approach' | 'action';
type Settings = Action | Approach;
export type AnyStep = Step<StepContext<unknown, unknown>, unknown>;

/** What one machine gives a run. Anything that calls game code may find the run ended when it returns. */
export interface RunHost {
  readonly role: Role;
  /** The user lives on the server, which then leads every step. */
  readonly serverLeadsAll: boolean;
  readonly object: SceneObject & { readonly view: unknown };
  readonly playerView: unknown;
  now(): number;
  /** The code registered under a name, made afresh. */
  create(code: string): AnyStep | undefined;
  /** Runs game code. False if it failed. */
  guard(name: string, code: () => void): boolean;
  /** False if a listener failed. */
  emit(event: 'useStarted' | 'approachStarted' | 'approachEnded' | 'actionStarted'): boolean;
  /** The action is about to start. `led` is whether this machine decided so. */
  acting(led: boolean): void;
  /** The use is about to end, before any step code hears of it. */
  ending(interrupted: boolean, led: boolean): void;
  /** Its steps have ended: free the object and tell the game. */
  ended(interrupted: boolean): void;
}

interface Running {
  readonly settings: Settings;
  readonly code: AnyStep | undefined;
  readonly context: StepContext<unknown, unknown>;
}

/** Step code that an object keeps from one use to the next. */
const kept = new WeakMap<object, Map<string, AnyStep | undefined>>();

export function runsOn(role: Role, { runOn }: Settings): boolean {
  return runOn === 'all' || (role === 'server' ? runOn !== 'local' : role === 'predicting' && runOn !== 'server');
}

export function isLedBy(role: Role, { runOn }: Settings): boolean {
  return role === 'server' ? runOn === 'server' || runOn === 'predicted' : role === 'predicting' && runOn !== 'server';
}

/** One use on one machine. The user, the server and every observer each run this same sequence. */
export class Run {
  readonly use: Pick<Use, 'player' | 'id' | 'side' | 'action'>;
  readonly approach: Approach | null;
  readonly action: Action;
  acting = false;
  isOver = false;
  refused = false;
  readonly #host: RunHost;
  #approachRuns = false;
  readonly #running: Record<StepName, Running | null> = { approach: null, action: null };

  constructor(host: RunHost, use: Run['use']) {
    const side = host.object.kind.use?.sides[use.side] as Side;
    this.#host = host;
    this.use = use;
    this.approach = side.approach;
    this.action = side.actions[use.action] as Action;
  }

  /** The step whose end moves the use on. */
  get current(): Settings {
    return this.acting || !this.approach || this.approach.parallel ? this.action : this.approach;
  }

  get place(): StepContext['place'] {
    const { object } = this.#host;
    return this.approach?.to ? pointToRoom(newVec3(), object, this.approach.to, object.scale) : null;
  }

  start(): void {
    if (this.isOver) return;
    if (!this.#host.emit('useStarted')) this.end(true, true);
    if (this.approach && !this.isOver) {
      this.#approachRuns = true;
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

  end(interrupted: boolean, led: boolean): void {
    // A leader that finishes has always been through the action, so a follower must not skip it.
    if (!interrupted) this.startAction(false);
    if (this.isOver) return;
    this.isOver = true;
    this.#host.ending(interrupted, led);
    this.#endApproach(interrupted ? 'aborted' : 'finished');
    this.#endStep('action', interrupted ? 'interrupted' : 'finished');
    this.#host.ended(interrupted);
  }

  update(): void {
    for (const name of ['approach', 'action'] as const) {
      const step = this.#running[name];
      if (step?.code?.update) this.#call(step, () => step.code?.update?.(step.context));
      if (step && step.context.elapsedMs >= (step.settings.durationMs ?? Infinity)) this.#finish(name, step);
    }
  }

  /** Returns false if step code failed. */
  deliver(message: unknown): boolean {
    const steps = Object.values(this.#running);
    return steps.every(
      (step) => !step || this.isOver || this.#call(step, () => step.code?.message?.(step.context, message)),
    );
  }

  #leads(settings: Settings): boolean {
    return this.#host.serverLeadsAll ? this.#host.role === 'server' : isLedBy(this.#host.role, settings);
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
    if (!made) return this.end(true, true);

    const step: Running = { settings, code, context: this.#context(name) };
    this.#running[name] = step;
    this.#call(step, () => step.code?.start?.(step.context));
    // Without its code here, a step waits for another leader if there is one.
    const waits =
      settings.code !== null && (code !== undefined || !leads || (host.role === 'server' && !host.serverLeadsAll));
    if (settings.durationMs === 0 || (settings.durationMs === null && !waits)) this.#finish(name, step);
  }

  #codeFor({ code, instance }: Settings): AnyStep | undefined {
    const host = this.#host;
    if (code === null) return undefined;
    if (instance === 'use') return host.create(code);
    const instances = kept.get(host.object) ?? new Map<string, AnyStep | undefined>();
    kept.set(host.object, instances.set(code, instances.get(code) ?? host.create(code)));
    return instances.get(code);
  }

  #context(name: StepName): StepContext<unknown, unknown> {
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
      finish: () => void host.guard('finish', () => this.#finish(name, this.#running[name])),
      interrupt: () => void host.guard('interrupt', () => host.role !== 'showing' && this.end(true, true)),
    };
  }

  #finish(name: StepName, step: Running | null): void {
    if (!step || this.#running[name] !== step) return;
    const leads = this.#leads(step.settings);
    if (name === 'action' && leads) this.end(false, true);
    else if (name === 'action') this.#endStep(name, 'finished');
    else if (leads && !this.acting && !this.approach?.parallel) this.startAction(true);
    else this.#endApproach('finished');
  }

  #endApproach(outcome: 'finished' | 'aborted'): void {
    if (!this.#approachRuns) return;
    this.#approachRuns = false;
    this.#endStep('approach', outcome);
    this.#host.emit('approachEnded');
  }

  #endStep(name: StepName, outcome: 'finished' | 'aborted' | 'interrupted'): void {
    const step = this.#running[name];
    this.#running[name] = null;
    if (step) this.#call(step, () => step.code?.end?.(step.context, outcome));
  }

  /** Step code that fails interrupts its use, unless this machine is only showing it. */
  #call(step: Running, code: () => void): boolean {
    const sound = this.#host.guard(`steps.${step.settings.code}`, code);
    if (!sound && this.#host.role !== 'showing') this.end(true, true);
    return sound;
  }
}
