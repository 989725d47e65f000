import { FRAME_MS } from '../../../tools/cli/bots/frames.ts';
import type { Motion } from '../../../tools/cli/bots/motion.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { loadRapier } from '../../../worker/local/rapier.ts';
import { createRoom } from '../../../worker/room/room.ts';
import { blindBot } from './blind-bot.ts';

const EPOCH_MS = 1_800_000_000_000;
const GUEST = { account: null, name: null, data: {} };

/** The room's core and blind bots, wired together on a virtual clock, so that the room's own time can be told apart. */
export async function wireCores({ world, rules }, motions: Motion[], rows = new Map<string, string>()) {
  const rapier = await loadRapier();
  const totals = { roomMs: 0, rowsWritten: 0, awakeMs: 0 };
  const inbox: [socket: string, bytes: Uint8Array][] = [];
  let nowMs = 0;
  let due = { nextTickMs: null, nextWakeMs: null };

  function timed<Value>(work: () => Value): Value {
    const startMs = performance.now();
    const value = work();
    totals.roomMs += performance.now() - startMs;
    return value;
  }

  const options = { world, rules, rapier, rows, sockets: [], lastKeepAliveMs: () => null, random: seededRandom(1) };
  const core = timed(() => createRoom({ ...options, nowMs: EPOCH_MS }));
  const bots = motions.map((motion, i) =>
    blindBot(world, motion, { now: () => nowMs, send: (bytes) => inbox.push([String(i), bytes]) }),
  );

  function call(step: (roomMs: number) => void) {
    const output = timed(() => {
      step(EPOCH_MS + nowMs);
      return core.drain();
    });
    const refusal = output.closes.find(({ reason }) => !reason.startsWith('Left'));
    if (refusal) throw new Error(`the room closed a bot: ${refusal.reason}`);
    // Setting or clearing an alarm is billed as a row.
    totals.rowsWritten += output.saves.size + Number(output.nextWakeMs !== due.nextWakeMs);
    for (const [key, value] of output.saves) value === null ? rows.delete(key) : rows.set(key, value);
    due = output;
    for (const { socket, bytes } of output.sends) bots[Number(socket)].receive(bytes);
  }

  function deliver() {
    for (const [socket, bytes] of inbox.splice(0)) call((roomMs) => core.receive(socket, bytes, roomMs));
  }

  for (const [i, bot] of bots.entries()) {
    call((roomMs) => core.connect(String(i), GUEST, roomMs));
    bot.open(`Bot ${i + 1}`);
    deliver();
  }

  return {
    core,
    bots,
    rows,
    totals,
    run(durationMs: number) {
      for (let frames = Math.round(durationMs / FRAME_MS); frames > 0; frames--) {
        nowMs += FRAME_MS;
        for (const bot of bots) bot.frame(nowMs / 1000);
        deliver();
        if (Math.min(due.nextTickMs ?? Infinity, due.nextWakeMs ?? Infinity) <= EPOCH_MS + nowMs) {
          call((roomMs) => core.advance(roomMs));
        }
        if (due.nextTickMs !== null) totals.awakeMs += FRAME_MS;
      }
    },
  };
}
