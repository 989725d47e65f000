import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe, test } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
const { CHROMIUM, CI } = process.env;
const executablePath = (CHROMIUM ? [CHROMIUM, ...onPath(CHROMIUM)] : NAMES.flatMap(onPath)).find(existsSync);

/** Like `describe`. With no browser the suite is skipped loudly, or fails if one was demanded. */
export function describeInChromium(name, suite) {
  if (executablePath) return describe(name, suite);
  const cause = CHROMIUM
    ? `CHROMIUM is set to ${CHROMIUM}, which does not exist.`
    : 'No Chromium is on PATH. Install one, or set CHROMIUM to its path.';
  if (CI || CHROMIUM) {
    return test(name, () => {
      throw new Error(cause);
    });
  }
  // Vitest hides the console of a file with no test to run.
  process.stderr.write(`\n${'!'.repeat(80)}\nBROWSER TESTS SKIPPED: ${name}\n${cause}\n${'!'.repeat(80)}\n\n`);
  return describe.skip(name, suite);
}

export function launchChromium(moreArgs: string[] = []) {
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--enable-unsafe-swiftshader',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...moreArgs,
    ],
  });
}
