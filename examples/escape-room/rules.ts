import { defineRules, type ServerPlayer, type ServerRoom } from 'handhold';
import { world } from './world.ts';

const WRONG_CODE_COST = 10;
/** In metres. A use starts within 1.8, so there is room to lean back. */
const KEYPAD_REACH = 2.5;

function solve(room: ServerRoom<typeof world>, puzzle: string): void {
  const { score, solved } = room.data;
  if (!solved.includes(puzzle)) room.setData({ score: score + 100, solved: [...solved, puzzle] });
}

function lockUp(room: ServerRoom<typeof world>, player: ServerPlayer<typeof world>, cell: 0 | 1): void {
  const round = Number(room.secrets.round);
  if (player.data.round !== round) player.setPrivate({ code: '' });
  player.setData({ cell, round });
  player.teleport(world.definition.spawns[cell]);
}

function newGame(room: ServerRoom<typeof world>): void {
  room.reset();
  room.setData({ score: 0, solved: [], escaped: false });
  room.setSecret('code', String(1000 + Math.floor(room.random() * 9000)));
  room.setSecret('round', Number(room.secrets.round ?? 0) + 1);
  // They swap cells, so each gets the other's half of the game.
  for (const player of room.players.values()) lockUp(room, player, player.data.cell === 0 ? 1 : 0);
}

export const rules = defineRules(world, {
  onJoin(room, { player }) {
    const partner = [...room.players.values()].find(({ id }) => id !== player.id);
    const isBack = player.data.round === room.secrets.round && !room.data.escaped;
    // A newcomer gets a whole game. Someone who only lost their connection carries on.
    if (!isBack && (!partner || room.data.solved.length > 0)) newGame(room);
    const isSecond = partner ? partner.data.cell === 0 : isBack && player.data.cell === 1;
    lockUp(room, player, isSecond ? 1 : 0);
  },

  // The hatch gives a view of the other cell, and a view is enough for a teleport.
  canTeleport(_room, { player, position: to }) {
    const from = player.head.position;
    return from[0] * to[0] > 0 || Math.max(from[2], to[2]) < 0;
  },

  onUseFinish(room, { object, player, interrupted }) {
    if (interrupted) return;
    if (object.id === 'note') player.setPrivate({ code: String(room.secrets.code) });
    if (object.id === 'bell' && room.data.escaped) newGame(room);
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
