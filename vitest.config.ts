import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { cloudflareTest } from '@cloudflare/vitest-plugin';
import { defineConfig } from 'vitest/config';
import { OFFLINE_ENV } from './tools/scripts/offline.js';

// For runs that bypass the launcher, such as an editor's.
Object.assign(process.env, OFFLINE_ENV);

const local = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const paths: Record<string, [string]> = JSON.parse(readFileSync(local('tsconfig.json'), 'utf8')).compilerOptions.paths;
const resolve = {
  alias: Object.entries(paths).map(([name, [path]]) => ({ find: new RegExp(`^${name}$`), replacement: local(path) })),
};
// Vitest leaves one core idle, which on two cores doubles the time.
const maxWorkers = Math.min(8, availableParallelism());
const common = { testTimeout: 60_000, hookTimeout: 60_000, setupFiles: ['test/support/setup.ts'] };
/** These replace modules or globals, so each file gets a process of its own. */
const MOCKING = [
  'test/unit/{three,xr,debug,voice,avatars}/*.test.ts',
  'test/scenarios/voice/{forwarding,routes,slow-sfu}.test.ts',
  'test/package/{mini-golf,table-tennis,tutorial}.test.ts',
  'test/scenarios/connections/restarts.test.ts',
];
const INSTALLS = ['test/package/{cli,installed}.test.ts'];

export default defineConfig({
  test: {
    // Rooms log every join and refusal, which matters only when a test fails.
    silent: 'passed-only',
    projects: [
      {
        resolve,
        test: {
          name: 'node',
          include: ['test/{unit,scenarios,sim,package}/**/*.test.ts'],
          exclude: [...INSTALLS, ...MOCKING],
          // Loading the library afresh for each file would take a fifth of the time.
          isolate: false,
          sequence: { groupOrder: 1 },
          maxWorkers,
          ...common,
        },
      },
      {
        resolve,
        test: { name: 'node-mocking', include: MOCKING, sequence: { groupOrder: 1 }, maxWorkers, ...common },
      },
      {
        resolve,
        plugins: [
          cloudflareTest({ wrangler: { configPath: 'test/workerd/game/wrangler.toml' }, remoteBindings: false }),
        ],
        test: {
          name: 'workerd',
          include: ['test/workerd/*.test.ts'],
          sequence: { groupOrder: 1 },
          maxWorkers,
          ...common,
        },
      },
      // The rest are `npm run test:live`. They run on the real clock, so each has the machine to itself.
      { resolve, test: { name: 'installs', include: INSTALLS, sequence: { groupOrder: 2 }, maxWorkers: 2, ...common } },
      {
        resolve,
        test: {
          name: 'sockets',
          include: ['test/workerd/sockets/*.test.ts'],
          sequence: { groupOrder: 3 },
          // They mostly wait.
          maxWorkers: 3,
          ...common,
        },
      },
      {
        resolve,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          fileParallelism: false,
          sequence: { groupOrder: 4 },
          ...common,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
