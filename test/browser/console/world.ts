import { box, defineWorld } from 'handhold';

export const MARKUP = '<img src=x onerror=alert(1)>';

export const world = defineWorld({
  kinds: { floor: { shape: box(12, 0.2, 12) } },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] } },
  data: { [MARKUP]: MARKUP },
});
