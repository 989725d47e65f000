// Emits JavaScript and declarations, file for file. It is also `prepare`, so it has to run on Node 20.
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildAFrameModule, buildAFrameScript } from './build-aframe.js';
import { buildConsole } from './build-console.js';
import { root, tsc } from './tsc.js';

const outDir = process.argv[2] ? resolve(process.argv[2]) : join(root, 'dist');
if (!process.argv[2]) rmSync(outDir, { recursive: true, force: true });
if (!tsc('-p', 'tsconfig.build.json', '--outDir', outDir)) process.exit(1);
await Promise.all([buildAFrameModule(outDir), buildAFrameScript(outDir), buildConsole(outDir)]);

const template = 'tools/cli/init/template';
cpSync(join(root, template), join(outDir, template), { recursive: true });
chmodSync(join(outDir, 'tools/cli/main.js'), 0o755);
