import type { MechanicSchema } from '../../mechanic.ts';
import { objectId } from '../../scene/scene.ts';
import { flag, index, nullable, struct, type Values } from '../../wire/codecs.ts';

const requests = { sit: struct({ object: nullable(index) }), stand: struct({}) };
const records = { seatChanged: struct({ object: index, player: index, sat: flag }) };

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    /** The player who sits on it, and so has its claim. */
    sitter: number | null;
  }
  interface PlayerState {
    sittingOn: number | null;
  }
}

export const sittingSchema: MechanicSchema = {
  requests,
  records,
  objectFields: { sitter: { initial: () => null, lifetime: 'memory' } },
  playerFields: { sittingOn: { initial: () => null, codec: nullable(index), lifetime: 'stored' } },
  claimant: (object) => object.sitter ?? null,
  playerView: {
    sittingOn: ({ sittingOn = null }, { world }) => (sittingOn === null ? null : objectId(world, sittingOn)),
  },
};
