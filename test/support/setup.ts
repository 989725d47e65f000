import { afterAll, afterEach, expect } from 'vitest';
import { checkErrors, noteError } from './room-errors.ts';

/** These plant bugs on purpose, and read the log themselves. */
const EXEMPT = /\/test\/sim\/(soak|scenes)[^/]*(\/|$)/;

// Every host prints a room's errors. Those of another process or of a page are passed on by whatever started it.
// This runs again for each file that shares a process.
const print = console.error.unwatched ?? console.error;
console.error = (...printed) => {
  if (!EXEMPT.test(expect.getState().testPath ?? '')) noteError(printed[0]);
  print(...printed);
};
console.error.unwatched = print;
afterEach(checkErrors);
afterAll(checkErrors);
