import type { Player, RoomObject } from '../../api/views.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import { playerId } from '../../scene/scene.ts';
import { amount, type Codec, data, flag, index, nullable, oneOf, struct, type Values } from '../../wire/codecs.ts';
import { NEVER } from '../../world/limits.ts';

/** A use that is under way. Its player has the object's claim. It is replaced, never changed. */
export interface Use {
  readonly player: number;
  /** The key of the request that made it. */
  readonly id: number;
  readonly side: number;
  readonly action: number;
  readonly acting: boolean;
  /** The rules started it. */
  readonly forced: boolean;
  /** Its player owns the object for now. */
  readonly owns: boolean;
}

/** What one player's uses go by when a kind does not say. */
export interface UseDefaults {
  readonly holdMs?: number;
  readonly facingDeg?: number;
}

const use: Codec<Use> = struct({
  player: index,
  id: index,
  side: index,
  action: index,
  acting: flag,
  forced: flag,
  owns: flag,
});

const requests = {
  hold: struct({ object: index }),
  use: struct({ object: nullable(index), side: index, action: index }),
  step: struct({ id: index, ended: oneOf(['approach', 'action', 'cancel', 'abort']) }),
  tell: struct({ object: nullable(index), kind: index, payload: data }),
};

const records = {
  useStarted: struct({ object: index, use }),
  /** Only after an approach that the action had to wait for. */
  actionStarted: struct({ object: index }),
  useFinished: struct({ object: index, interrupted: flag }),
};

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    use: Use | null;
    usable: boolean;
  }
  interface PlayerState {
    /** The id of the player's last use, and the time stamp of the last one that they asked for. */
    lastUseKey: number;
    usedMs: number;
    useDefaults: UseDefaults;
    /** The indexes of the objects whose `use` names the player. A client may briefly show two. */
    inUse: readonly number[];
  }
}

function phaseOf({ acting }: Use): 'moving' | 'acting' {
  return acting ? 'acting' : 'moving';
}

export const useSchema: MechanicSchema = {
  requests,
  records,
  objectFields: {
    use: { initial: () => null, codec: nullable(use), lifetime: 'memory' },
    usable: { initial: ({ kind }) => kind.use?.usable ?? false, codec: flag, lifetime: 'stored' },
  },
  playerFields: {
    lastUseKey: { initial: () => 0, lifetime: 'hibernation' },
    usedMs: { initial: () => NEVER, lifetime: 'hibernation' },
    useDefaults: {
      initial: () => ({}),
      codec: struct({}, { holdMs: amount, facingDeg: amount }),
      audience: (player, viewer) => viewer === player.number,
      lifetime: 'stored',
    },
    inUse: { initial: () => [], lifetime: 'memory' },
  },
  claimant: (object) => object.use?.player ?? null,
  playerView: {
    using({ inUse = [] }, scene): Player['using'] {
      const object = scene.get(inUse.at(-1));
      return object?.use ? { object: object.id, phase: phaseOf(object.use) } : null;
    },
  },
  objectView: {
    usable: (object) => object.usable,
    usedBy: (object) => object.use && playerId(object.use.player),
    use({ use, kind }): RoomObject['use'] {
      const action = use && kind.use?.sides[use.side]?.actions[use.action];
      if (!use || !action) return null;
      return {
        id: use.id,
        side: use.side,
        action: action.name,
        next: action.next,
        phase: phaseOf(use),
      };
    },
  },
};
