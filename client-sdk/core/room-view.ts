import type { Player } from '../../shared/api/views.ts';
import { merge } from '../../shared/merge.ts';
import { castRay } from '../../shared/scene/rays.ts';
import { passes, readShot, shootObjects } from '../../shared/scene/shots.ts';
import type { Data } from '../../shared/world/json.ts';
import type { Room, RoomStats } from './api.ts';
import { update } from './client.ts';
import type { Client } from './core.ts';
import { ownPlayer } from './state.ts';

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
  const { world, sender } = client;
  // Listeners and step code may call back in, and what they do is sent when the outermost call ends.
  let depth = 0;
  client.reenter = (action) => {
    if (depth++ === 0) shell.enter();
    try {
      return action();
    } finally {
      if (--depth === 0) shell.exit();
    }
  };
  const frame = (): void => {
    sender.cadence.roundTripIs(shell.stats.roundTripMs);
    update(client);
  };
  const room: Partial<Room> = {
    world,
    players: client.playerViews,
    objects: client.objectViews,
    stats: shell.stats,
    get status(): Room['status'] {
      return shell.status;
    },
    get me(): Player {
      return ownPlayer(client).view;
    },
    get nowMs(): number {
      return client.reenter(() => client.roomClock.read(client.nowMs, sender.cadence.roundTripMs));
    },
    get data(): Data {
      return client.data;
    },
    get recording(): boolean {
      return !!client.recording;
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
    update: () => client.reenter(frame),
    castShot(origin, direction, options): ReturnType<Room['castShot']> {
      const { scene, me } = client;
      const shot = readShot(origin, direction, options);
      return shootObjects(scene, shot, (object) => passes(scene, shot, me.number, object));
    },
    castRay: (origin, direction, options) => castRay(client.scene, origin, direction, options),
    send: (type, payload) =>
      client.reenter(() => {
        const message = client.messages.pack(world.toServer, type, payload);
        const sends = client.online && !sender.isOverBudget;
        if (sends) sender.send(message);
        return sends;
      }),
    on: (name, listener) => client.events.on(name, listener),
    leave: () => shell.leave(),
  };
  return Object.defineProperties(room, Object.getOwnPropertyDescriptors(merge(client.mechanics, 'api'))) as Room;
}
