import type { Answer } from '../../shared/api/reasons.ts';
import type { Player } from '../../shared/api/views.ts';
import { castRay } from '../../shared/scene/rays.ts';
import { playerNumber } from '../../shared/scene/scene.ts';
import type { AnyStep } from '../../shared/use/run.ts';
import { type Data, jsonBytes } from '../../shared/world/json.ts';
import { MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { packMessage } from '../../shared/world/messages.ts';
import type { Room, RoomStats } from './api.ts';
import { refresh, update } from './client.ts';
import { createHand } from './grab/hand.ts';
import { type Client, findPlayer, type LocalSource } from './state.ts';
import { teleport } from './teleport.ts';

/** The most that a message needs besides its payload, poses included. */
const ENVELOPE_BYTES = 512;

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
  const { pressing, runs, locking, prediction, sender } = client;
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
      sender.fingers[0]?.set((me.sources[0] as LocalSource).raw, poses.left?.joints);
      sender.fingers[1]?.set((me.sources[1] as LocalSource).raw, poses.right?.joints);
    },
    update: () => client.reenter(frame),
    teleport: (point) => act(() => teleport(client, point)),
    joints(id, name): Float32Array | null {
      const player = findPlayer(client, playerNumber(id));
      const hand = name === 'left' ? 0 : 1;
      const pose = player?.view.pose(name);
      if (!player || !pose) return null;
      if (player.number !== me.number) return player.fingers[hand]?.read(pose, player.playout.timeMs) ?? null;
      return sender.fingers[hand]?.tracked ? sender.fingers[hand].inRoom : null;
    },
    get prompt(): Room['prompt'] {
      return pressing.prompt;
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
    tell(id, type, payload): Promise<Answer<string>> {
      const object = client.scene.byId.get(id);
      const message = packMessage(world.toObject, type, payload);
      const intent = { type: 'tell', source: null, target: id } as const;
      const refusal = !object
        ? 'ObjectInvalid'
        : object.use?.owns && object.use.player === me.number
          ? null
          : 'NotOwner';
      checkSize(type, message);
      return act(() =>
        refusal && client.checks
          ? prediction.refuse(intent, refusal)
          : prediction.submit(intent, { ...message, type: 'tell', object: object?.index ?? null }),
      );
    },
    addStep: (code, create) => void runs.steps.set(code, create as () => AnyStep),
    get lockPool(): readonly string[] {
      return locking.pool;
    },
    lock: (id) => act(() => locking.lock(id)),
    switchTarget: (to = 'next') => act(() => locking.switchTo(to)),
    unlock: () => act(() => locking.unlock()),
    castRay: (origin, direction, options) => castRay(client.scene, origin, direction, options),
    send(type, payload): boolean {
      const message = packMessage(world.toServer, type, payload);
      checkSize(type, message);
      if (client.online) act(() => client.sender.send(message));
      return client.online;
    },
    on: (name, listener) => client.events.on(name, listener),
    leave: () => shell.leave(),
  };
}

/** The room would close the connection over it. */
function checkSize(type: string, { payload }: { payload: Data }): void {
  const bytes = jsonBytes(payload);
  const limit = MAX_MESSAGE_BYTES - ENVELOPE_BYTES;
  if (bytes > limit)
    throw new RangeError(`${type}: MessageTooLarge: ${bytes} bytes as JSON, and the limit is ${limit}`);
}
