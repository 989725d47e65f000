import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { Parts } from '../../core.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { canSpeak, type Hearing } from './hearing.ts';
import type { Link, Links, VoiceTransport } from './links.ts';
import { NoSourceError, type Sfu, type Track } from './service.ts';

export type ForwardingParts = Parts<'players' | 'journal' | 'nowMs' | 'setPlayerField' | 'whenSettled'>;

/** A voice that has only just connected may not have sent its first packet. */
const FIRST_PACKET_MS = 5000;

const isPublished = ({ player, peer }: Link): boolean => player === peer;

/**
 * Voices go through an SFU. Pages never name a track: the room pulls for them, and cuts what they may no longer have.
 * Each track has a session of its own, which makes one exchange in its life. So changes to a session never overlap,
 * and one whose outcome is unknown is simply replaced.
 */
export class Forwarded implements VoiceTransport {
  readonly #room: ForwardingParts;
  readonly #links: Links;
  readonly #sfu: Sfu;
  readonly #replan: () => void;
  readonly #liveMs = new WeakMap<Link, number>();

  constructor(room: ForwardingParts, links: Links, sfu: Sfu, replan: () => void) {
    this.#room = room;
    this.#links = links;
    this.#sfu = sfu;
    this.#replan = replan;
  }

  apply(hearing: readonly Hearing[]): void {
    const links = this.#links;
    const wanted = new Set<Link>();
    for (const player of this.#room.players.values()) if (canSpeak(player)) wanted.add(this.#publish(player));
    for (const { listener, speaker } of hearing) {
      const source = links.get(speaker.number, speaker.number);
      if (source?.live && source.track)
        wanted.add(links.get(listener.number, speaker.number) ?? this.#pull(listener.number, source, source.track));
    }
    for (const link of links.all()) if (!wanted.has(link)) this.close(link);
  }

  signal(link: Link, { kind, text }: Signal): void {
    const { track } = link;
    if (kind === 'failed') {
      this.#replace(link);
    } else if (!isPublished(link)) {
      if (kind === 'description' && track) this.#await(link, this.#sfu.answer(track, text), () => {});
    } else if (kind === 'description' && !track) {
      this.#await(link, this.#sfu.publish(text), (made) => this.#describe(link, made));
    } else if (kind === 'connected' && track && !link.live) {
      this.#links.note(link, { live: true });
      this.#liveMs.set(link, this.#room.nowMs);
      this.#replan();
    }
  }

  close(link: Link): void {
    const links = this.#links;
    if (!links.has(link)) return;
    links.delete(link);
    if (link.track) this.#cut(link, link.track);
    if (!isPublished(link)) return;
    const speaker = this.#room.players.get(link.player);
    if (speaker) this.#room.setPlayerField(speaker, 'stagePass', null);
    for (const { number } of this.#room.players.values()) {
      const pulled = links.get(number, link.player);
      if (pulled) this.close(pulled);
    }
  }

  /** The room does not know its spectators. To cut them all off, it moves one who leaves the stage to a new track. */
  #publish(speaker: LivePlayer): Link {
    const { number, heardEverywhere, stagePass } = speaker;
    const before = this.#links.get(number, number);
    if (before && stagePass !== null && !heardEverywhere) this.close(before);
    const link = this.#links.get(number, number) ?? this.#open(number);
    this.#room.setPlayerField(speaker, 'stagePass', (heardEverywhere && link.live && link.track?.pass) || null);
    return link;
  }

  #open(player: number, peer = player): Link {
    return this.#links.add({ id: this.#links.newId(), player, peer, send: peer === player, receive: peer !== player });
  }

  #replace(link: Link): void {
    this.close(link);
    this.#replan();
  }

  #pull(listener: number, source: Link, track: Track): Link {
    const link = this.#open(listener, source.player);
    const failed = (error: unknown): void => {
      const isOld = this.#room.nowMs - (this.#liveMs.get(source) ?? -Infinity) > FIRST_PACKET_MS;
      // The SFU drops a track that has been silent, and its speaker cannot tell.
      if (error instanceof NoSourceError && isOld) this.#replace(source);
    };
    this.#await(link, this.#sfu.pull(track), (made) => this.#describe(link, made), failed);
    return link;
  }

  #describe(link: Link, { track, description }: { track: Track; description: string }): void {
    // Permission may have ended while the SFU was being asked.
    if (!this.#links.has(link)) return this.#cut(link, track);
    this.#links.note(link, { track });
    this.#links.signal(link, 'description', description);
  }

  #cut(link: Link, track: Track): void {
    const source = this.#links.get(link.peer, link.peer);
    // If a listener cannot be cut off, the speaker moves to a new track, which leaves the old one silent.
    const failed = (): void => (source && !isPublished(link) ? this.#replace(source) : undefined);
    this.#await(link, this.#sfu.cut(track), () => {}, failed);
  }

  /** A page that is told of a failure waits, and then asks for a new link. So the room needs no timer. */
  #await<Value>(
    link: Link,
    call: Promise<Value>,
    done: (value: Value) => void,
    failed?: (error: unknown) => void,
  ): void {
    const room = this.#room;
    room.whenSettled(call, done, (error) => {
      room.journal.log('warn', 'sfuFailed', { player: playerId(link.player), error: (error as Error).message });
      if (this.#links.has(link)) this.#links.signal(link, 'failed');
      failed?.(error);
    });
  }
}
