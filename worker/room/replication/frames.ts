import { BitWriter } from '../../../shared/wire/bits.ts';
import type { RoomOutput } from '../host/contract.ts';
import { LIVE_SAMPLES, writeMotion } from '../state/motion-samples.ts';
import type { RoomState } from '../state/room-state.ts';
import { Thinner } from '../state/thinner.ts';
import type { Viewer } from '../state/viewer.ts';
import { endRecords, startFrame, toMessages, writeRecords } from './framing.ts';
import { paceOf } from './pace.ts';
import { changedState, restrictedChanges, sharedCoders, wholeState } from './records.ts';
import { waitingTheirTurn } from './turns.ts';

export type Send = RoomOutput['sends'][number];

const shared = new BitWriter();
const motion = new BitWriter();
const thinTick = new BitWriter();
const frame = new BitWriter();

/** Writes one frame for each viewer that has anything to hear. An answer is in the same frame as what it changed. */
export function sendFrames(room: RoomState, isTick: boolean): Send[] {
  const { changes, nowMs } = room;
  const sends: Send[] = [];
  updateWatched(room);
  // Poses alone wait for the tick.
  if (!isTick && changes.pace && changes.isEmpty && !isAnyoneWaiting(room)) return sends;
  updatePace(room, isTick);
  const records = [...changedState(room)];
  writeRecords(shared.clear(), records);
  const restricted = restrictedChanges(room);
  const players = isTick ? [...room.players.values()].sort((a, b) => a.number - b.number) : [];
  const speakers = players.filter((player) => player.stream.encode(player));
  const packets = players.map(({ stream }) => stream.bits);
  if (isTick) {
    writeMotion(motion.clear(), LIVE_SAMPLES, changes.moving, changes.starting, waitingTheirTurn(room));
    changes.starting.clear();
  }
  const hasMotion = isTick && changes.moving.size > 0;

  for (const viewer of room.viewers) {
    const { player, own, backlog, thin, isSnapshotDue: whole } = viewer;
    const number = player?.number ?? null;
    if (restricted.length > 0 && !whole) own.unshift(...restricted.flatMap((recordFor) => recordFor(number) ?? []));
    if (whole && room.watched) own.push({ type: 'watched', watched: true });
    let ticks = isTick && !viewer.wantsSnapshot;
    const isOther = (other: unknown): boolean => other !== player;
    thin?.follow(records, speakers.filter(isOther));
    if (!thin) {
      ticks &&= hasMotion || speakers.some(isOther);
    } else if (thin.skips(backlog, isTick, nowMs)) {
      ticks = false;
    } else if (ticks && thin.hasRecovered(nowMs)) {
      for (const next of sharedCoders(room)) own.push(next);
      viewer.thin = backlog.budget = null;
      ticks = false;
    } else if (ticks) {
      ticks = thin.writeTick(thinTick.clear(), players.filter(isOther));
      const skipped = thin.takeSkipped();
      if (ticks) own.push(...skipped);
    }

    if (whole || ticks || shared.length + own.length > 0) {
      startFrame(frame, room.tickMs);
      if (whole) writeRecords(frame, wholeState(room, number, viewer.known));
      else frame.append(shared);
      if (own.length > 0) writeRecords(frame, own.splice(0));
      endRecords(frame, ticks);
      if (ticks && thin) {
        frame.append(thinTick);
      } else if (ticks) {
        const ownPacket = player?.stream.bits;
        for (const bits of packets) if (bits !== ownPacket) frame.append(bits);
        frame.append(motion);
      }
      viewer.sink?.(frame.toBytes());
      for (const bytes of viewer.sink ? [] : toMessages(frame.toBytes(), (whole && player?.token) || undefined)) {
        backlog.sent(bytes.length, whole, nowMs);
        sends.push({ socket: viewer.socket, bytes });
      }
    }
    if (whole) Object.assign(viewer, { wantsSnapshot: false, known: [], thin: null });
    if (!viewer.wantsSnapshot && (backlog.isBlocked || backlog.budget))
      viewer.thin ??= new Thinner(LIVE_SAMPLES, changes.moving, room.players.values(), nowMs);
    if (isOwedTick(viewer)) room.stayAwake();
  }
  changes.clear();
  return sends;
}

/** Poses were held back, and the link will take them without the client saying more. */
function isOwedTick({ thin, backlog }: Viewer): boolean {
  return thin !== null && !backlog.isBlocked && thin.isBehind;
}

function isAnyoneWaiting({ viewers, nowMs, awakeUntilMs }: RoomState): boolean {
  for (const viewer of viewers) {
    if (viewer.own.length > 0 || viewer.isSnapshotDue) return true;
    if (nowMs >= awakeUntilMs && isOwedTick(viewer)) return true;
  }
  return false;
}

function updateWatched(room: RoomState): void {
  const watched = room.spectatorCount > 0;
  if (watched !== room.watched) room.changes.event({ type: 'watched', watched });
  room.watched = watched;
}

function updatePace(room: RoomState, isTick: boolean): void {
  const { changes } = room;
  if (changes.pace && !isTick && changes.players.size + changes.removals.size === 0) return;
  const pace = paceOf(room);
  // Clients that stayed through a sleep know the pace of a room where nothing is held, which is this one.
  const known = changes.pace ?? pace;
  if (pace.holdingHz !== known.holdingHz || pace.otherHz !== known.otherHz || pace.highHz !== known.highHz)
    changes.event(pace);
  changes.pace = pace;
}
