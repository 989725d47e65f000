import type { JoinOptions } from './core/api.ts';
import type { Client } from './core/core.ts';
import type { Transport } from './transport.ts';
import type { Voice } from './voice/api.ts';

export interface Conditions {
  /** If set, every message in either direction is handed to this instead of being delivered. */
  delay: ((deliver: () => void, direction: 'up' | 'down') => void) | null;
}

/** What voice and the debug overlay need, and a game does not. */
export interface Internals {
  readonly client: Client;
  readonly conditions: Conditions;
  /** Where the room is, and the ticket for it. A local host and the simulator have no URL. */
  dialled?: { readonly url: string | URL; readonly ticket: JoinOptions['ticket'] };
  /** Set while the page is in the room's voice. */
  voice?: Voice | undefined;
  /** The same in every room that the player is transferred to. It has the addresses at which they are remembered. */
  journey?: Set<string>;
}

// A registered symbol, because a script-tag bundle and a module may each hold a copy of this file.
const KEY = Symbol.for('handhold.internals');

export function keepInternals<Room extends object>(room: Room, internals: Internals): Room {
  return Object.defineProperty(room, KEY, { value: internals });
}

export function internalsOf(room: object): Internals {
  const internals = (room as { [KEY]?: Internals } | undefined)?.[KEY];
  if (!internals) throw new TypeError('expected a room from joinRoom or hostRoom');
  return internals;
}

export function underConditions(transport: Transport, conditions: Conditions): Transport {
  const pass = (direction: 'up' | 'down', deliver: () => void): void =>
    conditions.delay ? conditions.delay(deliver, direction) : deliver();
  return {
    ...transport,
    dial(ticket, events): ReturnType<Transport['dial']> {
      const socket = transport.dial(ticket, {
        open: events.open,
        message: (data) => pass('down', () => events.message(data)),
        close: (code, text) => pass('down', () => events.close(code, text)),
      });
      return { send: (data) => pass('up', () => socket.send(data)), close: () => pass('up', () => socket.close()) };
    },
  };
}
