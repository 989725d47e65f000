import type { PlayerId } from '../../../../shared/api/names.ts';
import type { Answer, Refusal } from '../../../../shared/api/reasons.ts';
import type { Player } from '../../../../shared/api/views.ts';
import { actionOf } from '../../../../shared/mechanics/use/check.ts';
import { type AnyStep, claimAfterUse, Run, type RunHost, runsOn } from '../../../../shared/mechanics/use/run.ts';
import type { Use } from '../../../../shared/mechanics/use/schema.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import { MalformedError } from '../../../../shared/wire/bits.ts';
import type { RecordOf } from '../../../../shared/wire/downstream.ts';
import type { RequestOf } from '../../../../shared/wire/upstream.ts';
import type { Client } from '../../core.ts';
import type { Intent } from '../../prediction.ts';
import { findPlayer, ownPlayer, type ShownObject } from '../../state.ts';

type News = RecordOf<'useStarted' | 'actionStarted' | 'useFinished'>;

/** Any other refusal of a step means that its use has already ended. */
const reportAs: Intent['reportAs'] = (reason) => (reason === 'Occupied' ? 'cancelUse' : null);

interface Own {
  readonly run: Run;
  readonly object: ShownObject;
  /** The player may not end it. */
  readonly binding: boolean;
  answered: boolean;
  /** The room's answer to this player's word that it has ended. */
  ending?: Promise<Answer<string>>;
}

/** The uses that run on this machine: the player's own, ahead of the room, and others' as the room tells of them. */
export class Runs {
  readonly steps = new Map<string, () => AnyStep>();
  own: Own | null = null;
  readonly #client: Client;
  /** The use that the room last said is running on each object. */
  readonly #followed = new Map<ShownObject, Run>();
  /**
   * News of an object waits while the player's own use of it is unanswered, so that a loser's copy ends before the
   * winner's starts.
   */
  #waiting: (readonly [News, ShownObject, Player])[] = [];

  constructor(client: Client) {
    this.#client = client;
  }

  /** The player is in a use that they may not end. */
  get isBound(): boolean {
    return this.own?.binding === true;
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
    const run = this.#create(object, use, ownPlayer(this.#client).view);
    const own: Own = { run, object, binding: !object.kind.use?.interruptible, answered: false };
    this.own = own;
    return {
      run,
      overlay(shown): void {
        if (shown.state !== run.action.name) return;
        if ((shown.claim?.player ?? me.number) === me.number) shown.use = { ...use, acting: run.acting };
        // A rival who got there first is most likely about to do the same, so the state stands until the answer.
        else if (run.outcome === 'finished') shown.state = run.action.next ?? shown.state;
      },
      answered: (refusal: Refusal | null) =>
        events.defer(() => {
          own.answered = true;
          run.refused = refusal !== null;
          if (refusal) run.end(true, false);
          for (const held of this.#waiting.splice(0)) this.#follow(...held);
        }),
    };
  }

  cancel(): Promise<Answer<string>> {
    const { own } = this;
    if (own && !own.binding) own.run.end(true, true);
    const intent = { type: 'step', source: null, target: own?.object.id ?? null, reportAs } as const;
    return own?.ending ?? this.#client.prediction.refuse(intent, own ? 'Occupied' : 'ObjectInvalid');
  }

  hear(news: News): void {
    const { scene, events } = this.#client;
    const object = scene.get(news.object);
    // A snapshot can tell of an object that came and went unseen.
    if (!object) return;
    const use = news.type === 'useStarted' ? news.use : null;
    if (use && !actionOf(object, use)) throw new MalformedError('a use has no action');
    // Found now, because the player may be in the same frame's list of departures.
    const user = findPlayer(this.#client, use?.player)?.view as Player;
    events.defer(() => this.#follow(news, object, user));
  }

  update(): void {
    const { own } = this;
    own?.run.update();
    for (const run of this.#followed.values()) if (run !== own?.run) run.update();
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

  #follow(news: News, object: ShownObject, user: Player): void {
    const { own } = this;
    const run = this.#followed.get(object);
    if ((own?.object === object && !own.answered) || this.#waiting.some(([, target]) => target === object)) {
      this.#waiting.push([news, object, user]);
    } else if (news.type === 'useStarted') {
      this.#begin(news.use, object, user);
    } else if (news.type === 'actionStarted') {
      run?.startAction(false);
    } else {
      this.#followed.delete(object);
      run?.end(news.interrupted, false);
    }
  }

  #begin(use: Use, object: ShownObject, user: Player): void {
    const { own } = this;
    const { me } = this.#client;
    const isMine = use.player === me.number;
    if (isMine && !use.forced) {
      if (own?.run.use.id === use.id) this.#followed.set(object, own.run);
      return;
    }
    const run = this.#create(object, use, user);
    this.#followed.set(object, run);
    if (isMine) {
      me.lastNumber = Math.max(me.lastNumber, use.id);
      // First, so that no listener of the old use's end can start another.
      this.own = { run, object, binding: true, answered: true };
      own?.run.end(true, false);
    }
    run.start();
  }

  #create(object: ShownObject, use: Use, playerView: Player): Run {
    const client = this.#client;
    const { me, events } = client;
    const isMine = use.player === me.number;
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
        if (led) void this.#report(run, object, 'approach');
        else if (isMine) client.prediction.refresh(object);
      },
      ending: (interrupted, led) => {
        const { own } = this;
        if (own?.run !== run) return;
        this.own = null;
        // Only step code can interrupt a use that the player may not.
        if (led) own.ending = this.#report(run, object, interrupted ? (own.binding ? 'abort' : 'cancel') : 'action');
      },
      ended: (interrupted) => events.fire('useFinished', { ...event(), interrupted, refused: run.refused }),
    };
    const run = new Run(host, use);
    return run;
  }

  #report(run: Run, object: ShownObject, ended: RequestOf<'step'>['ended']): Promise<Answer<string>> {
    const { me, prediction } = this.#client;
    const overlay = (shown: ShownObject): void => {
      const { use } = shown;
      if (use?.player !== me.number || use.id !== run.use.id) return;
      shown.use = ended === 'approach' ? { ...use, acting: true } : null;
      if (ended === 'action') shown.state = run.action.next ?? shown.state;
      if (!shown.use) shown.claim = claimAfterUse(shown);
    };
    return prediction.submit(
      { type: 'step', source: null, target: object.id, object, overlay, reportAs },
      { type: 'step', id: run.use.id, ended },
    );
  }
}
