import { box, compound, cylinder, defineWorld, sphere } from 'handhold';
import { level } from './level.ts';

const doorway = box(1.2, 2.6, 0.1);
const wheel = compound([{ shape: cylinder(0.3, 0.05), rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] }]);

export const world = defineWorld({
  ...level,
  kinds: {
    ...level.kinds,
    door: {
      shape: doorway,
      use: {
        state: 'locked',
        actions: { locked: { next: 'open', durationMs: 500, prompt: 'Unlock' } },
        usableIf: [({ held }) => held.some(({ kind }) => kind === 'key')],
        shapes: { open: null },
      },
    },
    valve: {
      shape: wheel,
      grab: { hands: 2 },
      handle: { type: 'wheel', axis: [0, 0, 1], range: [0, Math.PI], bothHands: true },
    },
    gate: { shape: doorway, handle: { type: 'slider', axis: [0, 1, 0], range: [0, 2.2] } },
    note: { shape: box(0.28, 0.36, 0.02), use: { state: 'pinned', actions: { pinned: { prompt: 'Read' } } } },
    keypad: {
      shape: box(0.4, 0.62, 0.05),
      use: {
        state: 'locked',
        maxDurationMs: 60_000,
        actions: { locked: { next: 'open', code: 'askCode', runOn: 'server', prompt: 'Enter the code' } },
      },
    },
    exit: { shape: doorway, handle: { type: 'slider', axis: [1, 0, 0], range: [0, 1.2] } },
    garden: { shape: box(8, 2, 3.6), zone: { tags: [] } },
    bell: {
      shape: sphere(0.15),
      use: {
        state: 'hung',
        actions: { hung: { prompt: 'Play again' } },
        usableIf: [({ data }) => data.escaped === true],
      },
    },
  },
  objects: { ...level.objects, valve: { ...level.objects.valve, drives: 'gate' } },
  data: { score: 0, solved: [], escaped: false },
  playerData: { cell: -1, round: 0 },
  playerPrivate: { code: '' },
  messages: {
    toObject: { digits: { code: 'string' } },
    toClient: { wrongCode: { cost: 'number' } },
  },
  limits: { maxPlayers: 2 },
});
