// Emits JavaScript and declarations, file for file. It is also `prepare`, so it has to run on Node 20.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, tsc } from './tsc.js';

const outDir = process.argv[2] ? resolve(process.argv[2]) : join(root, 'dist');
if (!process.argv[2]) rmSync(outDir, { recursive: true, force: true });
process.exitCode = tsc('-p', 'tsconfig.build.json', '--outDir', outDir) ? 0 : 1;
