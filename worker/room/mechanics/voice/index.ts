import type { Notices } from '../../../../shared/mechanic.ts';
import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import { MalformedError } from '../../../../shared/wire/bits.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Json } from '../../../../shared/world/json.ts';
import type { Parts } from '../../core.ts';
import type { Connection } from '../../state/connection.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { Direct } from './direct.ts';
import { Forwarded, type ForwardingParts } from './forwarded.ts';
import { chooseVoices } from './hearing.ts';
import { type LinkParts, Links, type VoiceTransport } from './links.ts';
import { SignalLimits } from './signal-limits.ts';
import { Slots } from './slots.ts';

type VoiceParts = LinkParts &
  ForwardingParts &
  Parts<'world' | 'services' | 'rules' | 'stayAwake' | 'whenSettled' | 'undo'>;

type Close = (connection: Connection, message: string) => void;

const PLAN_MS = 250;

/** Decides who hears whom, and carries the signalling. No audio comes through here, and no timer is needed. */
export class Voice implements ServerMechanic {
  readonly transients: ServerMechanic['transients'];
  readonly #room: VoiceParts;
  readonly #closeFlooder: Close;
  readonly #links: Links;
  readonly #transport: VoiceTransport;
  readonly #slots: Slots;
  readonly #limits = new SignalLimits();
  #plannedMs = -Infinity;
  /** Something that the room does not count as a change may have altered who hears whom. */
  #stale = false;

  readonly notices: ServerMechanic['notices'] = {
    voice: (player, notice) => this.#setState(player, notice),
    signal: (player, signal) => this.#signal(player, signal),
    askIce: (player) => this.#sendIce(player),
  };

  readonly playerApi: ServerMechanic['playerApi'] = {
    setMuted: (player, muted) => this.#setFlag(player, 'muted', muted),
    setHeardEverywhere: (player, everywhere) => this.#setFlag(player, 'heardEverywhere', everywhere),
  };

  constructor(room: VoiceParts, closeFlooder: Close) {
    const { sfu } = room.services;
    const links = new Links(room);
    this.#room = room;
    this.#closeFlooder = closeFlooder;
    this.#links = links;
    this.#slots = new Slots(room);
    this.#transport = sfu ? new Forwarded(room, links, sfu, this.#slots, () => this.#planSoon()) : new Direct(links);
    this.transients = { voice: links.transient };
  }

  /** A page closes its links when it loses the room, since it would not hear of a mute. */
  onDrop(player: LivePlayer): void {
    if (player.voice === 'off' && this.#links.of(player.number).length === 0) return;
    this.#room.setPlayerField(player, 'voice', 'off');
    for (const link of this.#links.of(player.number)) this.#transport.close(link);
    this.#links.tell();
  }

  onConnect(player: LivePlayer): void {
    this.onDrop(player);
  }

  onLeave(player: LivePlayer): void {
    this.#room.undo.onSuccess(() => this.onDrop(player));
  }

  tick(): void {
    if (this.#room.nowMs - this.#plannedMs >= PLAN_MS) this.#plan();
  }

  beforeSleep(changed: boolean): void {
    const room = this.#room;
    if (!room.world.voice) return;
    // `canHear` may read anything that a waiting rule is about to change.
    const { revision } = room.changes;
    room.rules.flush();
    if (changed || this.#stale || revision !== room.changes.revision) this.#plan();
  }

  #plan(): void {
    const room = this.#room;
    const links = this.#links;
    const settings = room.world.voice;
    if (!settings) return;
    this.#plannedMs = room.nowMs;
    this.#stale = false;
    const players = [...room.players.values()].filter(({ voice }) => voice !== 'off');
    const hearing = chooseVoices(players, settings, !room.services.sfu, {
      hearsNow: (listener, speaker) => !!links.get(listener.number, speaker.number)?.receive,
      mayHear: (listener, speaker) =>
        // Those in one physical room hear each other through the air, and a second, later copy would be an echo.
        !listener.neighbours.includes(speaker.number) &&
        !listener.blocked.includes(speaker.number) &&
        !speaker.blocked.includes(listener.number) &&
        room.rules.ask('canHear', { listener: listener.view, speaker: speaker.view }),
    });
    this.#transport.apply(hearing.filter(({ listener, speaker }) => !listener.gone && !speaker.gone));
    links.tell();
  }

  /** What pages ask for in quick succession waits for a tick, so that they cannot decide how often the room plans. */
  #planSoon(): void {
    const room = this.#room;
    this.#stale = true;
    if (room.nowMs - this.#plannedMs < PLAN_MS) room.stayAwake(PLAN_MS);
  }

  #setFlag(player: LivePlayer, key: 'muted' | 'heardEverywhere', value: boolean): void {
    if (player[key] !== field.flag(value, key)) this.#plannedMs = -Infinity;
    this.#room.setPlayerField(player, key, value);
  }

  #setState(player: LivePlayer, { state, blocked }: Notices['voice']): void {
    const room = this.#room;
    if (!room.world.voice) throw new MalformedError('this world has no voice');
    const onlyMutes = [state, player.voice].every((each) => each === 'on' || each === 'muted');
    const isFree = onlyMutes && blocked.join() === player.blocked.join();
    if (!isFree && !this.#limits.takeChange(player, room.nowMs) && player.connection)
      return this.#closeFlooder(player.connection, 'voice was turned on, off or blocked too often');
    if (state === 'off') this.onDrop(player);
    else if (player.voice === 'off') this.#links.greet(player.number);
    room.setPlayerField(player, 'voice', state);
    room.setPlayerField(player, 'blocked', blocked);
    this.#planSoon();
  }

  #signal(player: LivePlayer, signal: Signal): void {
    const room = this.#room;
    // A signal may cross the news that its link has closed.
    const link = this.#links.of(player.number).find(({ id }) => id === signal.link);
    if (!link) return;
    const reason = this.#limits.checkSignal(player, link, signal, room.nowMs);
    if (reason) return room.journal.log('warn', 'signalRefused', { reason, player: player.view.id });
    this.#transport.signal(link, signal);
    this.#links.tell();
  }

  /** Only a player who has a link is given TURN credentials. */
  #sendIce(player: LivePlayer): void {
    const room = this.#room;
    const { turn } = room.services;
    const send = (iceServers: Json[], failed = false): void =>
      room.changes.sendTo(player, { type: 'ice', config: { iceServers, failed } });
    if (!turn) return send([]);
    if (this.#links.of(player.number).length === 0 || !this.#limits.takeCredentials(player, room.nowMs))
      return send([], true);
    this.#slots.add({
      kind: 'turn',
      start: turn,
      done: send,
      failed: ({ message }) => {
        room.journal.log('warn', 'turnFailed', { error: message });
        send([], true);
      },
    });
  }
}
