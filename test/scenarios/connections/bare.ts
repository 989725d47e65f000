import type { Data, Rules, World } from 'handhold';
import { onTestFinished } from 'vitest';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import { loadRapier } from '../../../worker/local/rapier.ts';
import type { RoomCore, RoomOutput } from '../../../worker/room/host/contract.ts';
import { createRoom } from '../../../worker/room/room.ts';

export function helloFor(world: World, name = '', token: string | null = null): Uint8Array {
  const writer = new BitWriter();
  greeting.write(writer, { mark: HELLO_MARK, version: PROTOCOL_VERSION });
  hello.write(writer, { worldHash: world.hash, name, token });
  return writer.toBytes();
}

/** A room's core with no SDK and no host, for what neither would do. It has not been started. */
export async function bareRoom<W extends World>(world: W, rules?: Rules<W>, stored = new Map<string, string>()) {
  let nowMs = 1_800_000_000_000;
  const rows = new Map(stored);
  const core = createRoom({
    world,
    rules: rules as Rules,
    rapier: await loadRapier(),
    rows: stored,
    readRow: (key) => rows.get(key),
    sockets: [],
    lastKeepAliveMs: () => null,
    random: Math.random,
    nowMs,
  });
  onTestFinished(() => core.dispose());
  const call = (step: (core: RoomCore, nowMs: number) => void): RoomOutput => {
    step(core, nowMs);
    core.settle();
    const output = core.drain();
    for (const [key, text] of output.saves) {
      if (text === null) rows.delete(key);
      else rows.set(key, text);
    }
    return output;
  };
  const open = (socket: string, account: string | null = null, data: Data = {}): RoomOutput =>
    call(() => core.connect(socket, { account, name: null, data }, nowMs));
  const send = (socket: string, message: Uint8Array | string): RoomOutput =>
    call(() => core.receive(socket, message, nowMs));
  return {
    rows,
    call,
    open,
    send,
    greet(socket: string, { account, name }: { account?: string; name?: string } = {}): RoomOutput {
      open(socket, account);
      return send(socket, helloFor(world, name));
    },
    wait(durationMs: number): RoomOutput {
      nowMs += durationMs;
      return call(() => core.advance(nowMs));
    },
  };
}
