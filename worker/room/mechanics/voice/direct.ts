import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import type { Hearing } from './hearing.ts';
import type { Link, Links, VoiceTransport } from './links.ts';

/**
 * Players connect to one another. Each end is told whether to send and whether to play, so one honest page is enough
 * to keep a voice from someone who may not hear it.
 */
export class Direct implements VoiceTransport {
  readonly #links: Links;

  constructor(links: Links) {
    this.#links = links;
  }

  apply(hearing: readonly Hearing[]): void {
    const links = this.#links;
    const receiving = new Set<Link | undefined>();
    for (const { listener, speaker } of hearing)
      receiving.add(links.get(listener.number, speaker.number) ?? this.#open(listener.number, speaker.number));
    for (const link of links.all()) {
      const send = receiving.has(this.#farEnd(link));
      if (send || receiving.has(link)) links.setDirections(link, send, receiving.has(link));
      else links.delete(link);
    }
  }

  signal(link: Link, { kind, text }: Signal): void {
    const links = this.#links;
    const far = this.#farEnd(link);
    if (!far || kind === 'connected') return;
    if (kind !== 'failed') return links.signal(far, kind, text);
    const id = links.newId();
    for (const end of [link, far]) links.add({ ...end, id });
  }

  close(link: Link): void {
    for (const end of [link, this.#farEnd(link)]) if (end) this.#links.delete(end);
  }

  #farEnd({ player, peer }: Link): Link | undefined {
    return this.#links.get(peer, player);
  }

  #open(player: number, peer: number): Link {
    const links = this.#links;
    const unused = { id: links.newId(), send: false, receive: false };
    links.add({ ...unused, player: peer, peer: player });
    return links.add({ ...unused, player, peer });
  }
}
