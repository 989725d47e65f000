import { type Channel, CLOSE, DIAL, openChannel } from '../shared/wire/channel.ts';
import { closeText, FINAL_CLOSE_CODE } from '../shared/wire/closing.ts';
import type { Transport } from './transport.ts';

/** Dials a local host through a channel that the game has set up. */
export function dialChannel(channel: Channel): Transport['dial'] {
  let dials = 0;
  return (_ticket, events) => {
    const greeting = DIAL + ++dials;
    // Until the host repeats the greeting, whatever comes was meant for an earlier socket.
    let open = false;
    const end = openChannel(
      channel,
      (data) => {
        if (data === greeting) {
          open = true;
          events.open();
        } else if (open && typeof data === 'string' && data.startsWith(CLOSE)) {
          events.close(Number(data.slice(1, 5)), data.slice(5));
        } else if (open) {
          events.message(data);
        }
      },
      () => events.close(FINAL_CLOSE_CODE, closeText('HostLeft', 'the channel to the host has closed')),
    );
    end.send(greeting);
    return {
      send: end.send,
      close(): void {
        end.send(CLOSE);
        end.detach();
      },
    };
  };
}
