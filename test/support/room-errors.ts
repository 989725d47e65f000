import { expect } from 'vitest';

const logged: { event: string }[] = [];
const expected = new Set<string>();

/** Says that this test makes a room log these events at level `error`. The test fails if one does not come. */
export function expectErrors(...events: string[]): void {
  for (const event of events) expected.add(event);
}

/** Takes whatever was printed as an error. A room's entry is an object, or from a Worker a line of JSON. */
export function noteError(printed): void {
  const entry = typeof printed === 'string' && printed.startsWith('{"level":') ? JSON.parse(printed) : printed;
  if (entry?.level === 'error') logged.push(entry);
}

/** Throws unless the errors since the last check are the expected ones. */
export function checkErrors(): void {
  const entries = logged.splice(0);
  const unexpected = entries.filter(({ event }) => !expected.has(event));
  const missing = [...expected].filter((event) => !entries.some((entry) => entry.event === event));
  expected.clear();
  if (unexpected.length > 0)
    expect.fail(`A room logged ${unexpected.length} unexpected errors. The first: ${JSON.stringify(unexpected[0])}`);
  if (missing.length > 0) expect.fail(`No room logged the expected error ${missing.join(', ')}`);
}
