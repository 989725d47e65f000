import { type Channel, CLOSE, checkChannel, DIAL, MORE, openChannel, READY } from '../shared/wire/channel.ts';
import { closeText } from '../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../shared/wire/closing.ts';
import type { Transport } from './transport.ts';
// This file loads on demand, as a mechanic does.
import './index.ts';

/** Dials a local host through a channel that the game has set up. */
export function dialChannel(channel: Channel, caller: string): Transport['dial'] {
  checkChannel(channel, caller);
  let dials = 0;
  return (_ticket, events) => {
    // Until the host repeats the greeting, whatever comes was meant for an earlier socket.
    let greeting: string | null = null;
    let more = false;
    const parts: Uint8Array[] = [];
    function greet(): void {
      greeting = DIAL + ++dials;
      end.send(greeting);
    }
    function message(data: Uint8Array | string): void {
      if (data === greeting) {
        greeting = null;
        events.open();
      } else if (greeting !== null) {
        if (data === READY) greet();
      } else if (typeof data !== 'string') {
        parts.push(data);
        const whole = !more;
        more = false;
        if (whole) events.message(joined(parts.splice(0)));
      } else if (data === MORE) {
        more = true;
      } else if (data.startsWith(CLOSE)) {
        events.close(Number(data.slice(1, 5)), data.slice(5));
      } else {
        events.message(data);
      }
    }
    const end = openChannel(channel, {
      message,
      failed: () => events.close(RETRY_CLOSE_CODE, 'the channel could not send'),
      closed: () => events.close(FINAL_CLOSE_CODE, closeText('HostLeft', 'the channel to the host has closed')),
    });
    greet();
    return {
      send: end.send,
      close(): void {
        end.send(CLOSE);
        end.detach();
      },
    };
  };
}

function joined(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0] as Uint8Array;
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
