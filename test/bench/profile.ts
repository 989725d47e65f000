// Profiles the room of 32 inside workerd: node tools/launcher.js test/bench/profile.ts FILE.cpuprofile
import './rooms/meter.ts';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { motionsFor } from '../../tools/cli/bots/motion.ts';
import { benchGame } from './rooms/game.ts';
import { PLAYERS } from './rooms/layout.ts';
import { joinPlayer } from './rooms/player.ts';
import { play } from './rooms/watch.ts';
import { startHandhold } from './rooms/workerd.ts';

const SECONDS = 12;
const [file = 'room.cpuprofile'] = process.argv.slice(2);
const { world } = benchGame();
const server = await startHandhold(PLAYERS, { inspect: true });
try {
  const bots = [];
  for (const [i, motion] of motionsFor(PLAYERS, [], 1).entries())
    bots.push(await joinPlayer(world, server.roomUrl('bench'), `Bot ${i + 1}`, motion, undefined));
  await play(bots, [], server.pid, SECONDS, {
    during: async () => writeFileSync(file, JSON.stringify(await server.profile(() => sleep(1000 * SECONDS)))),
  });
  for (const bot of bots) bot.leave();
  console.log(`Wrote ${file}, which Chrome's DevTools open.`);
} finally {
  await server.stop();
}
