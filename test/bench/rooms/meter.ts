// Both sides' clients dial with the global WebSocket, so one meter counts for both. Import this before either.

/** Payload totals of every socket to a room, keep-alives included. */
export const traffic = { bytesUp: 0, bytesDown: 0, messagesUp: 0, largestDown: 0, compressed: false };

const sizeOf = (data) => (typeof data === 'string' ? Buffer.byteLength(data) : data.byteLength);

globalThis.WebSocket = class extends WebSocket {
  readonly #metered: boolean;

  constructor(url, options) {
    super(url, options);
    this.#metered = !this.url.includes('/core:');
    if (!this.#metered) return;
    this.addEventListener('open', () => {
      traffic.compressed ||= this.extensions !== '';
    });
    this.addEventListener('message', ({ data }) => {
      traffic.bytesDown += sizeOf(data);
      traffic.largestDown = Math.max(traffic.largestDown, sizeOf(data));
    });
  }

  override send(data) {
    if (this.#metered) {
      traffic.bytesUp += sizeOf(data);
      traffic.messagesUp++;
    }
    super.send(data);
  }
};

/** The size of the largest message that arrives during a join, which is the room's state. */
export async function snapshotBytes(join: () => Promise<{ leave(): unknown }>): Promise<number> {
  traffic.largestDown = 0;
  const player = await join();
  const bytes = traffic.largestDown;
  await player.leave();
  return bytes;
}
