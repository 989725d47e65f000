import { defineWorld, sphere } from 'handhold';
import { hostRoom } from 'handhold/local';
import { simulate } from 'handhold/testing';
import { describe, expect, test } from 'vitest';
import { checkErrors, expectErrors } from '../support/room-errors.ts';

const world = defineWorld({ kinds: { gem: { shape: sphere(0.05) } }, objects: {} });
const rules = {
  onJoin() {
    throw new Error('a bug in the game');
  },
};

describe.each([
  ['a simulated room', async () => (await simulate(world, { rules })).join()],
  ['a local room', async () => (await hostRoom(world, { rules })).leave()],
])("an error in %s's log", (_, open) => {
  test.fails('fails a test that asserts nothing about it', async () => void (await open()));

  test('is reported, though another was expected', async () => {
    expectErrors('physicsFailed');
    await open();
    expect(checkErrors).toThrow(/unexpected.*a bug in the game/);
  });

  test('passes a test that expects it', async () => {
    expectErrors('ruleFailed');
    await open();
    expect(checkErrors).not.toThrow();
  });
});

test.fails('an expected error that does not come fails the test', () => expectErrors('ruleFailed'));
