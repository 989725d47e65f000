import { box, compound, cylinder } from 'handhold';
import { ALONG_Z } from '../parts.ts';

const button = {
  shape: compound([{ shape: cylinder(0.05, 0.04), rotation: ALONG_Z }]),
  handle: { type: 'button', axis: [0, 0, -1], range: [0, 0.025] },
} as const;

export const panel = {
  kinds: {
    panel: { shape: box(0.95, 0.46, 0.06) },
    lampButton: { ...button, data: { color: '#ff5347', lit: false } },
    tidyButton: button,
  },
  objects: {
    panel: { kind: 'panel', position: [-2.35, 1.45, -3.47] },
    redButton: { kind: 'lampButton', position: [-2.68, 1.36, -3.415] },
    amberButton: { kind: 'lampButton', position: [-2.5, 1.36, -3.415], data: { color: '#ffb72e' } },
    greenButton: { kind: 'lampButton', position: [-2.32, 1.36, -3.415], data: { color: '#3fd07a' } },
    tidyButton: { kind: 'tidyButton', position: [-2.06, 1.36, -3.415] },
  },
} as const;
