import { joinBot } from '../../../tools/cli/bots/bot.ts';

/** The command's own bot, except that a lost connection fails the run. */
export async function joinPlayer(world, url: URL, name: string, motion, onPose) {
  const bot = await joinBot(world, url, { name, motion, onPose });
  let dropped = false;
  bot.room.on('dropped', () => (dropped = true));
  return {
    ...bot,
    id: bot.room.me.id,
    leave() {
      const lost = dropped || bot.room.status !== 'connected';
      bot.room.leave();
      if (lost) throw new Error(`${name} lost its connection`);
    },
  };
}
