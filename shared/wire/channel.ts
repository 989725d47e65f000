/** An ordered, reliable pipe between a local host and one guest, such as a `MessagePort` or an `RTCDataChannel`. */
export type Channel = {
  addEventListener(type: string, listener: (event: never) => void): void;
  removeEventListener(type: string, listener: (event: never) => void): void;
} & (
  | { postMessage(data: Uint8Array<ArrayBuffer> | string): void; start?(): void }
  | { send(data: never): void; binaryType?: string; readonly readyState?: string | number }
);

/**
 * A channel has no dialling and no close codes, so text carries them: the guest sends DIAL and a number,
 * which the host repeats once it has opened a socket; either sends CLOSE, the host with a code and reason.
 */
export const DIAL = 'D';
export const CLOSE = 'C';

export interface ChannelEnd {
  send(data: Uint8Array | string): void;
  /** Stops listening. The channel is the game's, and stays open. */
  detach(): void;
}

export function openChannel(
  channel: Channel,
  message: (data: Uint8Array | string) => void,
  closed: () => void,
): ChannelEnd {
  const waiting: (Uint8Array | string)[] = [];
  function send(data: Uint8Array | string): void {
    const state = 'send' in channel ? channel.readyState : undefined;
    if ('postMessage' in channel) channel.postMessage(data as string);
    else if (state === 'connecting' || state === 0) waiting.push(data);
    else if (state === undefined || state === 'open' || state === 1) channel.send(data as never);
  }
  const listeners = Object.entries({
    message({ data }: { data: unknown }): void {
      if (typeof data === 'string') message(data);
      else if (ArrayBuffer.isView(data)) message(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      else if (data instanceof ArrayBuffer) message(new Uint8Array(data));
    },
    open: () => waiting.splice(0).forEach(send),
    close: closed,
  });
  for (const [type, listener] of listeners) channel.addEventListener(type, listener);
  if ('postMessage' in channel) channel.start?.();
  else channel.binaryType = 'arraybuffer';
  return {
    send,
    detach(): void {
      for (const [type, listener] of listeners) channel.removeEventListener(type, listener);
    },
  };
}
