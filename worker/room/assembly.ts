import { BusyWatch } from './busy-watch.ts';
import { restoreSocket } from './connections/attachments.ts';
import { Room } from './core.ts';
import type { RoomOptions } from './host/contract.ts';
import { openRows } from './host/storage-format.ts';
import { finishLoading, load } from './loading/loading.ts';
import { reopen } from './loading/opening.ts';
import type { Mechanics } from './mechanics/index.ts';
import { createMechanics } from './mechanics/index.ts';
import { Feed } from './relays/feed.ts';
import { checkRules } from './rules/rule-schema.ts';
import { checkRows } from './saving/row-schema.ts';
import type { ServerMechanic } from './state/mechanic.ts';
import type { Views } from './state/room-state.ts';
import { RuleViews } from './views/views.ts';

/** The core together with its mechanics. */
export class AssembledRoom extends Room {
  readonly parts: Mechanics = createMechanics(this);
  readonly mechanics: readonly ServerMechanic[] = Object.values(this.parts);
  readonly views: Views = new RuleViews(this);
}

/** Builds a room, and fills it from storage and from the sockets that stayed open. */
export function assemble(options: RoomOptions): { room: AssembledRoom; busyWatch: BusyWatch; feed: Feed } {
  const room = new AssembledRoom(options);
  checkRules(room.world, options.rules);
  const { rows, rewrites } = openRows(options.rows);
  const stored = checkRows(rows, room.mechanics);
  for (const [key, text] of rewrites) room.saver.row(key, () => (text === null ? undefined : JSON.parse(text)));
  load(room, stored);
  room.parts.transfers.exchanges.restore(rows);
  room.parts.pens.restore(rows);
  const busyWatch = new BusyWatch(room, stored.busy);
  let slept = false;
  for (const [socket, attachment] of options.sockets) {
    const nowMs = restoreSocket(room, socket, attachment, options.nowMs);
    slept ||= room.viewers.size > 0;
    room.nowMs = Math.max(room.nowMs, nowMs ?? 0);
  }
  finishLoading(room, stored, slept);
  const feed = new Feed(room);
  // What only lasts through a sleep is lost if no socket shows that this was one.
  const unchanged = rows.size > 0 && (slept || !stored.transient);
  feed.restore(options.roster, unchanged);
  room.parts.recorder.restore(options.recordings, unchanged);
  room.watched = room.onlookers;
  if (rows.size > 0) reopen(room, !!options.closesWithHost);
  // A room that nobody has entered stores nothing, so it has forgotten whatever its spectators saw.
  else for (const { viewer } of room.connections.values()) viewer.wantsSnapshot = true;
  return { room, busyWatch, feed };
}
