import { vi } from 'vitest';
import '../../examples/mini-golf/game.test.ts';

// The game's own tests, imported above, are written for Node's runner, as those of a new game are.
vi.mock('node:test', () => import('vitest'));
