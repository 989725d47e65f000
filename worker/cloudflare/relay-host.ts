import type { World } from '../../shared/api/definition.ts';
import { RelayDriver, type RelayIo, type RoomSocket, type RoomSocketEvents } from '../relay/relay-driver.ts';
import type { LogEntry } from '../room/host/contract.ts';
import { errorText } from '../room/host/driver.ts';
import { type RelayHello, relayKey } from '../room/host/relay-protocol.ts';
import { admissionRequest, type Placement, type RoomBindings, roomStub } from './bindings.ts';
import { placementFrom } from './location.ts';
import { log } from './log.ts';
import { parseRelayName } from './relays.ts';
import { Sockets } from './sockets.ts';
import { RUNTIME_CLOCK } from './wakers.ts';

/** Gives a relay a Durable Object's sockets and clock, and a way to its room. */
export class RelayHost extends RelayDriver<RelayIo & { sockets: Sockets }> {
  roomHint: Placement['locationHint'];

  constructor(ctx: DurableObjectState, env: RoomBindings, world: World) {
    const { room, id } = parseRelayName(ctx.id.name ?? '');
    const logHere = (entry: LogEntry): void => log(room, { relay: relayKey(id), ...entry });
    const dial = (relay: RelayHello, events: RoomSocketEvents): RoomSocket => {
      const placement = { ...placementFrom(ctx.id, room), locationHint: this.roomHint };
      const request = admissionRequest({ account: null, name: null, data: {}, relay });
      return openSocket(ctx, async () => roomStub(env, room, placement).fetch(request), events, logHere);
    };
    super({ id, world: () => world, clock: RUNTIME_CLOCK, sockets: new Sockets(ctx), log: logHere, dial });
  }
}

function openSocket(
  ctx: DurableObjectState,
  upgrade: () => Promise<Response>,
  events: RoomSocketEvents,
  log: (entry: LogEntry) => void,
): RoomSocket {
  let socket: WebSocket | undefined;
  let wanted = true;
  const opening = upgrade().then((response) => {
    socket = response.webSocket as WebSocket;
    socket.binaryType = 'arraybuffer';
    socket.accept();
    if (!wanted) return socket.close(1000);
    socket.addEventListener('message', ({ data }) => events.message(new Uint8Array(data)));
    socket.addEventListener('close', ({ code, reason }) => events.close(code, reason));
    socket.addEventListener('error', () => events.close(1006, ''));
  });
  ctx.waitUntil(
    opening.catch((error: unknown) => {
      log({ level: 'warn', event: 'roomUnreachable', error: errorText(error) });
      events.close(1006, '');
    }),
  );
  return {
    send: (text) => socket?.readyState === WebSocket.OPEN && socket.send(text),
    close(): void {
      wanted = false;
      try {
        socket?.close(1000);
      } catch {
        // The room closed it first.
      }
    },
  };
}
