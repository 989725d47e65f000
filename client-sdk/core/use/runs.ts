import type { PlayerId } from '../../../shared/api/names.ts';
import type { Refusal } from '../../../shared/api/reasons.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { reservation, type Use } from '../../../shared/scene/state.ts';
import { actionOf } from '../../../shared/use/check.ts';
import { type AnyStep, Run, type RunHost, runsOn, type StepName } from '../../../shared/use/run.ts';
import { MalformedError } from '../../../shared/wire/bits.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import type { Intent } from '../prediction.ts';
import { type Client, findPlayer, type ShownObject } from '../state.ts';

type News = RecordOf<'useStarted' | 'actionStarted' | 'useFinished'>;

interface Own {
  readonly run: Run;
  readonly object: ShownObject;
  readonly forced: boolean;
  answered: boolean;
}

/** The uses that run on this machine: the player's own, ahead of the room, and others' as the room tells of them. */
export class Runs {
  readonly steps = new Map<string, () => AnyStep>();
  own: Own | null = null;
  readonly #client: Client;
  /** The use that the room last said is running on each object. Null is one of the player's own that has ended. */
  readonly #followed = new Map<ShownObject, Run | null>();
  /** News of a rival's use waits for the player's own answer, so that the loser's copy ends before the winner's starts. */
  #waiting: (readonly [News, ShownObject])[] = [];
  readonly #users = new WeakMap<Use, unknown>();

  constructor(client: Client) {
    this.#client = client;
  }

  get phase(): 'none' | 'pending' | 'moving' | 'acting' | 'ending' {
    const { own } = this;
    if (!own) return this.#client.prediction.awaits(null, 'step') ? 'ending' : 'none';
    if (!own.answered && !runsOn('predicting', own.run.current)) return 'pending';
    return own.run.acting ? 'acting' : 'moving';
  }

  /** Returns the request's part in prediction. Start the run once the request is on its way. */
  predict(
    object: ShownObject,
    choice: Pick<Use, 'id' | 'side' | 'action'>,
  ): Pick<Intent, 'overlay' | 'answered'> & { run: Run } {
    const { me, events } = this.#client;
    const use: Use = {
      ...choice,
      player: me.number,
      acting: false,
      forced: false,
      owns: object.kind.use?.owned ?? true,
    };
    const own: Own = { run: this.#create(object, use), object, forced: false, answered: false };
    const { run } = own;
    this.own = own;
    return {
      run,
      overlay(shown): void {
        if ((shown.claim?.player ?? me.number) !== me.number || shown.state !== run.action.name) return;
        shown.use = { ...use, acting: run.acting };
        shown.claim ??= reservation(shown, me.number);
      },
      answered: (refusal: Refusal | null) =>
        events.defer(() => {
          own.answered = true;
          run.refused = refusal !== null;
          if (refusal) run.end(true, false);
          for (const [news, target] of this.#waiting.splice(0)) this.#follow(news, target);
        }),
    };
  }

  hear(news: News): void {
    const object = this.#client.scene.get(news.object);
    if (news.type === 'useStarted' && !(object && actionOf(object, news.use)))
      throw new MalformedError('a use has no action');
    // The player may be in the same frame's list of departures.
    const user = news.type === 'useStarted' ? findPlayer(this.#client, news.use.player) : undefined;
    if (object && user && news.type === 'useStarted') this.#users.set(news.use, user.view);
    if (object) this.#client.events.defer(() => this.#follow(news, object));
  }

  update(): void {
    const { own } = this;
    own?.run.update();
    for (const run of this.#followed.values()) if (run !== own?.run) run?.update();
  }

  /** The room ends this player's use on a resume, and others' may end unheard. */
  disconnected(): void {
    this.#client.events.defer(() => {
      const runs = [this.own?.run, ...this.#followed.values()];
      this.#followed.clear();
      this.#waiting = [];
      for (const run of runs) run?.end(true, false);
    });
  }

  #follow(news: News, object: ShownObject): void {
    const { own } = this;
    const isMine = news.type === 'useStarted' && news.use.player === this.#client.me.number;
    const isRivals = news.type === 'useStarted' ? !isMine : this.#waiting.some(([, target]) => target === object);
    if (isRivals && own?.object === object && !own.answered) {
      this.#waiting.push([news, object]);
    } else if (news.type === 'useStarted') {
      this.#begin(news.use, object, isMine);
    } else if (news.type === 'actionStarted') {
      this.#followed.get(object)?.startAction(false);
    } else {
      const run = this.#followed.get(object);
      this.#followed.delete(object);
      run?.end(news.interrupted, false);
    }
  }

  #begin(use: Use, object: ShownObject, isMine: boolean): void {
    const { me, prediction } = this.#client;
    if (isMine && !use.forced) {
      this.#followed.set(object, this.own?.run.use.id === use.id ? this.own.run : null);
      return;
    }
    const run = this.#create(object, use);
    this.#followed.set(object, run);
    if (isMine) {
      me.lastNumber = Math.max(prediction.nextNumber(null) - 1, use.id);
      this.own?.run.end(true, false);
      this.own = { run, object, forced: true, answered: true };
    }
    run.start();
  }

  #create(object: ShownObject, use: Use): Run {
    const client = this.#client;
    const { me, events } = client;
    const isMine = use.player === me.number;
    const playerView = this.#users.get(use) ?? findPlayer(client, use.player)?.view;
    const event = (): { object: string; player: PlayerId; id: number; side: number; action: string } => {
      return { object: object.id, player: playerId(use.player), id: use.id, side: use.side, action: run.action.name };
    };
    const host: RunHost = {
      role: isMine ? 'predicting' : 'showing',
      serverLeadsAll: false,
      object,
      playerView,
      now: () => client.nowMs,
      create: (code) => this.steps.get(code)?.(),
      guard: (_name, code) => client.reenter(() => events.guard(code)),
      emit(name): boolean {
        if (name === 'useStarted' || name === 'actionStarted') events.fire(name, event());
        else if (isMine)
          events.fire(name, { object: object.id, place: run.place, durationMs: run.approach?.durationMs ?? null });
        return true;
      },
      acting: (led) => {
        if (led) this.#report(run, object, 'approach');
        else if (isMine) client.prediction.refresh(object);
      },
      ending: (interrupted, led) => {
        if (this.own?.run === run) this.own = null;
        if (led && isMine) this.#report(run, object, interrupted ? 'cancel' : 'action');
      },
      ended: (interrupted) => events.fire('useFinished', { ...event(), interrupted, refused: run.refused }),
    };
    const run = new Run(host, use);
    return run;
  }

  #report(run: Run, object: ShownObject, ended: StepName | 'cancel'): void {
    const { me, prediction } = this.#client;
    const overlay = (shown: ShownObject): void => {
      const { use, claim } = shown;
      if (use?.player !== me.number || use.id !== run.use.id) return;
      shown.use = ended === 'approach' ? { ...use, acting: true } : null;
      if (ended === 'action') shown.state = run.action.next ?? shown.state;
      if (!shown.use && claim?.grips.length === 0 && claim.parent === null && !shown.mount?.player) shown.claim = null;
    };
    void prediction.submit(
      { type: 'step', source: null, target: object.id, object, overlay },
      { type: 'step', id: run.use.id, ended },
    );
  }
}
