import { defineRules, type ServerRoom } from 'handhold';
import { world } from './world.ts';

function solve(room: ServerRoom<typeof world>, puzzle: string): void {
  const { score, solved } = room.data;
  if (!solved.includes(puzzle)) room.setData({ score: score + 100, solved: [...solved, puzzle] });
}

export const rules = defineRules(world, {
  onStart: (room) => room.setSecret('code', String(1000 + Math.floor(room.random() * 9000))),

  // Spawn points go in turn, which would put a newcomer in with whoever has stayed.
  onJoin(room, { player }) {
    const cell = [...room.players.values()].some(({ id, data }) => id !== player.id && data.cell === 0) ? 1 : 0;
    player.setData({ cell });
    player.teleport(world.definition.spawns[cell]);
  },

  // The hatch gives a view of the other cell, and a view is enough for a teleport.
  canTeleport(_room, { player, position: to }) {
    const from = player.head.position;
    return from[0] * to[0] > 0 || Math.max(from[2], to[2]) < 0;
  },

  onUseFinish(room, { object, player, interrupted }) {
    if (object.id === 'note' && !interrupted) player.send('clue', { code: String(room.secrets.code) });
  },

  steps: {
    askCode: (room) => ({
      message(step, { payload }) {
        if (payload.code === room.secrets.code) return step.finish();
        room.setData({ score: room.data.score - 10 });
        step.interrupt();
      },
    }),
  },

  onStateChange(room, { object }) {
    solve(room, object.id);
    if (object.id === 'keypad') room.objects.get('exit')?.setTravel(1.2, 1000);
  },

  onTravel(room, { object, travel }) {
    if (object.id === 'gate' && travel > 2) solve(room, 'valve');
  },
});
