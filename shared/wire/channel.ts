/** An ordered, reliable pipe between a local host and one guest, such as a `MessagePort` or an `RTCDataChannel`. */
export type Channel = {
  addEventListener(type: string, listener: (event: unknown) => void): void;
  removeEventListener(type: string, listener: (event: unknown) => void): void;
} & (
  | { postMessage(data: Uint8Array<ArrayBuffer> | string): void; start?(): void }
  | { send(data: never): void; binaryType?: string; readonly readyState?: string | number }
);

// A channel has no dialling and no close codes, so text carries them.

/** From the guest, with a number. The host repeats it once it has opened a socket. */
export const DIAL = 'D';
/** From the host when it starts to listen, since some channels drop what arrives before that. */
export const READY = 'R';
/** From the host: the next bytes are not a whole frame. */
export const MORE = 'M';
/** From either. The host adds a code and a reason. */
export const CLOSE = 'C';

/** Called later, never from inside `openChannel` or `send`. */
export interface ChannelEvents {
  message(data: Uint8Array | string): void;
  /** A message was lost, as when a send queue is full. Those sent between the loss and this call were held back. */
  failed(): void;
  closed(): void;
}

export interface ChannelEnd {
  send(data: Uint8Array | string): void;
  /** Stops listening. The channel is the game's, and stays open. */
  detach(): void;
}

export function checkChannel(channel: Channel, path: string): void {
  const { addEventListener, postMessage, send, ordered, maxRetransmits, maxPacketLifeTime } = Object(channel);
  if (!addEventListener || !(postMessage ?? send))
    throw new TypeError(`${path}: expected a channel, such as a MessagePort or an RTCDataChannel`);
  if (ordered === false || (maxRetransmits ?? maxPacketLifeTime ?? null) !== null)
    throw new TypeError(`${path}: the channel must be ordered and reliable, as a data channel is by default`);
}

export function openChannel(channel: Channel, events: ChannelEvents): ChannelEnd {
  const waiting: (Uint8Array | string)[] = [];
  let attached = true;
  let failing = false;
  const later = (run: () => void): void => void Promise.resolve().then(() => attached && run());
  // A WebSocket's states are numbers.
  const isIn = (...states: unknown[]): boolean => 'readyState' in channel && states.includes(channel.readyState);
  const isOver = (): boolean => isIn('closing', 'closed', 2, 3);

  function send(data: Uint8Array | string): void {
    if (failing || isOver()) return;
    try {
      if ('postMessage' in channel) channel.postMessage(data as string);
      else if (isIn('connecting', 0)) waiting.push(data);
      else channel.send(data as never);
    } catch {
      // Frames are coded against each other, so nothing may follow one that was lost.
      failing = true;
      later(() => {
        failing = false;
        events.failed();
      });
    }
  }
  const listeners = Object.entries({
    message(event: unknown): void {
      const { data } = event as { data: unknown };
      if (typeof data === 'string') events.message(data);
      else if (ArrayBuffer.isView(data)) events.message(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      else if (data instanceof ArrayBuffer) events.message(new Uint8Array(data));
    },
    open: () => waiting.splice(0).forEach(send),
    close: () => events.closed(),
  });
  for (const [type, listener] of listeners) channel.addEventListener(type, listener);
  if ('postMessage' in channel) channel.start?.();
  else channel.binaryType = 'arraybuffer';
  if (isOver()) later(() => events.closed());
  return {
    send,
    detach(): void {
      attached = false;
      for (const [type, listener] of listeners) channel.removeEventListener(type, listener);
    },
  };
}
