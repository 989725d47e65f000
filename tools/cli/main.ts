#!/usr/bin/env node
import { InputError } from './arguments.ts';
import { ownPackage } from './own-package.ts';

const HELP = `Usage: handhold <command> [options]

  init DIR      Write a small working game
  build FILE    Bundle a page, and preload what it will need
  level FILE    Turn a glTF or GLB file into a module that defineWorld takes
  bots URL      Fill a room with moving players, and measure latency and bandwidth
  console URL   Look into a running game's rooms, from a page on this machine

"handhold <command> --help" lists a command's options.`;

// Loaded on demand, so that no command waits for another's libraries.
const COMMANDS = new Map<string, () => Promise<{ help: string; run(args: string[]): Promise<void> | void }>>([
  ['init', () => import('./init/command.ts')],
  ['build', () => import('./build/command.ts')],
  ['level', () => import('./level/command.ts')],
  ['bots', () => import('./bots/command.ts')],
  ['console', () => import('./console/command.ts')],
]);

async function main([name, ...args]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return console.log(ownPackage().manifest.version);
  if (name === 'help' && args[0]) return main([args[0], '--help']);
  if (name === undefined || ['--help', '-h', 'help'].includes(name)) return console.log(HELP);
  const command = await COMMANDS.get(name)?.();
  if (!command) throw new InputError(`there is no command "${name}".\n\n${HELP}`);
  if (args.includes('--help') || args.includes('-h')) return console.log(command.help);
  await command.run(args);
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  // The file system's own messages name the path and the cause. Anything else is a bug, and keeps its stack.
  if (!(error instanceof InputError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(`handhold: ${error.message}`);
  process.exitCode = 1;
}
