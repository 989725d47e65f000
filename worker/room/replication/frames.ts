import { BitWriter } from '../../../shared/wire/bits.ts';
import { type DownRecord, FRAME_TIME_BITS, record, wireTime } from '../../../shared/wire/downstream.ts';
import { MotionCoder } from '../../../shared/wire/motion.ts';
import type { Connection } from '../connections/connection.ts';
import type { LiveObject, Room } from '../state.ts';
import { paceOf } from './pace.ts';
import { changedState, wholeState } from './records.ts';

const shared = new BitWriter();
const motion = new BitWriter();
const frame = new BitWriter();

/** Writes one frame for each client that has anything to hear. An answer is in the same frame as what it changed. */
export function sendFrames(
  room: Room,
  isTick: boolean,
  send: (connection: Connection, bytes: Uint8Array) => void,
): void {
  // Poses alone wait for the tick.
  if (!isTick && room.changes.pace && room.changes.isEmpty && !isAnyoneWaiting(room)) return;
  updatePace(room, isTick);
  writeRecords(shared.clear(), changedState(room));
  const players = isTick ? [...room.players.values()].sort((a, b) => a.number - b.number) : [];
  const speakers = players.filter((player) => player.stream.encode(player));
  const hasMotion = isTick && writeMotion(room);
  let snapshot: BitWriter | null = null;

  for (const connection of room.connections.values()) {
    const { player, own, backlog } = connection;
    if (!player) continue;
    const whole = backlog.wantsSnapshot;
    const ticks = !whole && !backlog.lagging && (hasMotion || speakers.some((speaker) => speaker !== player));
    if (!whole && !ticks && shared.length + own.length === 0) continue;

    frame.clear().write(wireTime(room.tickMs), FRAME_TIME_BITS);
    if (whole) snapshot ??= writeRecords(new BitWriter(), wholeState(room));
    frame.append(whole && snapshot ? snapshot : shared);
    writeRecords(frame, own.splice(0));
    frame.writeFlag(false);
    frame.writeFlag(ticks);
    if (ticks) {
      for (const other of players) if (other !== player) frame.append(other.stream.bits);
      frame.append(motion);
    }
    const bytes = frame.toBytes();
    backlog.sent(bytes.length);
    send(connection, bytes);
  }
  room.changes.clear();
}

function isAnyoneWaiting({ connections }: Room): boolean {
  for (const { own, backlog, player } of connections.values())
    if (own.length > 0 || (player && backlog.wantsSnapshot)) return true;
  return false;
}

function updatePace(room: Room, isTick: boolean): void {
  const { changes } = room;
  if (changes.pace && !isTick && changes.players.size + changes.removals.length === 0) return;
  const pace = paceOf(room);
  // Clients that stayed through a sleep know the pace of a room where nothing is held, which is this one.
  const known = changes.pace ?? pace;
  if (pace.holdingHz !== known.holdingHz || pace.otherHz !== known.otherHz) changes.event(pace);
  changes.pace = pace;
}

function writeRecords(writer: BitWriter, records: Iterable<DownRecord>): BitWriter {
  for (const next of records) {
    writer.writeFlag(true);
    record.write(writer, next);
  }
  return writer;
}

/** Objects that were already moving need no names. New ones follow, each after a set bit. */
function writeMotion({ changes }: Room): boolean {
  const write = (object: LiveObject, coder: MotionCoder): void =>
    coder.write(motion, object, object.kind.handle ? object.travel : object.lag);
  motion.clear();
  for (const [object, coder] of changes.moving) write(object, coder);
  for (const object of changes.starting) {
    const coder = new MotionCoder(object.kind);
    changes.moving.set(object, coder);
    motion.writeFlag(true);
    motion.writeUint(object.index);
    write(object, coder);
  }
  motion.writeFlag(false);
  changes.starting.clear();
  return changes.moving.size > 0;
}
