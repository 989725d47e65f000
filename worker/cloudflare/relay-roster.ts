import type { RoomOutput } from '../room/host/contract.ts';
import { errorText } from '../room/host/driver.ts';
import { relayKey } from '../room/host/relay-protocol.ts';
import { outdated } from '../room/relays/feed.ts';
import type { Placement, RoomBindings } from './bindings.ts';
import { log } from './log.ts';
import { relayStub } from './relays.ts';

const KEY = 'handhold:relays';

/** Keeps a room's list of relays, and wakes them. The list is no row of the room's, so a reset or an import leaves it. */
export class RelayRoster {
  readonly #ctx: DurableObjectState;
  readonly #env: RoomBindings;

  constructor(ctx: DurableObjectState, env: RoomBindings) {
    this.#ctx = ctx;
    this.#env = env;
  }

  read(): string | undefined {
    return this.#env.RELAYS && this.#ctx.storage.kv.get<string>(KEY);
  }

  /** After a reset or an import, no relay has the room as it now is. */
  outdate(): void {
    const roster = this.read();
    if (roster) this.#ctx.storage.kv.put(KEY, outdated(roster));
  }

  carryOut({ roster, wakes }: RoomOutput): void {
    const { storage, id } = this.#ctx;
    if (roster === null) storage.kv.delete(KEY);
    else if (roster !== undefined) storage.kv.put(KEY, roster);
    for (const relay of wakes) {
      const placement = { jurisdiction: id.jurisdiction as Placement['jurisdiction'] };
      // The room tries again if the relay does not dial.
      const waking = relayStub(this.#env, id.name as string, relay, placement)
        .handholdWake()
        .catch((error: unknown) =>
          log(id.name ?? null, {
            level: 'warn',
            event: 'relayNotWoken',
            relay: relayKey(relay),
            error: errorText(error),
          }),
        );
      this.#ctx.waitUntil(waking);
    }
  }
}
