import { afterAll, afterEach, expect } from 'vitest';
import { checkErrors, noteError } from './room-errors.ts';

/** These plant bugs on purpose, and read the log themselves. */
const EXEMPT = /\/test\/sim\/(soak|scenes)[^/]*(\/|$)/;

// Every host prints a room's errors. Those of another process or of a page are passed on by whatever started it.
const print = console.error;
console.error = (...printed) => {
  if (!EXEMPT.test(expect.getState().testPath ?? '')) noteError(printed[0]);
  print(...printed);
};
afterEach(checkErrors);
afterAll(checkErrors);
