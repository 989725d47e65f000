import type { LeaveReason } from '../../../shared/api/reasons.ts';
import type { Claim } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import type { Errand, ErrandOutcome } from '../host/post.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { ServerMechanic, Step } from '../state/mechanic.ts';
import { Awaiting } from './awaiting.ts';
import { Exchanges } from './exchanges.ts';
import { type Message, type Outgoing, type Reply, readMessage, readReply } from './formats.ts';
import { Loops } from './loops.ts';
import { randomName, type Sit, type Tie } from './parts.ts';
import { Receiving } from './receiving.ts';
import { Sending } from './sending.ts';
import { spareArrivals } from './sparing.ts';
import { renewUid, uidOf } from './uids.ts';

/** Moves players and objects between rooms exactly once, by a commit in two phases. docs/transfers.md has the exchange. */
export class Transfers implements ServerMechanic {
  readonly roomApi: ServerMechanic['roomApi'] = {
    transfer: (things, to, options) => this.#sending.start(things, to, options),
  };
  readonly objectGetters: ServerMechanic['objectGetters'] = { uid: (object) => uidOf(this.#room, object) };
  readonly exchanges: Exchanges;
  readonly #room: Room;
  readonly #awaiting: Awaiting;
  readonly #loops: Loops;
  readonly #tie: Tie;
  readonly #sending: Sending;
  readonly #receiving: Receiving;

  constructor(room: Room, tie: Tie, sit: Sit) {
    this.#tie = tie;
    this.#loops = new Loops(room);
    this.#room = room;
    this.exchanges = new Exchanges(room);
    this.#awaiting = new Awaiting(room);
    this.#sending = new Sending(room, this.exchanges, this.#awaiting, this.#loops, tie, sit);
    this.#receiving = new Receiving(room, this.exchanges, this.#awaiting, this.#loops, tie);
  }

  /** An alarm is kept for this even while the room ticks, since nobody may come back after a crash. */
  get nextDueMs(): number {
    const { exchanges } = this;
    if (exchanges.rows.size === 0) return Infinity;
    return Math.min(this.#room.hasPost ? exchanges.nextDueMs : Infinity, this.#sending.nextDeadlineMs);
  }

  get isWithdrawing(): boolean {
    return this.#sending.isWithdrawing;
  }

  gripOf(player: LivePlayer, hand: number): ReturnType<Sending['gripOf']> {
    return this.#sending.gripOf(player, hand);
  }

  expire(): void {
    if (this.exchanges.rows.size > 0) this.#sending.expire();
  }

  /** Call last before a transaction, and after `expire`. */
  sendDue(): void {
    if (this.#room.hasPost) this.exchanges.sendDue();
  }

  answer(json: string, seal: string): string {
    const message = readMessage(json);
    if (typeof message !== 'string') return JSON.stringify(this.#reply(message, seal));
    // It may be from a later release, in the middle of a deploy.
    this.#room.journal.log('warn', 'transferUnreadable', { at: message });
    return JSON.stringify({ type: 'later' } satisfies Reply);
  }

  /** An outcome counts only if its exchange still stands where the errand left it. */
  finish(errand: Errand, outcome: ErrandOutcome): void {
    const { id, to, type } = errand;
    const row = this.exchanges.rows.get(id);
    if (!row || type === 'abort') return;
    const reply = 'reply' in outcome ? readReply(outcome.reply) : null;
    if ('problem' in outcome || typeof reply === 'string' || (type === 'commit' && 'noSuchRoom' in outcome)) {
      const error = typeof reply === 'string' ? `${reply} cannot be read` : (Object.values(outcome)[0] as string);
      return this.#room.journal.log('warn', 'transferDelayed', { id, to, step: type, error });
    }
    if (row.role !== 'outgoing') {
      if (reply?.type === 'done' || 'noSuchRoom' in outcome) this.exchanges.set(id, undefined);
    } else if (row.passes) {
      if (type === 'commit' && reply?.type === 'done') this.#sending.finish(id, row);
    } else if ('instance' in outcome) {
      if (!row.full?.includes(row.peer) || row.full.includes(outcome.instance ?? '')) return;
      if (outcome.instance === null) this.#sending.fail(id, row, `RoomFull: every instance of ${row.wanted} is full`);
      else this.exchanges.set(id, { ...row, peer: outcome.instance });
    } else if (to === row.peer && !row.full?.includes(to)) {
      if ('noSuchRoom' in outcome) this.#sending.fail(id, row, `NoSuchRoom: ${outcome.noSuchRoom}`);
      else this.#decide(id, row, reply as Reply);
    }
  }

  onLoad(): void {
    for (const player of this.#room.players.values()) this.#awaiting.takeUp(player, 'load');
  }

  onConnect(player: LivePlayer): void {
    const { journey } = player;
    // An account that was sent away, and has dialled by itself, is on that journey no longer.
    if (player.token === null) this.#room.setPlayerField(player, 'journey', null);
    else if (journey?.due) this.#room.setPlayerField(player, 'journey', { ...journey, due: false });
    if (journey?.due) this.#loops.arrived(player);
    this.#awaiting.takeUp(player, 'late');
  }

  /** One who never came is still to be sent here. For any other, the journey is over. */
  onLeave(player: LivePlayer, reason: LeaveReason): void {
    const room = this.#room;
    const { account, journey } = player;
    if (account === null || !journey || reason === 'Transferred' || (journey.due && reason === 'TimedOut')) return;
    player.journey = null;
    for (const peer of journey.via)
      this.exchanges.set(randomName(room), {
        role: 'release',
        peer,
        sinceMs: room.nowMs,
        account,
        journey: journey.id,
      });
  }

  onPoses(player: LivePlayer, step: Step): void {
    if (!step.passive && !step.teleported) this.#loops.stepped(player);
    this.#awaiting.onPoses(player, step);
  }

  beforeReset(): LiveObject[] {
    return spareArrivals(this.#room, this.#tie);
  }

  onSpawn(object: LiveObject): void {
    renewUid(this.#room, object);
  }

  onClaimChange(object: LiveObject, before: Claim | null): void {
    this.#awaiting.onClaimChange(object, before);
  }

  #decide(id: string, row: Outgoing, reply: Reply): void {
    if (reply.type === 'prepared' && reply.passes.length === row.parcel.players.length)
      this.#sending.commit(id, row, reply.passes);
    else if (reply.type !== 'refused') return;
    else if (row.full && !reply.final) this.exchanges.set(id, { ...row, full: [...row.full, row.peer] });
    else this.#sending.fail(id, row, reply.error);
  }

  #reply(message: Message, seal: string): Reply {
    const { id, from } = message;
    const { traces } = this.#room;
    switch (message.type) {
      case 'prepare':
        return this.#receiving.prepare(id, from, message.parcel, seal);
      case 'commit':
        return this.#receiving.commit(id, from, message.parcel, message.passes);
      case 'ask':
        return { type: this.exchanges.rows.get(id)?.role === 'outgoing' ? 'later' : 'done' };
      case 'abort':
        this.#receiving.cancel(id);
        return { type: 'done' };
      case 'release':
        // It may have overtaken the reply to the commit that brought them there.
        if (
          [...this.#room.players.values()].some(
            (each) => each.journey?.id === message.journey && this.#room.leaving.has(each.number),
          )
        )
          return { type: 'later' };
        if (traces.get('account', message.account)?.journey === message.journey)
          traces.set('account', message.account, undefined);
        return { type: 'done' };
    }
  }
}
