import { copyJson, type Data } from '../../shared/world/json.ts';
import type { Outcome } from '../room/host/driver.ts';
import type { Census, RoomCalls } from './bindings.ts';
import { readExport, writeExport } from './export-file.ts';
import type { Host } from './host.ts';
import { checkImport, renewTaskIds } from './import-rows.ts';
import { recordingCalls } from './recording-calls.ts';
import { RouteError } from './route-error.ts';
import type { Rows } from './rows.ts';

/** A room's answers to the admin routes, the directory, `callRoom` and other rooms. */
export function roomCalls(host: Host, maxPlayers: number, seal: string): RoomCalls {
  return {
    census(): Census {
      const outcome = host.run((core, nowMs) => {
        core.advance(nowMs);
        return { players: core.headCount, spectators: core.spectatorCount || undefined };
      });
      return { ...('value' in outcome ? outcome.value : { players: 0 }), maxPlayers };
    },

    inspect(): Outcome<Data> {
      const { asleep } = host.timer;
      return host.run((core, nowMs) => {
        const room = core.open(nowMs);
        const players = [...room.players.values()];
        return {
          asleep,
          players: players.map(({ id, name, account, npc, away, data }) => ({ id, name, account, npc, away, data })),
          spectators: room.spectators,
          objects: room.objects.size,
          claimed: room.claimed.map(({ id, claimedBy, heldBy, usedBy }) => ({ id, claimedBy, heldBy, usedBy })),
          data: room.data,
          counters: { ...core.counters },
        };
      });
    },

    kick(player, message): Outcome<string[]> {
      return host.run((core, nowMs) => {
        const players = [...core.open(nowMs).players.values()];
        const kicked = players.filter(({ id, account }) => id === player || account === player);
        for (const each of kicked) each.kick(message);
        return kicked.map(({ id }) => id);
      });
    },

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
