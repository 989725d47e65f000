import type { World } from '../../shared/api/definition.ts';
import { Driver, type HostIo, type Waking } from '../room/host/driver.ts';
import type { RelayHello, RelayId } from '../room/host/relay-protocol.ts';
import { RelayCore } from './relay.ts';

/** A socket to the room, from the moment that it is dialled. */
export interface RoomSocket {
  send(text: string): void;
  close(): void;
}

/** Neither may be called from inside the dial. A dial that fails counts as a close. */
export interface RoomSocketEvents {
  message(bytes: Uint8Array): void;
  close(code: number, reason: string): void;
}

/** What a host supplies to a relay. */
export interface RelayIo extends HostIo {
  readonly id: RelayId;
  world(): World;
  dial(hello: RelayHello, events: RoomSocketEvents): RoomSocket;
}

/** Drives a relay, on any host. */
export class RelayDriver<Io extends RelayIo = RelayIo> extends Driver<RelayCore, Io> {
  /** The latest dial. What any earlier one reports is ignored. */
  #link: RoomSocket | null = null;

  constructor(io: Io) {
    super('relay', io, () => {});
  }

  /** Null if there is space. Otherwise the number of the relay to try next. */
  redirect(): number | null {
    const outcome = this.run((core, nowMs) => core.redirect(nowMs));
    return 'value' in outcome ? outcome.value : null;
  }

  override evict(): void {
    super.evict();
    this.#hangUp();
  }

  protected build(waking: Waking): RelayCore {
    return new RelayCore({ ...waking, world: this.io.world(), id: this.io.id });
  }

  protected carryOut(core: RelayCore): void {
    const output = core.drain(this.io.clock.now());
    this.deliver(output);
    for (const action of output.link) {
      if (action.type === 'dial') this.#dial(action.hello);
      else if (action.type === 'send') this.#link?.send(action.text);
      else this.#hangUp();
    }
    this.timer.set(output.nextTimerMs);
  }

  #dial(hello: RelayHello): void {
    const whileLinked = (step: (core: RelayCore, nowMs: number) => void): void => {
      // The timer may run first, and hang up.
      if (this.#link === link) this.run((core, nowMs) => this.#link === link && step(core, nowMs));
    };
    const link = this.io.dial(hello, {
      message: (bytes) => whileLinked((core, nowMs) => core.receiveFromRoom(bytes, nowMs)),
      close: (code, reason) => whileLinked((core, nowMs) => core.roomClosed(code, reason, nowMs)),
    });
    this.#link = link;
  }

  #hangUp(): void {
    const link = this.#link;
    this.#link = null;
    link?.close();
  }
}
