import { type Channel, CLOSE, DIAL, MORE, openChannel, READY } from '../../shared/wire/channel.ts';
import { RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import type { Admission } from '../room/host/contract.ts';
import type { Host } from './host.ts';

/** A data channel limits a message's size, and a snapshot can be far larger. This much suits every browser. */
const PART_BYTES = 16_384;

/** Lets whoever is at the other end of a channel dial the room. Returns a function that stops that. */
export function serveGuest(host: Host, channel: Channel, admission: Admission, stopped: () => void): () => void {
  let socket: string | null = null;
  function hangUp(): void {
    const old = socket;
    socket = null;
    if (old !== null) host.disconnect(old);
  }
  function stop(): void {
    hangUp();
    end.detach();
    stopped();
  }
  function sendInParts(data: Uint8Array | string): void {
    if (data.length <= PART_BYTES) return end.send(data);
    for (let start = 0; start < data.length; start += PART_BYTES) {
      if (start + PART_BYTES < data.length) end.send(MORE);
      end.send(data.slice(start, start + PART_BYTES));
    }
  }
  const close = (code: number, reason: string): void => end.send(CLOSE + code + reason);
  const end = openChannel(channel, {
    message(data): void {
      if (typeof data === 'string' && data.startsWith(DIAL)) {
        hangUp();
        end.send(data);
        socket = host.connect({ message: sendInParts, close }, admission);
      } else if (data === CLOSE) {
        hangUp();
      } else if (socket !== null) {
        host.receive(socket, data);
      }
    },
    failed(): void {
      // If the goodbye fails too, the guest notices the silence.
      if (socket === null) return;
      hangUp();
      close(RETRY_CLOSE_CODE, "the host's channel could not send");
    },
    closed: stop,
  });
  end.send(READY);
  return stop;
}
