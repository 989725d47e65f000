import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { tscPath } from '../../tools/scripts/tsc.js';
import { root } from './project.ts';

// Vitest strips types, so `expectTypeOf` and expected errors are checked only here.
test('the tests of inferred types compile, and each error that they expect occurs', () => {
  const args = [tscPath, '-p', 'test/tsconfig.types.json', '--pretty', 'false'];
  expect(spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});
