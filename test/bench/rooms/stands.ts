// A crowd of spectators, on a thread of its own. They count and acknowledge messages and decode nothing: a thousand
// real clients would take more of the machine than the server does.
import { once } from 'node:events';
import { request } from 'node:http';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { PING } from '../../../shared/wire/closing.ts';
import {
  ACK_BYTES,
  greeting,
  HELLO_MARK,
  hello,
  PROTOCOL_VERSION,
  upstream,
  WATCH_PARAMETER,
} from '../../../shared/wire/upstream.ts';
import { KEEP_ALIVE_MS } from '../../../shared/world/limits.ts';

const [TEXT, BINARY] = [0x81, 0x82];
const DIALS_AT_ONCE = 20;

/** Resolves once all have their snapshots. `count` gives each one's totals so far. */
export async function fillStands(url: URL, worldHash: number, size: number) {
  const thread = new Worker(import.meta.filename, { workerData: { url: url.href, worldHash, size } });
  const reply = async () => (await once(thread, 'message', { signal: AbortSignal.timeout(120_000) }))[0];
  await reply().catch(async (error) => {
    await thread.terminate();
    throw error;
  });
  return {
    count(): Promise<{ messages: number; bytes: number; sent: number; lost: boolean }[]> {
      thread.postMessage(null);
      return reply();
    },
    stop: () => thread.terminate(),
  };
}

async function sit(url: URL, worldHash: number) {
  const headers = {
    Connection: 'Upgrade',
    Upgrade: 'websocket',
    'Sec-WebSocket-Version': 13,
    'Sec-WebSocket-Key': btoa('sixteen bytes...'),
  };
  const [, socket] = await once(request(url, { headers }).end(), 'upgrade');
  const totals = { messages: 0, bytes: 0, sent: 0, lost: false };
  function send(opcode: number, payload: Uint8Array) {
    totals.sent++;
    // A mask of zeros leaves the payload as it is.
    socket.write(Buffer.concat([Buffer.of(opcode, 0x80 | payload.length, 0, 0, 0, 0), payload]));
  }

  let held = Buffer.alloc(0);
  let unacknowledged = 0;
  socket.on('data', (chunk) => {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    // No message is over 8 KiB, so a length takes one byte or three.
    while (held.length >= 2 && (held[1] < 126 || held.length >= 4)) {
      const [start, length] = held[1] < 126 ? [2, held[1]] : [4, held.readUInt16BE(2)];
      if (held.length < start + length) break;
      if (held[0] === BINARY) {
        totals.messages++;
        totals.bytes += length;
        unacknowledged += length;
      } else if (held[0] !== TEXT) totals.lost = true;
      held = held.subarray(start + length);
    }
    if (unacknowledged < ACK_BYTES) return;
    const writer = new BitWriter();
    writer.writeFlag(true);
    upstream.write(writer, { type: 'ack', ack: { bytes: unacknowledged }, withPacket: false });
    send(BINARY, writer.toBytes());
    unacknowledged = 0;
  });
  socket
    .setNoDelay()
    .on('error', () => {})
    .on('close', () => (totals.lost = true));

  const writer = new BitWriter();
  greeting.write(writer, { mark: HELLO_MARK, version: PROTOCOL_VERSION });
  hello.write(writer, { worldHash, name: '', token: null, watching: true });
  send(BINARY, writer.toBytes());
  setInterval(() => send(TEXT, Buffer.from(PING)), KEEP_ALIVE_MS);
  await once(socket, 'data');
  return totals;
}

if (!isMainThread && workerData?.worldHash !== undefined) {
  const url = new URL(`${workerData.url.replace(/^ws/, 'http')}?${WATCH_PARAMETER}`);
  const seated = [];
  while (seated.length < workerData.size) {
    const length = Math.min(DIALS_AT_ONCE, workerData.size - seated.length);
    seated.push(...(await Promise.all(Array.from({ length }, () => sit(url, workerData.worldHash)))));
  }
  parentPort.on('message', () => parentPort.postMessage(seated));
  parentPort.postMessage(null);
}
