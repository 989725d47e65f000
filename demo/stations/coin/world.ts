import { type RoomObject, sphere } from 'handhold';
import { atVault } from '../vault/world.ts';

export const coin = {
  kinds: {
    coin: {
      shape: sphere(0.11),
      solid: false,
      use: {
        state: 'there',
        priority: 1,
        actions: { there: { next: 'taken', prompt: 'Pick up the coin' } },
        visibleIf: [({ object }: { object: RoomObject }): boolean => object.state === 'there'],
        shapes: { taken: null },
      },
    },
  },
  objects: {
    roomCoin: { kind: 'coin', ...atVault(-1.35, 1.2, -1.5) },
    safeCoin: { kind: 'coin', ...atVault(-0.17, 1.4, 0.14) },
    strongCoin: { kind: 'coin', ...atVault(1.6, 1.2, -1.5), scale: 2 },
  },
  playerData: { coins: 0 },
} as const;
