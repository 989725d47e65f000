import { afterEach, expect, test, vi } from 'vitest';
import { needsLoopback } from '../../../client-sdk/voice/loopback.ts';

afterEach(() => void vi.unstubAllGlobals());

test.each([
  ['(Windows NT 10.0; Win64; x64) Chrome/140.0.0.0 Safari/537.36', true],
  ['(X11; Linux x86_64) Chrome/140.0.0.0 Safari/537.36', true],
  ['(Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36', false],
  ['(X11; Linux x86_64; Quest 3) OculusBrowser/39.0 Chrome/136.0.0.0 VR Safari/537.36', false],
  ['(X11; Linux x86_64) PicoBrowser/4.0 Chrome/125.0.0.0 Safari/537.36', false],
])('%s needs the echo loopback: %s', (userAgent, needed) => {
  vi.stubGlobal('navigator', { userAgent });
  expect(needsLoopback({ getSettings: () => ({ echoCancellation: true }) })).toBe(needed);
});
