import { JoinError } from 'handhold/client';
import { afterEach, expect, test, vi } from 'vitest';
import { joinRemembered } from '../../../client-sdk/remember.ts';

afterEach(() => vi.unstubAllGlobals());

const room = { resumeToken: 'new', on: () => () => {} };

test('a token that the room has forgotten gives a new player, and any other failure stands', async () => {
  vi.stubGlobal('sessionStorage', { getItem: () => 'old' });
  const failing = (reason) => async (token) => (token ? Promise.reject(new JoinError(reason, '')) : room);
  expect(await joinRemembered('/rooms/a', failing('Unauthorized'))).toBe(room);
  await expect(joinRemembered('/rooms/a', failing('RoomFull'))).rejects.toThrow('RoomFull');
});

test('a page whose storage is blocked still joins', async () => {
  const blocked = () => {
    throw new DOMException('denied', 'SecurityError');
  };
  vi.stubGlobal('sessionStorage', { getItem: blocked, setItem: blocked, removeItem: blocked });
  vi.stubGlobal('document', new EventTarget());
  expect(await joinRemembered('/rooms/a', async () => room)).toBe(room);
});
