import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** A TCP relay on loopback between clients and the server, for doing to a connection what networks do. */
export async function openLine(serverUrl: string, latencyMs = 0) {
  const pairs: { near: Socket; far: Socket; silent: boolean }[] = [];
  let accepting = true;
  const later = (step: () => unknown) => (latencyMs > 0 ? setTimeout(step, latencyMs) : step());
  const relay = createServer((near) => {
    if (!accepting) return near.destroy();
    const far = connect(Number(new URL(serverUrl).port), '127.0.0.1');
    const pair = { near, far, silent: false };
    pairs.push(pair);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.setNoDelay().on('error', () => {});
      from.on('data', (bytes) => pair.silent || later(() => to.write(bytes)));
      from.on('close', () => pair.silent || later(() => to.destroy()));
    }
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');

  return {
    roomUrl: (name: string) => `ws://127.0.0.1:${relay.address().port}/rooms/${name}`,
    /** Whether new connections get through. */
    accept(value: boolean) {
      accepting = value;
    },
    /** Nothing more passes on the connections made so far, and neither end is told. */
    silence() {
      for (const pair of pairs) pair.silent = true;
    },
    /** The ends of the first connection. */
    first: () => pairs[0],
    close() {
      for (const { near, far } of pairs) for (const socket of [near, far]) socket.destroy();
      relay.close();
    },
  };
}
