// The package's root cannot be imported under Vitest.
import { createDurable } from 'itty-durable/itty-durable.js';
import { proxyDurable } from 'itty-durable/proxy-durable.js';
import { errorText } from '../room/host/driver.ts';
import { ACTIVITY_LASTS_MS } from './activity.ts';
import type { RoomSummary } from './admin-answers.ts';
import { type Census, DEFAULT_BINDING, type Placement, type RoomBindings, roomStub, within } from './bindings.ts';
import { placementFrom } from './location.ts';
import { log } from './log.ts';
import { instanceName, MAX_INSTANCE } from './names.ts';
import { RouteError } from './route-error.ts';
import { SeatPromises } from './seat-promises.ts';

export interface Listing extends Census {
  readonly name: string;
}

interface Entry extends Listing {
  heardMs: number;
}

interface DirectoryCalls {
  report(listing: Listing): Promise<void>;
  list(): Promise<Listing[]>;
  /** For administrators. It asks no room, however long that has been silent. */
  survey(): Promise<RoomSummary[]>;
  /** Null if every instance is full. */
  seat(wanted: { name: string; caller: string; locationHint: Placement['locationHint'] }): Promise<string | null>;
  /** For a transfer. It promises nothing, since the room itself reserves the seats. */
  instance(wanted: { name: string; seats: number; full: readonly string[] }): Promise<string | null>;
}

// itty-durable keeps all state in one value of at most 2 MB, and an entry takes up to 375 bytes.
const MAX_ROOMS = 5000;
const MAX_ASKED_AT_ONCE = 20;

/**
 * The Durable Object class that lists rooms and finds seats: `export class Directory extends defineDirectory() {}`.
 * A room that has not reported for `silentMs`, by default ten minutes, is asked for its head count.
 */
export function defineDirectory({
  silentMs = 600_000,
}: {
  readonly silentMs?: number;
} = {}): new (
  ctx: DurableObjectState,
  env: RoomBindings,
) => DurableObject {
  return class extends createDurable() {
    rooms = new Map<string, Entry>();
    /** Not worth a write: they run out in the time that it takes an idle object to be evicted. */
    promises = new SeatPromises();
    /** `maxPlayers`, by binding. Its rooms share one world, so the last one heard from speaks for those that are empty. */
    sizes = new Map<string, number>();
    bindings: RoomBindings;

    constructor(ctx: DurableObjectState, env: RoomBindings) {
      // It would copy each binding onto `ctx`, and fail on a null one.
      super(ctx, {});
      this.bindings = env;
    }

    /** The one way in. */
    async call(method: keyof DirectoryCalls, encoded: string): Promise<{ result: unknown }> {
      return { result: await this[method](JSON.parse(decodeURIComponent(encoded))) };
    }

    async report(listing: Listing): Promise<void> {
      this.promises.kept(listing.name, listing.players - (this.rooms.get(listing.name)?.players ?? 0));
      this.note(listing);
      await this.persist();
    }

    async list(): Promise<Listing[]> {
      await this.askSilentRooms();
      return Array.from(this.rooms.values(), ({ heardMs: _, awake: _awake, rate: _rate, ...listing }) => listing)
        .filter(({ players, spectators }) => players > 0 || spectators)
        .sort(fullestFirst);
    }

    async survey(): Promise<RoomSummary[]> {
      return Array.from(this.rooms.values(), ({ heardMs, awake, rate = 0, spectators = 0, ...listing }) => {
        const silentMs = Math.max(0, Date.now() - heardMs);
        const stands = silentMs < ACTIVITY_LASTS_MS;
        const activity = { asleep: !(awake && stands), dollarsPerHour: stands ? rate : 0 };
        return { ...listing, spectators, binding: this.bindingOf(listing.name), ...activity, silentMs };
      })
        .filter(({ players, spectators, dollarsPerHour }) => players + spectators + dollarsPerHour > 0)
        .sort(fullestFirst);
    }

    async seat(wanted: Parameters<DirectoryCalls['seat']>[0]): Promise<string | null> {
      await this.askSilentRooms();
      const maxPlayers = await this.sizeOf(wanted.name, wanted.locationHint);
      const name = this.firstWith(wanted.name, maxPlayers - 1, wanted.caller, []);
      if (name !== null) this.promises.add(wanted.caller, name, maxPlayers, Date.now());
      return name;
    }

    async instance({ name, seats, full }: Parameters<DirectoryCalls['instance']>[0]): Promise<string | null> {
      await this.askSilentRooms();
      const maxPlayers = await this.sizeOf(name, this.placementOf(name).locationHint);
      return this.firstWith(name, maxPlayers - seats, '', full);
    }

    async sizeOf(name: string, locationHint: Placement['locationHint']): Promise<number> {
      const binding = this.bindingOf(name);
      const maxPlayers = this.sizes.get(binding) ?? (await this.ask(name, locationHint)).maxPlayers;
      this.sizes.set(binding, maxPlayers);
      return maxPlayers;
    }

    /** The first instance of a room in which at most so many seats are taken or promised. */
    firstWith(room: string, mostTaken: number, caller: string, but: readonly string[]): string | null {
      const promised = this.promises.takenFor(caller, Date.now());
      for (let instance = 1; instance <= MAX_INSTANCE; instance++) {
        const name = instanceName(room, instance);
        const taken = (this.rooms.get(name)?.players ?? 0) + (promised.get(name) ?? 0);
        if (taken <= mostTaken && !but.includes(name)) return name;
      }
      return null;
    }

    override getPersistable(): object {
      return { rooms: this.rooms, sizes: this.sizes };
    }

    note({ name, players, maxPlayers, spectators, awake, rate }: Listing): void {
      this.sizes.set(this.bindingOf(name), maxPlayers);
      if (players === 0 && !spectators && !rate) this.rooms.delete(name);
      else if (this.rooms.size < MAX_ROOMS || this.rooms.has(name)) {
        const more = { ...(spectators ? { spectators } : {}), ...(awake && { awake }), ...(rate ? { rate } : {}) };
        this.rooms.set(name, { name, players, maxPlayers, ...more, heardMs: Date.now() });
      } else log(name, { level: 'warn', event: 'directoryFull', limit: MAX_ROOMS });
    }

    ask(name: string, locationHint?: Placement['locationHint']): Promise<Census> {
      const placement = { ...this.placementOf(name), locationHint };
      return roomStub(this.bindings, name, placement).handholdCall('census', []);
    }

    placementOf(name: string): Placement {
      return placementFrom((this.state as DurableObjectState).id, name);
    }

    bindingOf(name: string): string {
      return this.placementOf(name).binding ?? DEFAULT_BINDING;
    }

    /** Silence may only be sleep, so a room is dropped on its own word alone. */
    async askSilentRooms(): Promise<void> {
      const silent = [...this.rooms.values()].filter(({ heardMs }) => Date.now() - heardMs >= silentMs);
      if (silent.length === 0) return;
      const asking = silent.slice(0, MAX_ASKED_AT_ONCE).map(async (entry) => {
        entry.heardMs = Date.now();
        try {
          const census = await this.ask(entry.name);
          // A report that came in meanwhile is at least as new.
          if (this.rooms.get(entry.name) === entry) this.note({ name: entry.name, ...census });
        } catch (error) {
          log(entry.name, { level: 'warn', event: 'roomUnreachable', error: errorText(error) });
        }
      });
      await Promise.all(asking);
      await this.persist();
    }
  };
}

function fullestFirst(a: Listing, b: Listing): number {
  return b.players - a.players || (a.name < b.name ? -1 : 1);
}

/** The stub can set any field of the directory or destroy it, so it never leaves this function. */
export async function askDirectory<Method extends keyof DirectoryCalls>(
  env: RoomBindings,
  placement: Placement,
  method: Method,
  ...[argument]: Parameters<DirectoryCalls[Method]>
): Promise<Awaited<ReturnType<DirectoryCalls[Method]>>> {
  if (!env.DIRECTORY) {
    throw new RouteError(501, 'NoDirectory', 'The Worker has no Durable Object binding named DIRECTORY.');
  }
  const stub = proxyDurable(within(env.DIRECTORY, placement), { parse: true }).get('directory');
  // Arguments travel in a header, which has no place for names in other scripts.
  return (await stub.call(method, encodeURIComponent(JSON.stringify(argument ?? null)))).result;
}
