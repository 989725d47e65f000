import { box, defineWorld, sphere } from '../../../shared/index.ts';

/** Two rooms of this pass a player with a ball back and forth. */
export const world = defineWorld({
  kinds: { floor: { shape: box(20, 0.2, 20) }, ball: { shape: sphere(0.05), grab: {} } },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] } },
  messages: { toServer: { ball: {}, go: { to: 'string' } } },
});

export const rules = {
  messages: {
    ball: (room) => void room.spawn('ball', { position: [0.2, 1.3, -0.3] }),
    go: (room, { player, payload }) => void room.transfer([player], payload.to),
  },
};
