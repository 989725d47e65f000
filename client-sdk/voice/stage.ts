import type { LinkState, Signal } from '../../shared/mechanics/voice/schema.ts';
import { WATCH_PARAMETER } from '../../shared/wire/upstream.ts';
import type { Internals } from '../internals.ts';

interface Pull extends LinkState {
  /** The speaker's, from the room. */
  readonly stagePass: string;
  /** The Worker's, for the answer. */
  answerPass?: string;
}

/** What a stage tells its page, in the words that a room uses to a player. */
interface Listener {
  onLinks(links: readonly LinkState[]): void;
  onSignal(signal: Signal): void;
  onIce(servers: RTCIceServer[], failed: boolean): void;
}

/** A spectator's signalling. It links to those who are heard everywhere, by asking the Worker and not the room. */
export class Stage {
  readonly #internals: Internals;
  readonly #listener: Listener;
  #pulls: Pull[] = [];
  #nextId = 0;
  #wantsIce = false;

  constructor(internals: Internals, listener: Listener) {
    this.#internals = internals;
    this.#listener = listener;
  }

  /** Brings the links in line with who is on stage. */
  update(blocked: ReadonlySet<number>): void {
    const { online, players, world } = this.#internals.client;
    const before = this.#pulls;
    const onStage = online ? players.filter(({ stagePass, number }) => stagePass !== null && !blocked.has(number)) : [];
    this.#pulls = onStage.slice(0, world.voice?.maxVoices).map(({ number: peer, stagePass }) => {
      const known = before.find((pull) => pull.stagePass === stagePass);
      return known ?? { id: this.#nextId++, peer, send: false, receive: true, mid: '', stagePass: stagePass as string };
    });
    const added = this.#pulls.filter((pull) => !before.includes(pull));
    if (added.length > 0 || this.#pulls.length !== before.length) this.#listener.onLinks(this.#pulls);
    for (const pull of added) void this.#ask(pull, { pass: pull.stagePass });
  }

  /** A new link asks for ICE servers just before its voice is asked for, so one request serves for both. */
  askIce(): void {
    this.#wantsIce = true;
  }

  signal({ link, kind, text }: Signal): void {
    const pull = this.#pulls.find(({ id }) => id === link);
    if (pull && kind === 'description') void this.#ask(pull, { pass: pull.answerPass, answer: text });
    if (!pull || kind !== 'failed') return;
    // The next update links to that speaker afresh.
    this.#pulls = this.#pulls.filter((other) => other !== pull);
    this.#listener.onLinks(this.#pulls);
  }

  async #ask(pull: Pull, body: object): Promise<void> {
    const { dialled } = this.#internals;
    if (!dialled || typeof document === 'undefined') return;
    const ice = this.#wantsIce;
    this.#wantsIce = false;
    try {
      const url = new URL(dialled.url, location.href);
      const ticket = typeof dialled.ticket === 'function' ? await dialled.ticket() : dialled.ticket;
      url.protocol = url.protocol.replace('ws', 'http');
      url.pathname += '/voice';
      url.searchParams.set(WATCH_PARAMETER, '');
      if (ticket !== undefined) url.searchParams.set('ticket', ticket);
      // As plain text, so that a page on another origin needs no preflight.
      const response = await fetch(url, { method: 'POST', body: JSON.stringify({ ...body, ice }) });
      const { offer, pass, iceServers, message } = await response.json();
      if (!response.ok) throw new Error(message);
      pull.answerPass = pass;
      if (ice) this.#listener.onIce(iceServers ?? [], !iceServers);
      if (offer) this.#listener.onSignal({ link: pull.id, kind: 'description', text: offer });
    } catch (error) {
      console.warn(`connectVoice: a voice could not be fetched, and will be tried again: ${error}`);
      if (ice) this.#listener.onIce([], true);
      this.#listener.onSignal({ link: pull.id, kind: 'failed', text: '' });
    }
  }
}
