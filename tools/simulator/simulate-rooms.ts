import type { World } from '../../shared/api/definition.ts';
import type { Host } from '../../worker/local/host.ts';
import { type Delivery, nextInstance } from '../../worker/room/host/post.ts';
import type {
  RoomMessage,
  RoomNetwork,
  RoomsSimulation,
  SimulatedRoomOptions,
  SimulateRoomsOptions,
  Simulation,
} from './api.ts';
import { addRoom } from './simulate.ts';
import { Stage } from './stage.ts';

/** Starts several rooms, by name, on one virtual clock, so that they can transfer players and objects. */
export async function simulateRooms<Worlds extends Record<string, World>>(
  given: { readonly [Name in keyof Worlds]: SimulatedRoomOptions<Worlds[Name]> },
  options: SimulateRoomsOptions = {},
): Promise<RoomsSimulation<Worlds>> {
  const stage = await Stage.open(options);
  const { clock, run, settle } = stage;
  const listed = new Map<string, SimulatedRoomOptions>(Object.entries(given));
  const hosts = new Map<string, Host>();
  const rooms: Record<string, Simulation> = {};
  const network: RoomNetwork = { latencyMs: 5, tap: null };

  function hostOf(name: string): Host | undefined {
    if (hosts.has(name)) return hosts.get(name);
    const first = listed.get(nextInstance(name, []) as string);
    const room = listed.get(name) ?? (first && { ...first, storage: undefined });
    if (!room) return undefined;
    const post = { deliver: (to: string, text: string) => deliver(name, to, text) };
    const { host, simulation } = addRoom(stage, room.world, { ...room, roomName: name }, { post, hostOf });
    hosts.set(name, host);
    rooms[name] = simulation;
    return host;
  }

  function carry(message: RoomMessage, arrive: () => void): void {
    for (const delayMs of network.tap?.(message) ?? [network.latencyMs]) clock.at(clock.nowMs + delayMs, arrive);
  }

  function deliver(from: string, to: string, text: string): Promise<Delivery> {
    const { type } = JSON.parse(text);
    return new Promise((resolve, reject) => {
      const host = hostOf(to);
      if (!host) return resolve({ noSuchRoom: `this simulation has no room called ${to}` });
      carry({ from, to, type, isReply: false }, () =>
        host.answer(text, (outcome) =>
          carry({ from: to, to: from, type, isReply: true }, () =>
            'value' in outcome ? resolve({ reply: outcome.value }) : reject(new Error(outcome.problem)),
          ),
        ),
      );
    });
  }

  for (const name of listed.keys()) hostOf(name);
  return {
    get nowMs(): number {
      return clock.nowMs;
    },
    rooms: rooms as never,
    network,
    run,
    settle,
    dispose(): void {
      for (const room of Object.values(rooms)) room.dispose();
    },
  };
}
