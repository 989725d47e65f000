import { connect } from '../../../client-sdk/connection.ts';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { PING, PONG } from '../../../shared/wire/closing.ts';
import { FRAME_MS } from '../../../tools/cli/bots/frames.ts';
import { skipPoses, stopDrawing } from '../../../tools/cli/bots/inside.ts';
import { type Motion, standAt } from '../../../tools/cli/bots/motion.ts';
import { seededRandom, VirtualClock } from '../../../tools/simulator/clock.ts';
import { loadRapier } from '../../../worker/local/rapier.ts';
import { createRoom } from '../../../worker/room/room.ts';

const EPOCH_MS = 1_800_000_000_000;
const GUEST = { account: null, name: null, data: {} };

/** The room's core and its clients, wired together on a virtual clock, so that the room's own time can be told apart. */
export async function wireCores(
  { world, rules },
  motions: Motion[],
  rows = new Map<string, string>(),
  readMs = () => performance.now(),
) {
  const rapier = await loadRapier();
  // A join must not wait for anything but the virtual clock.
  await loadMechanics();
  const totals = { roomMs: 0, calls: 0, rowsWritten: 0, awakeMs: 0, bytesDown: 0, bytesRecorded: 0, uploads: 0 };
  const clock = new VirtualClock();
  const sockets = [];
  const keptAliveMs = new Map<string, number>();
  const bots = [];
  let due = { nextTickMs: null, nextWakeMs: null };

  function timed<Value>(work: () => Value): Value {
    const startMs = readMs();
    const value = work();
    totals.roomMs += readMs() - startMs;
    totals.calls++;
    return value;
  }

  const lastKeepAliveMs = (socket: string) => keptAliveMs.get(socket) ?? null;
  const options = { world, rules, rapier, rows, sockets: [], lastKeepAliveMs, random: seededRandom(1) };
  const core = timed(() =>
    createRoom({ ...options, recordings: { state: undefined }, readRow: (key) => rows.get(key), nowMs: EPOCH_MS }),
  );
  const soon = (task: () => void) => clock.at(clock.nowMs, task);
  let cancelTimer = () => {};

  function call(step: (roomMs: number) => void) {
    const output = timed(() => {
      step(EPOCH_MS + clock.nowMs);
      core.settle();
      return core.drain();
    });
    const refusal = output.closes.find(({ reason }) => !reason.startsWith('Left'));
    if (refusal) throw new Error(`the room closed a bot: ${refusal.reason}`);
    // Setting or clearing an alarm is billed as a row.
    totals.rowsWritten += output.saves.size + Number(output.nextWakeMs !== due.nextWakeMs);
    for (const [key, value] of output.saves) value === null ? rows.delete(key) : rows.set(key, value);
    for (const { socket, bytes } of output.sends) soon(() => sockets[Number(socket)].message(bytes));
    for (const { bytes } of output.sends) totals.bytesDown += bytes.length;
    const { upload } = output;
    if (upload) soon(() => call((roomMs) => core.finishUpload(upload, null, roomMs)));
    totals.bytesRecorded += upload?.bytes.length ?? 0;
    totals.uploads += upload ? 1 : 0;
    due = output;
    cancelTimer();
    const dueMs = Math.ceil(Math.min(due.nextTickMs ?? Infinity, due.nextWakeMs ?? Infinity)) - EPOCH_MS;
    cancelTimer = clock.at(dueMs, () => call((roomMs) => core.advance(roomMs)));
  }

  function dial(_ticket, events) {
    const id = String(sockets.push(events) - 1);
    call((roomMs) => core.connect(id, GUEST, roomMs));
    soon(events.open);
    function receive(data) {
      if (data !== PING) return call((roomMs) => core.receive(id, data, roomMs));
      keptAliveMs.set(id, EPOCH_MS + clock.nowMs);
      events.message(PONG);
    }
    return { send: (data) => soon(() => receive(data)), close() {} };
  }

  const setTimer = (delayMs: number, task: () => void) => clock.at(clock.nowMs + delayMs, task);
  for (const motion of motions) {
    const joining = connect(world, { now: () => clock.nowMs, random: options.random, setTimer, dial }, {});
    clock.advanceTo(clock.nowMs);
    const room = await joining;
    const { client } = internalsOf(room);
    stopDrawing(client);
    skipPoses(room);
    bots.push({ room, motion, floor: client.me.floor });
  }

  return {
    core,
    bots,
    rows,
    totals,
    /** What is done through it is carried out with the room's next call. */
    open: () => core.open(EPOCH_MS + clock.nowMs),
    run(durationMs: number) {
      for (let frames = Math.round(durationMs / FRAME_MS); frames > 0; frames--) {
        clock.advanceTo(clock.nowMs + FRAME_MS);
        for (const { room, motion, floor } of bots) {
          room.setPose(standAt(motion(clock.nowMs / 1000), floor), { timeMs: clock.nowMs });
          room.update();
        }
        if (due.nextTickMs !== null) totals.awakeMs += FRAME_MS;
      }
    },
  };
}
