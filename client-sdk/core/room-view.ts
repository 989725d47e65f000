import type { Player } from '../../shared/api/views.ts';
import { castRay } from '../../shared/scene/rays.ts';
import type { AnyStep } from '../../shared/mechanics/use/run.ts';
import type { Data } from '../../shared/world/json.ts';
import type { Room, RoomStats } from './api.ts';
import { refresh, update } from './client.ts';
import { jointsOf } from './fingers/joints.ts';
import { createHand } from './mechanics/grab/hand.ts';
import { send, tell } from './messages.ts';
import { type Client, type LocalSource, ownPlayer } from './state.ts';
import { teleport } from './mechanics/teleport/index.ts';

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
  const act: Act = (action) =>
    client.reenter(() => {
      refresh(client);
      return action();
    });
  const { prompts, pressing, runs, locking, sender } = client;
  const hands = world.sources.map((name, index) => [name, createHand(client, me.sources[index] as LocalSource, act)]);
  const frame = (): void => {
    sender.cadence.roundTripIs(shell.stats.roundTripMs);
    update(client);
  };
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
      return ownPlayer(client).view;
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
    update: () => client.reenter(frame),
    teleport: (point) => act(() => teleport(client, point)),
    joints: (id, hand) => jointsOf(client, id, hand),
    get prompt(): Room['prompt'] {
      return prompts.current;
    },
    using: {
      get phase(): Room['using']['phase'] {
        return pressing.hold ? 'holding' : runs.phase;
      },
      get object(): string | null {
        return (pressing.hold ?? runs.own)?.object.id ?? null;
      },
      get progress(): number {
        return pressing.progress;
      },
    },
    use: (id) => act(() => pressing.use(id)),
    cancelUse: () => act(() => pressing.cancel()),
    tell: (id, type, payload) => act(() => tell(client, id, type, payload)),
    addStep: (code, create) => void runs.steps.set(code, create as () => AnyStep),
    get lockPool(): readonly string[] {
      return locking.pool;
    },
    lock: (id) => act(() => locking.lock(id)),
    switchTarget: (to = 'next') => act(() => locking.switchTo(to)),
    unlock: () => act(() => locking.unlock()),
    castRay: (origin, direction, options) => castRay(client.scene, origin, direction, options),
    send: (type, payload) => client.reenter(() => send(client, type, payload)),
    on: (name, listener) => client.events.on(name, listener),
    leave: () => shell.leave(),
  };
}
