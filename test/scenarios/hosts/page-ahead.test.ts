import { joinRoom } from 'handhold/client';
import { afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { loadMechanics } from '../../../client-sdk/core/mechanics/index.ts';
import { world } from '../connections/hall.ts';

/** A room that never gets the deploy. */
class OldRoomSocket extends EventTarget {
  constructor() {
    super();
    const closed = Object.assign(new Event('close'), { code: 4400, reason: 'ServerOutOfDate: protocol 0' });
    setTimeout(() => this.dispatchEvent(closed), 10);
  }
  close() {}
}

// An import takes real time, which the fake clock would race.
beforeAll(() => loadMechanics());

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  vi.stubGlobal('WebSocket', OldRoomSocket);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

async function refusalAfter(...durationsMs: number[]) {
  let reason: string | null = null;
  joinRoom(world, 'ws://127.0.0.1/rooms/a').catch((error) => (reason = error.reason));
  const seen = [];
  for (const durationMs of durationsMs) {
    await vi.advanceTimersByTimeAsync(durationMs);
    seen.push(reason);
  }
  return seen;
}

test('a page with no onWaiting outwaits a deferred deploy, and warns in its console', async () => {
  vi.stubGlobal('document', {});
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  expect(await refusalAfter(330_000, 70_000)).toEqual([null, 'ServerOutOfDate']);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('protocol 0'));
});

test('a script with no onWaiting is refused at once', async () => {
  expect(await refusalAfter(20)).toEqual(['ServerOutOfDate']);
});
