import { atVault, cabinet, leaf } from '../vault/world.ts';

export const DIGITS = 3;
export const SAFE = { width: 0.5, height: 0.64, openDeg: -100 } as const;

export const safe = {
  kinds: {
    safeBody: { shape: cabinet(SAFE.width, SAFE.height, 0.28) },
    safe: {
      shape: leaf(SAFE.width, SAFE.height, 0),
      use: {
        state: 'locked',
        maxDurationMs: 90_000,
        approach: { to: [0, -1.4, 0.8], durationMs: 350, parallel: true },
        actions: {
          // Only the server knows the code, so only the server may end this step.
          locked: { next: 'open', code: 'keypad', runOn: 'server', prompt: 'Guess the code' },
          open: { next: 'locked', durationMs: 350, prompt: 'Lock the safe' },
        },
        shapes: { open: leaf(SAFE.width, SAFE.height, SAFE.openDeg) },
      },
    },
  },
  objects: {
    safeBody: { kind: 'safeBody', ...atVault(-0.17, 1.4, 0) },
    safe: { kind: 'safe', ...atVault(-0.17, 1.4, 0.31) },
  },
  toObject: { guess: { code: 'number' } },
  toClient: { wrongCode: { guess: 'number', tooLow: 'boolean' } },
} as const;
