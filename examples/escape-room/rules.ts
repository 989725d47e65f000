import { defineRules, type ServerRoom } from 'handhold';
import { world } from './world.ts';

const WRONG_CODE_COST = 10;
/** In metres. A use starts within 1.8, so there is room to lean back. */
const KEYPAD_REACH = 2.5;

function chooseCode(room: ServerRoom<typeof world>): void {
  room.setSecret('code', String(1000 + Math.floor(room.random() * 9000)));
}

function solve(room: ServerRoom<typeof world>, puzzle: string): void {
  const { score, solved } = room.data;
  if (!solved.includes(puzzle)) room.setData({ score: score + 100, solved: [...solved, puzzle] });
}

function playAgain(room: ServerRoom<typeof world>): void {
  const { objects, spawns } = world.definition;
  chooseCode(room);
  room.setData({ score: 0, solved: [], escaped: false });
  for (const id of ['door', 'keypad'] as const) room.objects.get(id)?.setState('locked');
  for (const id of ['valve', 'exit'] as const) room.objects.get(id)?.setTravel(0);
  room.objects.get('key')?.move({ position: objects.key.position, rotation: [0, 0, 0, 1] });
  for (const player of room.players.values()) {
    // They swap cells, so each gets the other's half of the game.
    const cell = player.data.cell === 0 ? 1 : 0;
    player.setData({ cell });
    player.teleport(spawns[cell]);
  }
}

export const rules = defineRules(world, {
  onStart: chooseCode,

  // Spawn points go in turn, which would put a newcomer in with whoever has stayed.
  onJoin(room, { player }) {
    const cell = [...room.players.values()].some(({ id, data }) => id !== player.id && data.cell === 0) ? 1 : 0;
    player.setData({ cell });
    player.teleport(world.definition.spawns[cell]);
    // Whoever comes after an ending gets a whole game.
    if (room.data.escaped) playAgain(room);
  },

  // The hatch gives a view of the other cell, and a view is enough for a teleport.
  canTeleport(_room, { player, position: to }) {
    const from = player.head.position;
    return from[0] * to[0] > 0 || Math.max(from[2], to[2]) < 0;
  },

  onUseFinish(room, { object, player, interrupted }) {
    if (interrupted) return;
    if (object.id === 'note') player.send('clue', { code: String(room.secrets.code) });
    if (object.id === 'bell' && room.data.escaped) playAgain(room);
  },

  steps: {
    askCode: (room) => ({
      message(step, { payload }) {
        if (payload.code === room.secrets.code) return step.finish();
        room.setData({ score: room.data.score - WRONG_CODE_COST });
        step.player.send('wrongCode', { cost: WRONG_CODE_COST });
      },
      // Walking away does not end a use by itself.
      update(step) {
        const [from, to] = [step.player.head.position, step.object.position];
        if (Math.hypot(from[0] - to[0], from[2] - to[2]) > KEYPAD_REACH) step.interrupt();
      },
    }),
  },

  onStateChange(room, { object }) {
    if (object.state !== 'open') return;
    solve(room, object.id);
    if (object.id === 'keypad') room.objects.get('exit')?.setTravel(1.2, 1000);
  },

  onTravel(room, { object, travel }) {
    if (object.id === 'gate' && travel > 2) solve(room, 'valve');
  },

  onEnter(room) {
    if (room.inside('garden').players.length === 2) room.setData({ escaped: true });
  },
});
