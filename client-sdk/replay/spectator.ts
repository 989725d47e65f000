import { NUMBERED } from '../../shared/recording/recorded-world.ts';
import type { TimedFrame } from '../../shared/recording/segments.ts';
import { FRAME_TIME_SPAN } from '../../shared/wire/downstream.ts';
import type { CompiledWorld } from '../../shared/world/compiled.ts';
import type { Room, RoomStats } from '../core/api.ts';
import { disconnect, receive } from '../core/client.ts';
import { Client } from '../core/core.ts';
import { addMechanics } from '../core/mechanics/index.ts';
import { createRoomView } from '../core/room-view.ts';
import { asWatched, type WatchedRoom } from '../core/watched-room.ts';
import type { LoadedWorld } from './reel.ts';

const SORTS = Object.keys(NUMBERED) as (keyof typeof NUMBERED)[];

/** A spectator's client for one world, whose clock is the recording's. */
export class Spectator {
  readonly loaded: LoadedWorld;
  readonly client: Client;
  readonly room: WatchedRoom;
  readonly #stats: { -readonly [Name in keyof RoomStats]: number } = {
    roundTripMs: 0,
    interpolationDelayMs: 0,
    bytesUp: 0,
    bytesDown: 0,
  };
  /** The client's time less the recording's. */
  #offsetMs = 0;

  constructor(loaded: LoadedWorld) {
    const client = new Client(loaded.world as CompiledWorld, true, null, 0);
    client.watching = true;
    addMechanics(client);
    const exit = (): void => {
      client.sender.outgoing.length = 0;
      this.#stats.interpolationDelayMs = client.playout.delayMs;
      client.events.flush();
    };
    const status: Room['status'] = 'connected';
    this.loaded = loaded;
    this.client = client;
    this.room = asWatched(
      createRoomView(client, { status, stats: this.#stats, enter(): void {}, exit, leave(): void {} }),
    );
  }

  /**
   * Call before a snapshot. A client's clock cannot go back, so to it a jump either way is a long drop. That lasts whole
   * rounds of the time in a frame, which leaves frames as late as they were.
   */
  jumpTo(timeMs: number): void {
    const { client } = this;
    this.#offsetMs = (Math.ceil((client.nowMs - timeMs) / FRAME_TIME_SPAN) + 1) * FRAME_TIME_SPAN;
    client.nowMs = timeMs + this.#offsetMs;
    disconnect(client);
    // The estimate of the room's clock would sooner stand still than go back a little.
    client.roomClock.baseMs = -Infinity;
    client.roomClock.read(client.nowMs, 0);
  }

  take({ timeMs, bytes }: TimedFrame): void {
    const { client } = this;
    this.#setTime(timeMs);
    this.#stats.bytesDown += bytes.length;
    client.reenter(() => {
      const own = SORTS.map((sort) => NUMBERED[sort].names);
      try {
        for (const sort of SORTS) NUMBERED[sort].names = this.loaded.names[sort];
        receive(client, bytes);
      } finally {
        for (const [index, sort] of SORTS.entries()) NUMBERED[sort].names = own[index] as string[];
      }
    });
  }

  draw(timeMs: number): void {
    this.#setTime(timeMs);
    this.room.update();
  }

  #setTime(timeMs: number): void {
    this.client.nowMs = Math.max(this.client.nowMs, timeMs + this.#offsetMs);
  }
}
