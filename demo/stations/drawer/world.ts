import { box, compound, hull } from 'handhold';

export const drawer = {
  kinds: {
    drawer: {
      shape: compound([
        { shape: box(0.56, 0.17, 0.025), position: [0, 0, 0.26] },
        { shape: box(0.2, 0.025, 0.04), position: [0, 0, 0.29] },
        { shape: box(0.5, 0.015, 0.5), position: [0, -0.07, 0] },
        { shape: box(0.015, 0.13, 0.5), position: [-0.25, -0.01, 0] },
        { shape: box(0.015, 0.13, 0.5), position: [0.25, -0.01, 0] },
        { shape: box(0.5, 0.13, 0.015), position: [0, -0.01, -0.25] },
      ]),
      grab: {},
      handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.42] },
      sockets: { cushion: { position: [0, -0.015, 0], accepts: ['gem'] } },
    },
    gem: {
      shape: hull([
        [0.05, 0, 0],
        [-0.05, 0, 0],
        [0, 0.045, 0],
        [0, -0.045, 0],
        [0, 0, 0.05],
        [0, 0, -0.05],
      ]),
      body: { mass: 0.15 },
      grab: {},
    },
  },
  objects: {
    drawer: { kind: 'drawer', position: [-2.55, 0.75, -3.08] },
    gem: { kind: 'gem', parent: 'drawer', socket: 'cushion' },
  },
} as const;
