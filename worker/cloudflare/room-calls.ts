import type { World } from '../../shared/api/definition.ts';
import type { ServerPlayer } from '../../shared/api/server.ts';
import { packWorld } from '../../shared/recording/recorded-world.ts';
import { copyJson } from '../../shared/world/json.ts';
import type { RoomCore } from '../room/host/contract.ts';
import type { Outcome } from '../room/host/driver.ts';
import type { Inspection } from './admin-answers.ts';
import type { Census, RoomCalls } from './bindings.ts';
import { readExport, writeExport } from './export-file.ts';
import type { Host } from './host.ts';
import { checkImport, renewTaskIds } from './import-rows.ts';
import { recordingCalls } from './recording-calls.ts';
import { RouteError } from './route-error.ts';
import type { Rows } from './rows.ts';

/** A room's answers to the admin routes, the directory, `callRoom` and other rooms. */
export function roomCalls(host: Host, world: World, seal: string): RoomCalls {
  const { maxPlayers } = world.limits;

  function forPlayers(idOrAccount: string, act: (player: ServerPlayer) => void): Outcome<string[]> {
    return host.run((core, nowMs) => {
      const players = [...core.open(nowMs).players.values()];
      const named = players.filter(({ id, account }) => id === idOrAccount || account === idOrAccount);
      named.forEach(act);
      return named.map(({ id }) => id);
    });
  }

  return {
    census(): Census {
      const outcome = host.run((core, nowMs) => {
        core.advance(nowMs);
        return { players: core.headCount, spectators: core.spectatorCount || undefined };
      });
      return { ...('value' in outcome ? outcome.value : { players: 0 }), maxPlayers, ...host.activity };
    },

    inspect(timeLinks): ReturnType<RoomCalls['inspect']> {
      const { asleep } = host.timer;
      const read = (core: RoomCore, nowMs: number): Omit<Inspection, 'name'> => ({
        asleep,
        atMs: nowMs,
        ...core.status(nowMs),
        usage: host.usage(),
        problems: host.problems.latest(),
      });
      const outcome = host.core ? { value: read(host.core, Date.now()) } : host.run(read);
      if (timeLinks && 'value' in outcome) host.run((core, nowMs) => core.timeLinks(nowMs));
      return outcome;
    },

    world: () => packWorld(world),

    kick: (player, message) => forPlayers(player, (each) => each.kick(message)),

    mute: (player, muted) => forPlayers(player, (each) => each.setMuted(muted)),

    /** This works for a room that cannot open, too, which is when its rows are most wanted. */
    exportFile(name): ReadableStream<Uint8Array> | null {
      host.run((core) => core.checkpoint());
      return host.io.rows.isEmpty() ? null : writeExport(name, host.io.rows.pages());
    },

    importFile(name, body): ReturnType<RoomCalls['importFile']> {
      let source: unknown;
      const pages = readExport(body, (room) => {
        source = room;
      });
      const vet = (rows: Rows): void => {
        checkImport(rows);
        if (source !== name) renewTaskIds(rows);
      };
      return host.replace(pages, vet).then(
        (rows) => ({ rows }),
        (error: Error) => ({ problem: error.message, malformed: error instanceof RouteError && error.status === 400 }),
      );
    },

    call(type, text): Outcome<string> {
      const payload = copyJson(JSON.parse(text), 'payload');
      const ran = host.run((core, nowMs) => core.call(type, payload, nowMs));
      const outcome = 'value' in ran ? ran.value : ran;
      return 'value' in outcome ? { value: JSON.stringify(outcome.value) } : outcome;
    },

    ...recordingCalls(host),

    answer: (message) => host.answer(message, seal),

    async reset(): Promise<void> {
      await host.replace([]);
    },
  };
}
