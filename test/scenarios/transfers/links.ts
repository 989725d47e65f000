import {
  box,
  compound,
  defineRules,
  defineWorld,
  type Rules,
  sphere,
  type World,
  type WorldDefinition,
} from 'handhold';
import type { Room } from 'handhold/client';
import { type SimulatedJoinOptions, simulateRooms } from 'handhold/testing';
import { onTestFinished } from 'vitest';
import { Actor, enter, FLOOR, FLOOR_KIND } from '../support.ts';

const KINDS = {
  floor: FLOOR_KIND,
  putter: {
    shape: box(0.05, 0.05, 0.3),
    grab: {},
    data: { wear: 0 },
    private: { serial: '' },
    showToHolder: true,
    sockets: { tip: { position: [0, 0, -0.2] } },
  },
  gem: { shape: sphere(0.03), body: { mass: 0.05 }, grab: {} },
  ball: { shape: sphere(0.05), body: { mass: 0.2, damping: 3 }, grab: { mode: 'physics' }, damage: { health: 10 } },
  tray: { shape: compound([{ shape: box(0.4, 0.02, 0.4) }]), grab: {} },
  sofa: { shape: box(0.4, 0.2, 0.2), body: { mass: 2 }, grab: { players: 2 } },
} as const;
const COMMON = { holsters: { hip: { position: [0.25, -0.6, 0] } }, playerPrivate: { pin: 0 } } as const;

export const lobby = defineWorld({
  ...COMMON,
  kinds: { ...KINDS, duck: { shape: sphere(0.05), grab: {} }, door: { shape: box(1, 1, 1), zone: {} } },
  objects: {
    floor: FLOOR,
    putter: { kind: 'putter', position: [0.3, 1.2, -0.4], data: { wear: 3 } },
    gem: { kind: 'gem', parent: 'putter', socket: 'tip' },
    ball: { kind: 'ball', position: [2, 0.05, 0] },
    duck: { kind: 'duck', position: [-0.3, 1.2, -0.4] },
    door: { kind: 'door', position: [5, 0.5, 0] },
  },
  playerData: { coins: 0, hat: 'none' },
});

export const hole = defineWorld({
  ...COMMON,
  kinds: KINDS,
  objects: { floor: FLOOR },
  spawns: [
    [10, 0, 10],
    [11, 0, 10],
  ],
  playerData: { coins: 0, strokes: 0 },
  limits: { maxPlayers: 2, awayTimeoutMs: 30_000 },
});

export function changed<W extends World>(world: W, changes: Partial<WorldDefinition>): W {
  return defineWorld({ ...world.definition, ...changes } as WorldDefinition) as never;
}

/** A lobby and a hole, with what their rules hear. */
export async function links(near: Rules<typeof lobby> = {}, far: Rules<typeof hole> = {}, farWorld = hole) {
  const done: { id: string; to: string; error: string | null }[] = [];
  const rules = defineRules(lobby, {
    ...near,
    onTransferDone(room, event) {
      done.push(event);
      near.onTransferDone?.(room, event);
    },
  });
  const sim = await simulateRooms(
    { lobby: { world: lobby, rules }, hole: { world: farWorld, rules: far } },
    { frameHz: 30 },
  );
  onTestFinished(() => sim.dispose());
  const { rooms } = sim;

  /** Has a client follow its transfers, and gives the latest room that it has reached. */
  function follow(client: Room<World>): { name: string | null; room: Room<typeof hole> } {
    const at = { name: null as string | null, room: client as never };
    const listen = (room: Room<World>): unknown =>
      room.on('transferred', async ({ name, join }) => {
        const next = await join(name === 'lobby' ? lobby : farWorld);
        Object.assign(at, { name, room: next });
        listen(next as never);
      });
    listen(client);
    return at;
  }

  return {
    sim,
    done,
    follow,
    near: rooms.lobby,
    far: rooms.hole,
    /** The rooms that have this object in play. */
    where: (uid: string) =>
      Object.entries(rooms).flatMap(([name, room]) =>
        [...room.server.objects.values()].filter((object) => object.uid === uid).map(() => name),
      ),
    /** A player with the putter in her right hand and the ball on her hip. */
    async golfer(options?: SimulatedJoinOptions) {
      const ann = await enter(rooms.lobby, { name: 'Ann', ...options });
      await ann.take('putter');
      rooms.lobby.server.objects.get('ball').attach(ann.id, 'hip');
      await sim.run(100);
      return ann;
    },
    /** Gives a client that has arrived a body. */
    async stand(room: Room<typeof hole>) {
      const actor = new Actor(rooms.hole, room);
      const [x, , z] = actor.onServer.head.position;
      actor.shift([x - actor.where('head')[0], 0, z - actor.where('head')[2]]);
      await sim.run(300);
      return actor;
    },
  };
}
