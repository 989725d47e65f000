import { joinRoom } from '../../../client-sdk/index.ts';
import { benchGame } from './game.ts';
import { PLAYERS } from './layout.ts';
import { joinPlayer } from './player.ts';
import { startHandhold } from './workerd.ts';

/** Handhold in the form that the peer's side has, so that one procedure measures both. */
export async function startSide() {
  const { world } = benchGame();
  const server = await startHandhold(PLAYERS);
  const url = server.roomUrl('bench');
  return {
    pid: server.pid,
    enter: () => joinRoom(world, url),
    joinBot: (index: number, motion, onPose) => joinPlayer(world, url, `Bot ${index + 1}`, motion, onPose),
    stop: server.stop,
  };
}
