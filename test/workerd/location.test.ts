import { expect, test, vi } from 'vitest';

// Local workerd has no jurisdictions, so the namespace is a stand-in that records how it is asked.
test('callRoom finds a room as the app does, and never guesses', async () => {
  const asked: unknown[] = [];
  const namespace = (jurisdiction?: string) => ({
    jurisdiction: namespace,
    getByName(name, options) {
      asked.push([jurisdiction, name, options]);
      return { handholdCall: async () => ({ value: '1' }) };
    },
  });
  const env = { ROOMS: namespace() } as never;

  vi.resetModules();
  const fresh = await import('handhold/worker');
  await expect(fresh.callRoom(env, 'a', 'ping')).rejects.toThrow('this Worker has not called roomApp');
  fresh.roomApp({ jurisdiction: 'eu', locationHint: (room) => (room === 'a' ? 'weur' : undefined) });
  expect(await fresh.callRoom(env, 'a', 'ping')).toBe(1);
  fresh.roomApp();
  await expect(fresh.callRoom(env, 'a', 'ping')).rejects.toThrow('different jurisdictions');
  await fresh.callRoom(env, 'b', 'ping', null, {});
  expect(asked).toEqual([
    ['eu', 'a', { locationHint: 'weur' }],
    [undefined, 'b', undefined],
  ]);
});
