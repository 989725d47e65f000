import { box } from 'handhold';
import { atVault, cabinet } from '../vault/world.ts';

export const scanner = {
  kinds: {
    scanner: {
      shape: box(0.26, 0.36, 0.04),
      use: {
        state: 'idle',
        holdMs: 1200,
        actions: {
          idle: { next: 'passed', prompt: 'Scan your hand to open the case' },
          passed: { next: 'idle', prompt: 'Scan your hand to shut the case' },
        },
      },
    },
    keyCase: { shape: cabinet(0.36, 0.44, 0.16), sockets: { hook: { position: [0, 0, 0.08], accepts: ['key'] } } },
    // Only the rules change its state.
    glass: {
      shape: box(0.34, 0.42, 0.02),
      use: { state: 'shut', states: ['open'], shapes: { open: null } },
    },
  },
  objects: {
    scanner: { kind: 'scanner', ...atVault(0.8, 1.35, 0.02) },
    keyCase: { kind: 'keyCase', ...atVault(0.41, 1.35, 0) },
    glass: { kind: 'glass', ...atVault(0.41, 1.35, 0.17) },
  },
} as const;
