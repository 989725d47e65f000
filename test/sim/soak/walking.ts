import { box, type ServerRoom } from '../../../shared/index.ts';
import type { Feature } from './features.ts';
import type { Trial } from './trial.ts';

/** Two that go to and fro through a gate, away from the yard, and one that goes after the players. */
export const WALKERS = ['porter', 'courier', 'dog'];
const GATE = { x: 9, z: 13, width: 0.8, wing: 3 };

function checkWalls(room: ServerRoom, { fail }: Trial): void {
  for (const { name, head } of room.npcs.values()) {
    const [x, , z] = head.position;
    const aside = Math.abs(x - GATE.x) - GATE.width / 2;
    if (WALKERS.includes(name) && Math.abs(z - GATE.z) < 0.2 && aside > -0.1 && aside < GATE.wing)
      fail('no passing', `${name} is in the fence, at ${head.position}`);
  }
}

/** Each walk is counted in its NPC's data as it begins and as it ends, so one that is lost or ends twice shows. */
function setOut(room: ServerRoom, player: string, hasBodies: boolean): void {
  for (const [i, name] of WALKERS.entries()) {
    const body = name === 'dog' && hasBodies ? { head: { radius: 0.2 }, legs: {} } : undefined;
    const npc = room.addNpc(name, {
      place: name === 'dog' ? [3, 0, 3] : [GATE.x + 1, 0, GATE.z + (i ? 1.5 : -1.5)],
      body,
    });
    if (npc.walking) continue;
    npc.setData({ presses: 0, walks: Number(npc.data.walks ?? 0) + 1 });
    const across = [GATE.x + 1, 0, GATE.z + (npc.head.position[2] > GATE.z ? -1.5 : 1.5)];
    npc.walkTo(name === 'dog' ? (player as never) : across, { speed: 1 + i });
  }
}

export const WALKING: Feature = {
  isOn: (seed) => seed % 5 === 4,
  world: (dice, { playerBody }) =>
    playerBody
      ? {
          playerBody: {
            ...playerBody,
            legs: dice.some({ radius: dice.pick([0.1, 0.2]), height: dice.pick([0.4, 0.8]) }),
          },
        }
      : {},
  build({ kinds, objects, roles }) {
    kinds.fence = { shape: box(GATE.wing, 1.3, 0.1) };
    roles.fence = 'fixture';
    for (const side of [-1, 1])
      objects[`fence${side + 1}`] = {
        kind: 'fence',
        position: [GATE.x + (side * (GATE.width + GATE.wing)) / 2, 0.65, GATE.z],
      };
  },
  rules(trial) {
    const start = (room, { player }): void => setOut(room, player.id, !!trial.world.definition.playerBody);
    return {
      onJoin: start,
      onGrab: start,
      onResume: start,
      onTick: (room) => checkWalls(room as ServerRoom, trial),
      onArrive(_room, { npc, reached }) {
        trial.count(reached ? 'arrived' : 'found no way');
        npc.setData({ ends: Number(npc.data['ends' as never] ?? 0) + 1 } as never);
      },
    };
  },
  check(trial, server) {
    checkWalls(server as ServerRoom, trial);
    for (const { name, data, walking } of (server as ServerRoom).npcs.values())
      if (data.walks !== Number(data.ends ?? 0) + Number(walking))
        trial.fail('settles once', `${name} began ${data.walks} walks, and ${data.ends} have ended`);
  },
};
