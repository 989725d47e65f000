import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';

/** A folder that lasts as long as the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'handhold cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs a command in this process, which is much quicker than starting one, and returns what it printed. */
export async function printedBy(run: (args: string[]) => unknown, ...args: string[]) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await run(args);
    return log.mock.calls.join('\n');
  } finally {
    log.mockRestore();
  }
}
