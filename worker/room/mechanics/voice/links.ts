import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import { count, flag, optional, record, text } from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import type { Transient } from '../../state/mechanic.ts';
import type { Hearing } from './hearing.ts';
import type { Track } from './service.ts';

export type LinkParts = Parts<'players' | 'changes' | 'random' | 'services'>;

const linkField = record({
  id: count,
  player: count,
  peer: count,
  send: flag,
  receive: flag,
  /** The SFU's session and track, once it has made them. */
  track: optional(record({ session: text, mid: text, pass: optional(text) })),
  /** A published voice has reached the SFU, and can be pulled. For a pulled one, the SFU has the listener's answer. */
  live: optional(flag),
});

/** What one player has of another's voice. The links on one peer connection share an id, at both ends of a direct one. */
export type Link = Pick<ReturnType<typeof linkField>, 'id' | 'player' | 'peer' | 'send' | 'receive'> & {
  track?: Track;
  live?: boolean;
};

/** How voices get from speakers to listeners. */
export interface VoiceTransport {
  /** Opens and closes links, so that these are heard and no others. */
  apply(hearing: readonly Hearing[]): void;
  /** Takes what a page says about one of its links. */
  signal(link: Link, signal: Signal): void;
  close(link: Link): void;
}

/** Every player's links, and the telling of pages about them. */
export class Links {
  readonly #room: LinkParts;
  /** By player, then by peer. */
  readonly #links = new Map<number, Map<number, Link>>();
  readonly #untold = new Set<number>();

  /** Links are read back after a restart too, so that the SFU's tracks can be cut. */
  readonly transient: Transient = {
    check: linkField,
    save: () => this.all(),
    restore: (links) => {
      for (const link of links as Link[]) this.add({ ...link });
      this.#untold.clear();
    },
  };

  constructor(room: LinkParts) {
    this.#room = room;
  }

  get(player: number, peer: number): Link | undefined {
    return this.#links.get(player)?.get(peer);
  }

  has(link: Link): boolean {
    return this.get(link.player, link.peer) === link;
  }

  of(player: number): Link[] {
    return [...(this.#links.get(player)?.values() ?? [])];
  }

  /** A player's links on the same connection as this one. */
  sharing({ player, id }: Link): Link[] {
    return this.of(player).filter((link) => link.id === id);
  }

  all(): Link[] {
    return [...this.#links.values()].flatMap((links) => [...links.values()]);
  }

  /** Random, because a counter would have to outlast a sleep. */
  newId(): number {
    return Math.floor(this.#room.random() * 2 ** 30);
  }

  add(link: Link): Link {
    this.#links.set(link.player, (this.#links.get(link.player) ?? new Map<number, Link>()).set(link.peer, link));
    this.#untold.add(link.player);
    return link;
  }

  delete({ player, peer }: Link): void {
    const links = this.#links.get(player);
    if (links?.delete(peer)) this.#untold.add(player);
    if (links?.size === 0) this.#links.delete(player);
  }

  setDirections(link: Link, send: boolean, receive: boolean): void {
    if (link.send !== send || link.receive !== receive) this.#untold.add(link.player);
    Object.assign(link, { send, receive });
  }

  /** Sets what the SFU has made of a link, and has it saved before the room sleeps. */
  note(link: Link, patch: Pick<Link, 'track' | 'live'>): void {
    Object.assign(link, patch);
    if (patch.track && link.receive) this.#untold.add(link.player);
    this.#room.changes.revision++;
  }

  /** A page that joins voice learns at once which routes the room has, so that it can say if one is missing. */
  greet(player: number): void {
    this.#untold.add(player);
    this.tell();
  }

  /** Sends each page whose links have changed the whole list. */
  tell(): void {
    const { players, changes, services } = this.#room;
    const routes = { sfu: !!services.sfu, turn: !!services.turn };
    for (const number of this.#untold) {
      const player = players.get(number);
      const links = this.of(number).map((link) => ({ ...link, mid: (link.receive && link.track?.mid) || '' }));
      if (player) changes.sendTo(player, { type: 'links', ...routes, links });
      else changes.revision++;
    }
    this.#untold.clear();
  }

  /** A signal changes nothing in the room, so it does not count as a change. */
  signal({ id, player }: Link, kind: Signal['kind'], text = ''): void {
    this.#room.players.get(player)?.connection?.viewer.own.push({ type: 'signal', link: id, kind, text });
  }
}
