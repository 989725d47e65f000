import { LOCK_REASONS } from '../../api/reasons.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import { refId } from '../../scene/refs.ts';
import { bits, flag, index, list, nullable, oneOf, struct, type Values } from '../../wire/codecs.ts';

const ref = nullable(index);

const requests = { lock: struct({ target: ref, seenMs: bits(16) }), unlock: struct({}) };

const records = { lockChanged: struct({ player: index, target: ref, previous: ref, reason: oneOf(LOCK_REASONS) }) };

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    targetable: boolean;
  }
  interface PlayerState {
    lockTarget: number | null;
    softTarget: number | null;
    /** The refs that the player could lock on to, in rising order, so that a change of rank alone costs no bytes. */
    lockPool: readonly number[];
  }
}

export const lockSchema: MechanicSchema = {
  requests,
  records,
  objectFields: {
    targetable: { initial: ({ kind }) => kind.target !== null, codec: flag, lifetime: 'stored' },
  },
  playerFields: {
    lockTarget: { initial: () => null, codec: ref, lifetime: 'memory' },
    softTarget: { initial: () => null, codec: ref, lifetime: 'hibernation' },
    lockPool: {
      initial: () => [],
      codec: list(index, 64),
      audience: (player, viewer) => viewer === player.number,
      lifetime: 'hibernation',
    },
  },
  objectView: { targetable: (object) => object.targetable },
  playerView: {
    lockTarget: (player, scene) => refId(scene, player.lockTarget ?? null),
    softTarget: (player, scene) => refId(scene, player.softTarget ?? null),
  },
};
