import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Room } from '../../core/api.ts';
import type { RoomEvents } from '../../core/api-events.ts';
import { sayRefusal } from './refusals.ts';
import type { Phrase, Say } from './words.ts';

const SIDES = ['left', 'right'] as const;
/** The room's clock for an idle player or a long use starts a little before this client's. */
const SLACK_MS = 2000;
/** A head or a hand that stays this near one place, in metres, is still. */
const STILL = 0.02;

/** Tells the player of refusals, of grips and uses that end unasked, and of who comes and goes. */
export class Notices {
  readonly #room: Room;
  readonly #say: Say;
  readonly #notify: (text: string) => void;
  readonly #subscriptions: (() => void)[];
  /** As of the last frame. A hand that lets go by itself is empty before the room says so. */
  readonly #held = new Map<string, string | null>();
  readonly #places = { head: newVec3(), left: newVec3(), right: newVec3() };
  #isInHeadset = false;
  #movedMs = 0;
  #useStartedMs = 0;

  constructor(room: Room, say: Say, notify: (text: string) => void) {
    this.#room = room;
    this.#say = say;
    this.#notify = notify;
    this.#subscriptions = [
      room.on('rejected', (refusal) => notify(sayRefusal(room, say, refusal))),
      room.on('released', (event) => this.#released(event)),
      room.on('useStarted', ({ player }) => {
        if (player === room.me.id) this.#useStartedMs = room.nowMs;
      }),
      room.on('useFinished', (event) => this.#useFinished(event)),
      room.on('resumed', () => this.#resumed()),
      room.on('seatLost', () => notify(say('seatLost'))),
      room.on('playerJoined', ({ player }) => player.npc || notify(say('playerJoined', { player }))),
      room.on('playerLeft', ({ player }) => player.npc || notify(say('playerLeft', { player }))),
    ];
  }

  update(isInHeadset: boolean): void {
    this.#isInHeadset = isInHeadset;
    const { me, hands, nowMs, status } = this.#room;
    if (status === 'connected') for (const side of SIDES) this.#held.set(side, hands[side].held);
    for (const part of ['head', ...SIDES] as const) {
      const position = me[part]?.position;
      if (!position || vec3.distance(position, this.#places[part]) < STILL) continue;
      vec3.copy(this.#places[part], position);
      this.#movedMs = nowMs;
    }
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  get #isIdle(): boolean {
    const { nowMs, world } = this.#room;
    return nowMs - this.#movedMs > Math.max(world.limits.idleTimeoutMs - SLACK_MS, world.limits.idleTimeoutMs / 2);
  }

  #released({ object, player, source, reason }: RoomEvents['released']): void {
    if (player !== this.#room.me.id || this.#held.get(source) !== object) return;
    this.#held.delete(source);
    if (reason === 'Passed') this.#lost('gripPassed', object);
    else if (reason === 'TrackingLost' && this.#isInHeadset) this.#lost('gripUntracked', object);
    else if (reason !== 'Released') this.#lost('gripEnded', object);
  }

  /** A grip that ends while the client is away is simply missing from the new snapshot. */
  #resumed(): void {
    this.#notify(this.#say('resumed'));
    for (const id of this.#held.values()) if (id) this.#lost('gripDisconnected', id);
    this.#held.clear();
  }

  #lost(phrase: Phrase, id: string): void {
    const { objects, players, me } = this.#room;
    const object = objects.get(id);
    // What was destroyed, or is still in the other hand, needs no explaining.
    if (!object || object.holders.includes(me.id)) return;
    this.#notify(this.#say(phrase, { object, player: players.get(object.heldBy) }));
  }

  #useFinished({ object: id, player, interrupted, refused }: RoomEvents['useFinished']): void {
    const { me, using, objects, world, status, nowMs } = this.#room;
    const object = objects.get(id);
    // Only an end that this player asked for waits to be confirmed.
    if (player !== me.id || !interrupted || refused || using.phase === 'ending' || !object) return;
    const longestMs = world.definition.kinds[object.kind]?.use?.maxDurationMs || Infinity;
    let phrase: Phrase = this.#isIdle ? 'useIdle' : 'useEnded';
    if (nowMs - this.#useStartedMs > Math.max(longestMs - SLACK_MS, longestMs / 2)) phrase = 'useTimedOut';
    this.#notify(this.#say(status === 'connected' ? phrase : 'useDisconnected', { object }));
  }
}
