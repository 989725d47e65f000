import type { Room } from 'handhold/client';
import { onTestFinished, vi } from 'vitest';
import type { world } from './game.ts';

export type Client = Room<typeof world>;

/** One fresh room on some host. Every client is given frames until the test ends. */
export interface Stage {
  join(): Promise<Client>;
  settle<T>(promise: Promise<T>): Promise<T>;
  /** Lets time pass until the assertions hold. */
  until(check: () => void): Promise<void>;
}

export function realTimeStage(connect: () => Promise<Client>): Stage {
  const clients: Client[] = [];
  const frames = setInterval(() => {
    for (const client of clients) client.update();
  }, 14);
  onTestFinished(() => {
    clearInterval(frames);
    for (const client of clients) client.leave();
  });
  return {
    async join() {
      const client = await connect();
      clients.push(client);
      return client;
    },
    settle: (promise) => promise,
    // The limit only matters when a test fails.
    until: (check) => vi.waitFor(check, { timeout: 25_000, interval: 10 }),
  };
}
