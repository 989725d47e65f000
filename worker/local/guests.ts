import { type Channel, CLOSE, DIAL, openChannel } from '../../shared/wire/channel.ts';
import type { Admission } from '../room/host.ts';
import type { Host } from './host.ts';

/** Lets whoever is at the other end of a channel dial the room. Returns a function that stops that. */
export function serveGuest(host: Host, channel: Channel, admission: Admission): () => void {
  let socket: string | null = null;
  function hangUp(): void {
    const old = socket;
    socket = null;
    if (old !== null) host.disconnect(old);
  }
  function stop(): void {
    hangUp();
    end.detach();
  }
  const end = openChannel(
    channel,
    (data) => {
      if (typeof data === 'string' && data.startsWith(DIAL)) {
        hangUp();
        end.send(data);
        socket = host.connect(
          { message: end.send, close: (code, reason) => end.send(CLOSE + code + reason) },
          admission,
        );
      } else if (data === CLOSE) {
        hangUp();
      } else if (socket !== null) {
        host.receive(socket, data);
      }
    },
    stop,
  );
  return stop;
}
