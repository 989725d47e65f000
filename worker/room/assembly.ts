import { Scene } from '../../shared/scene/scene.ts';
import { compiled } from '../../shared/world/compiled.ts';
import { BusyWatch } from './busy-watch.ts';
import { restoreSocket } from './connections/attachments.ts';
import { Grips } from './mechanics/grab/grips.ts';
import { Handles } from './mechanics/handles/handles.ts';
import type { RoomOptions } from './host.ts';
import { Journal } from './journal.ts';
import { Ledger } from './ledger.ts';
import { Locks } from './mechanics/lock/locks.ts';
import { Rewind } from './objects/rewind.ts';
import { Simulation } from './objects/simulation.ts';
import { Steering } from './mechanics/steering/index.ts';
import { reopen } from './opening.ts';
import { Allowances } from './players/allowances.ts';
import { Departed } from './players/departed.ts';
import { Changes } from './replication/changes.ts';
import { checkRules } from './rules/checking.ts';
import { DataTotals } from './rules/data-totals.ts';
import { RuleRunner } from './rules/runner.ts';
import { Timers } from './rules/timers.ts';
import { checkRows } from './saving/checking.ts';
import { openRows } from './saving/format.ts';
import { finishLoading, load } from './saving/loading.ts';
import { Saver } from './saving/saver.ts';
import type { Room } from './state.ts';
import { Uses } from './mechanics/use/uses.ts';

/** Builds a room's parts and fills them from storage and from the sockets that stayed open. */
export function assemble(options: RoomOptions): Room {
  const world = compiled(options.world);
  checkRules(world, options.rules);
  const { rows, rewrites } = openRows(options.rows);
  const stored = checkRows(rows);
  const room = {
    world,
    scene: new Scene(world),
    players: new Map(),
    connections: new Map(),
    data: world.data,
    storedData: world.data,
    secrets: {},
    counts: { nextObject: 0, nextPlayer: 1, nextSpawn: 0 },
    random: options.random,
    nowMs: options.nowMs,
    tickMs: options.nowMs,
    awakeUntilMs: 0,
    journal: new Journal(),
    changes: new Changes(),
  } as { -readonly [Part in keyof Room]: Room[Part] };
  room.saver = new Saver(room);
  room.allowances = new Allowances(room, stored.addresses);
  room.departed = new Departed(room, options.readRow);
  room.rules = new RuleRunner(room, options.rules);
  room.dataTotals = new DataTotals(room);
  room.timers = new Timers(room);
  room.ledger = new Ledger(room);
  room.rewind = new Rewind(room);
  room.simulation = new Simulation(room, options.rapier);
  room.steering = new Steering(room);
  room.grips = new Grips(room);
  room.mechanisms = new Handles(room);
  room.uses = new Uses(room);
  room.locks = new Locks(room);

  for (const [key, text] of rewrites) room.saver.row(key, () => (text === null ? undefined : JSON.parse(text)));
  load(room, stored);
  room.busyWatch = new BusyWatch(room, stored.busy);
  let slept = false;
  for (const [socket, attachment] of options.sockets) {
    const savedMs = restoreSocket(room, socket, attachment);
    slept ||= savedMs !== null && !!room.connections.get(socket)?.player;
    room.nowMs = Math.max(room.nowMs, savedMs ?? 0);
  }
  finishLoading(room, stored, slept);
  if (rows.size > 0) reopen(room);
  return room;
}
