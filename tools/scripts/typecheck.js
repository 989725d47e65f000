// Each part of the source is checked against the globals of the places where it runs, and no others.
import { tsc } from './tsc.js';

for (const config of [
  'tsconfig.core.json',
  'tsconfig.client.json',
  'tsconfig.worker.json',
  'tsconfig.json',
  'examples/tsconfig.json',
]) {
  if (tsc('-p', config)) continue;
  console.error(`The errors above are from ${config}.\n`);
  process.exitCode = 1;
}
