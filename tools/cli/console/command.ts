import { once } from 'node:events';
import { numberOption, parseCommand } from '../arguments.ts';
import { pageFiles } from './files.ts';
import { Game, parseAddress } from './game.ts';
import { findSecret } from './secret.ts';
import { serveConsole } from './server.ts';

export const help = `Usage: handhold console URL [options]

Serves a page on this machine that shows a game's rooms, through its admin routes. URL is the game's, such as
http://localhost:8787 or https://game.example, or one room's. It takes ADMIN_SECRET from the environment, or else
from .dev.vars. Ctrl-C stops it.

  --port N   The page's port (default: any free one)`;

export async function run(args: string[]): Promise<void> {
  const { url, notes, close } = await openConsole(args);
  console.log([...notes, `The console is at ${url}`, 'Keep that address to yourself. Ctrl-C stops it.'].join('\n'));
  await once(process, 'SIGINT');
  close();
}

/** Checks that the game takes the secret, and then serves the page. */
export async function openConsole(args: string[]): Promise<{ url: string; notes: string[]; close(): void }> {
  const { operand, values } = parseCommand('console URL', args, { port: { type: 'string', default: '0' } });
  const port = numberOption('port', values.port, 0, 65_535, true);
  const { base, room } = parseAddress(operand);
  const game = new Game(base, findSecret());
  const notes = await game.check();
  const { url, close } = await serveConsole(game, await pageFiles(), port);
  return { url: room ? `${url}#${room}` : url, notes, close };
}
