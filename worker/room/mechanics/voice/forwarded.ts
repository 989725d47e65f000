import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { Parts } from '../../core.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { type Cut, Cuts } from './cuts.ts';
import { canSpeak, type Hearing } from './hearing.ts';
import type { Link, Links, VoiceTransport } from './links.ts';
import { BadAnswerError, MAX_PULLED, NoSourceError, type Pulled, type Sfu, type Track } from './service.ts';
import type { Slots } from './slots.ts';

export type ForwardingParts = Parts<'players' | 'journal' | 'nowMs' | 'setPlayerField'>;

/** A voice that has only just connected may not have sent its first packet. */
const FIRST_PACKET_MS = 5000;
/** A listener with this many sessions still to be cut is given no more, so that they cannot pile up. */
const MAX_UNCUT = 12;

type Source = Link & { track: Track };

const isPublished = ({ player, peer }: Link): boolean => player === peer;

/**
 * Voices go through an SFU. Pages never name a track: the room pulls for them, and cuts what they may no longer have.
 * The voices that a listener lacks are pulled together, into a new session. A session makes one exchange in its life,
 * so one whose outcome is unknown is simply replaced.
 */
export class Forwarded implements VoiceTransport {
  readonly #room: ForwardingParts;
  readonly #links: Links;
  readonly #sfu: Sfu;
  readonly #slots: Slots;
  readonly #cuts: Cuts;
  readonly #replan: () => void;
  readonly #liveMs = new WeakMap<Link, number>();
  /** Each listener's speakers, as last planned. */
  readonly #wanted = new Map<number, number[]>();
  /** The listeners who have a pull waiting or under way. */
  readonly #pulling = new Set<number>();

  constructor(room: ForwardingParts, links: Links, sfu: Sfu, slots: Slots, replan: () => void) {
    this.#room = room;
    this.#links = links;
    this.#sfu = sfu;
    this.#slots = slots;
    this.#cuts = new Cuts(room, sfu, slots, (player) => this.#pull(player));
    this.#replan = replan;
  }

  apply(hearing: readonly Hearing[]): void {
    const links = this.#links;
    const wanted = this.#wanted;
    wanted.clear();
    for (const { listener, speaker } of hearing)
      wanted.set(listener.number, [...(wanted.get(listener.number) ?? []), speaker.number]);
    // Speakers first, because cutting one makes it needless to cut their listeners.
    for (const player of this.#room.players.values()) this.#keepPublished(player);
    for (const link of links.all())
      if (!isPublished(link) && !wanted.get(link.player)?.includes(link.peer)) this.close(link);
    for (const listener of wanted.keys()) this.#pull(listener);
  }

  signal(link: Link, { kind, text }: Signal): void {
    const { track, live } = link;
    if (kind === 'failed') {
      // A page names the one voice that has gone quiet, if the rest of the connection works.
      const all = this.#links.sharing(link);
      const named = all.filter((each) => each.track?.mid === text);
      for (const each of named.length > 0 ? named : all) this.close(each);
      this.#replan();
    } else if (!isPublished(link)) {
      if (kind === 'description' && track && !live) this.#answer(link, track.session, text);
    } else if (kind === 'description' && !track) {
      this.#publish(link, text);
    } else if (kind === 'connected' && track && !live) {
      this.#links.note(link, { live: true });
      this.#liveMs.set(link, this.#room.nowMs);
      this.#replan();
    }
  }

  close(link: Link): void {
    if (!this.#links.has(link)) return;
    if (isPublished(link)) this.#unpublish(link, 'tidy');
    else this.#unpull(link);
  }

  /** The room does not know its spectators. To cut them all off, it moves one who leaves the stage to a new track. */
  #keepPublished(speaker: LivePlayer): void {
    const links = this.#links;
    const { number, heardEverywhere, stagePass } = speaker;
    const before = links.get(number, number);
    const speaks = canSpeak(speaker);
    if (before && (!speaks || (stagePass !== null && !heardEverywhere))) this.#unpublish(before, 'mute');
    if (!speaks) return;
    const link =
      links.get(number, number) ??
      links.add({ id: links.newId(), player: number, peer: number, send: true, receive: false });
    this.#room.setPlayerField(speaker, 'stagePass', (heardEverywhere && link.live && link.track?.pass) || null);
  }

  #publish(link: Link, offer: string): void {
    const links = this.#links;
    this.#slots.add({
      kind: 'publish',
      start: () => (links.has(link) ? this.#sfu.publish(offer) : null),
      done: ({ track, description }) => {
        // Permission may have ended while the SFU was being asked. Then the page gets no answer, and cannot connect.
        if (!links.has(link)) return;
        links.note(link, { track });
        links.signal(link, 'description', description);
      },
      failed: (error) => this.#fail(link, error),
    });
  }

  #unpublish(source: Link, kind: Cut['kind']): void {
    const { players } = this.#room;
    const { player, track } = source;
    const speaker = players.get(player);
    this.#links.delete(source);
    if (speaker) this.#room.setPlayerField(speaker, 'stagePass', null);
    for (const { number } of players.values()) {
      const pulled = this.#links.get(number, player);
      if (pulled) this.#unpull(pulled);
    }
    if (track) this.#cuts.add({ kind: source.live ? kind : 'tidy', player, track });
  }

  /** Moves a speaker to a new track, which leaves the old one silent. */
  #republish(source: Link): void {
    if (this.#links.has(source)) this.#unpublish(source, 'mute');
    this.#replan();
  }

  /** The voices that a listener should hear, can have, and has no link to. */
  #lacking(listener: number): Source[] {
    const links = this.#links;
    if ((this.#room.players.get(listener)?.voice ?? 'off') === 'off') return [];
    return (this.#wanted.get(listener) ?? [])
      .map((speaker) => links.get(speaker, speaker))
      .filter((source): source is Source => !!source?.live && !!source.track && !links.get(listener, source.player));
  }

  /** The voices are chosen, and the page is told, only once a slot is free. So waiting gathers them, and times nothing out. */
  #pull(listener: number): void {
    const links = this.#links;
    const pulling = this.#pulling;
    if (pulling.has(listener) || this.#lacking(listener).length === 0) return;
    if (this.#cuts.countOf(listener) >= MAX_UNCUT) return;
    let pairs: { source: Source; link: Link }[] = [];
    const next = (): void => {
      pulling.delete(listener);
      this.#pull(listener);
      links.tell();
    };
    pulling.add(listener);
    this.#slots.add({
      kind: 'pull',
      start: () => {
        const sources = this.#lacking(listener).slice(0, MAX_PULLED);
        if (sources.length === 0) pulling.delete(listener);
        if (sources.length === 0) return null;
        const shared = { id: links.newId(), player: listener, send: false, receive: true };
        pairs = sources.map((source) => ({ source, link: links.add({ ...shared, peer: source.player }) }));
        links.tell();
        return this.#sfu.pull(sources.map(({ track }) => track.session));
      },
      done: (pulled) => {
        this.#offer(pairs, pulled);
        next();
      },
      failed: (error) => {
        if (pairs[0]) this.#fail(pairs[0].link, error);
        if (error instanceof NoSourceError) for (const { source } of pairs) this.#noteMissing(source);
        next();
      },
    });
  }

  #offer(pairs: readonly { source: Link; link: Link }[], { session, mids, description }: Pulled): void {
    const links = this.#links;
    // Permission may have ended while the SFU was being asked.
    if (!pairs.every(({ link }) => links.has(link))) return;
    for (const [i, { link }] of pairs.entries()) {
      const mid = mids[i];
      if (mid) links.note(link, { track: { session, mid } });
      else links.delete(link);
    }
    for (const [i, { source }] of pairs.entries()) if (!mids[i]) this.#noteMissing(source);
    // The page learns whose each track is before it gets them.
    links.tell();
    const offered = pairs.find(({ link }) => links.has(link));
    if (offered) links.signal(offered.link, 'description', description);
  }

  /** The SFU drops a track that has been silent, and its speaker cannot tell. */
  #noteMissing(source: Link): void {
    if (this.#room.nowMs - (this.#liveMs.get(source) ?? -Infinity) > FIRST_PACKET_MS) this.#republish(source);
  }

  #answer(link: Link, session: string, answer: string): void {
    const links = this.#links;
    const setLive = (live: boolean): void => {
      for (const each of links.sharing(link)) links.note(each, { live });
    };
    this.#slots.add({
      kind: 'answer',
      keys: [session],
      start: () => {
        if (!links.has(link)) return null;
        setLive(true);
        return this.#sfu.answer(session, answer);
      },
      failed: (error) => {
        if (error instanceof BadAnswerError) setLive(false);
        this.#fail(link, error);
      },
    });
  }

  #unpull(link: Link): void {
    const links = this.#links;
    const { player, peer, track, live } = link;
    if (!live || !track) {
      // A session whose answer is withheld never connects. Its other voices are pulled again.
      for (const each of links.sharing(link)) links.delete(each);
      return this.#replan();
    }
    links.delete(link);
    const source = links.get(peer, peer);
    // A page that has lost the room stops speaking, and is given a new track when it is back.
    const isNeeded = (): boolean => !!source && links.has(source) && !!this.#room.players.get(peer)?.connection;
    if (source && isNeeded())
      this.#cuts.add({ kind: 'cut', player, track, isNeeded, failed: () => this.#republish(source) });
  }

  /** A page that is told of a failure waits, and then asks for a new link. So the room needs no timer. */
  #fail(link: Link, { message }: Error): void {
    this.#room.journal.log('warn', 'sfuFailed', { player: playerId(link.player), error: message });
    if (this.#links.sharing(link).length > 0) this.#links.signal(link, 'failed');
  }
}
