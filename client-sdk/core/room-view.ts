import type { Player } from '../../shared/api/views.ts';
import { castRay } from '../../shared/scene/rays.ts';
import { BitWriter } from '../../shared/wire/bits.ts';
import { upstream } from '../../shared/wire/upstream.ts';
import type { Data } from '../../shared/world/json.ts';
import { MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { packMessage } from '../../shared/world/messages.ts';
import type { Room, RoomStats } from './api.ts';
import { refresh, update } from './client.ts';
import { createHand } from './grab/hand.ts';
import { type Client, findPlayer, type LocalSource } from './state.ts';
import { teleport } from './teleport.ts';

/** Runs one of the game's requests at the current time, with this frame's poses. */
export type Act = <Result>(action: () => Result) => Result;

/** What the public room needs of whatever holds its socket and clock. */
export interface Shell {
  readonly status: Room['status'];
  readonly stats: RoomStats;
  /** Sets the client's clock. */
  enter(): void;
  /** Sends what is waiting and fires events. */
  exit(): void;
  leave(): void;
}

/** The client under its public names. */
export function createRoomView(client: Client, shell: Shell): Room {
  const { world, me } = client;
  const act: Act = (action) => {
    shell.enter();
    refresh(client);
    const result = action();
    shell.exit();
    return result;
  };
  const hands = world.sources.map((name, index) => [name, createHand(client, me.sources[index] as LocalSource, act)]);
  return {
    world,
    hands: Object.fromEntries(hands),
    players: client.playerViews,
    objects: client.objectViews,
    stats: shell.stats,
    get status(): Room['status'] {
      return shell.status;
    },
    get me(): Player {
      return findPlayer(client, me.number)?.view as Player;
    },
    get data(): Data {
      return client.data;
    },
    get resumeToken(): string {
      return client.token as string;
    },
    get hidden(): boolean {
      return client.hidden;
    },
    set hidden(hidden: boolean) {
      client.hidden = hidden;
    },
    setPose(poses, frame): void {
      shell.enter();
      client.input.set(poses, frame);
    },
    update(): void {
      shell.enter();
      update(client);
      shell.exit();
    },
    teleport: (point) => act(() => teleport(client, point)),
    castRay: (origin, direction, options) => castRay(client.scene, origin, direction, options),
    send(type, payload): boolean {
      const message = packMessage(world.toServer, type, payload);
      const writer = new BitWriter();
      upstream.write(writer, message);
      if (writer.length >= MAX_MESSAGE_BYTES * 8)
        throw new RangeError(`${type}: MessageTooLarge: the limit is ${MAX_MESSAGE_BYTES} bytes`);
      if (client.online) act(() => client.sender.send(message));
      return client.online;
    },
    on: (name, listener) => client.events.on(name, listener),
    leave: () => shell.leave(),
  };
}
