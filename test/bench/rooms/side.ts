import { joinRoom } from '../../../client-sdk/index.ts';
import { joinBot } from '../../../tools/cli/bots/bot.ts';
import { benchGame } from './game.ts';
import { PLAYERS } from './layout.ts';
import { startHandhold } from './workerd.ts';

/** Handhold in the form that the peer's side has, so that one procedure measures both. */
export async function startSide() {
  const { world } = benchGame();
  const server = await startHandhold(PLAYERS);
  const url = server.roomUrl('bench');
  return {
    pid: server.pid,
    enter: () => joinRoom(world, url),
    async joinBot(_index: number, motion, onPose) {
      const { room, trail, frame } = await joinBot(world, url, { motion, onPose });
      return { id: room.me.id, trail, frame, leave: () => room.leave() };
    },
    stop: server.stop,
  };
}
