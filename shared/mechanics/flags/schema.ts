import type { MechanicSchema, StateField } from '../../mechanic.ts';
import { playerId } from '../../scene/scene.ts';
import { flag, index, nullable } from '../../wire/codecs.ts';

declare module '../../scene/state.ts' {
  interface ObjectState {
    /** The player that the rules have named as its owner. */
    owner: number | null;
  }
  interface PlayerState {
    targetable: boolean;
    muted: boolean;
    heardEverywhere: boolean;
  }
}

const stored = (value: boolean): StateField<boolean, unknown, unknown> => ({
  initial: () => value,
  codec: flag,
  lifetime: 'stored',
});

/** What rules can set in any world. So a page has these without the mechanics that act on them. */
export const flagsSchema: MechanicSchema = {
  objectFields: { owner: { initial: () => null, codec: nullable(index), lifetime: 'stored' } },
  playerFields: { targetable: stored(true), muted: stored(false), heardEverywhere: stored(false) },
  objectView: {
    ownedBy: ({ use, owner }) => (use?.owns ? playerId(use.player) : owner === null ? null : playerId(owner)),
  },
  playerView: {
    flying: (player) => player.flying,
    targetable: (player) => player.targetable,
    muted: (player) => player.muted,
    heardEverywhere: (player) => player.heardEverywhere,
  },
};
