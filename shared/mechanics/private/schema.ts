import type { MechanicSchema } from '../../mechanic.ts';
import { shareOf } from '../../scene/shares.ts';
import { isHeld, type SceneObject } from '../../scene/state.ts';
import { data, nullable } from '../../wire/codecs.ts';
import type { Data } from '../../world/json.ts';

declare module '../../scene/state.ts' {
  interface ObjectState {
    /** The keys that the rules have set. Null if the kind has no `private`, and on a client that is not shown it. */
    private: Data | null;
    /** Players by number. */
    shownTo: 'everyone' | readonly number[];
  }
  interface PlayerState {
    private: Data | null;
  }
}

export const NO_PLAYERS: readonly number[] = Object.freeze([]);

export function isShown(object: Pick<SceneObject, 'kind' | 'claim' | 'shownTo'>, viewer: number | null): boolean {
  const { kind, claim, shownTo } = object;
  if (shownTo === 'everyone') return true;
  if (viewer === null) return false;
  return shownTo.includes(viewer) || (!!kind.showToHolder && isHeld(object) && !!shareOf(claim, viewer));
}

export const isEmpty = (values: Data): boolean => Object.keys(values).length === 0;

/** So that a view gives the same object until the data changes. */
const whole = new WeakMap<Data, Data>();

function withFirstValues(first: Data | null, values: Data | null): Data | null {
  if (!first || !values) return null;
  if (isEmpty(values)) return first;
  if (!whole.has(values)) whole.set(values, Object.freeze({ ...first, ...values }));
  return whole.get(values) as Data;
}

export const privateSchema: MechanicSchema = {
  objectFields: {
    private: { initial: () => null, codec: nullable(data), audience: isShown, lifetime: 'stored' },
    shownTo: { initial: () => NO_PLAYERS, lifetime: 'stored' },
  },
  playerFields: {
    private: {
      initial: () => null,
      codec: nullable(data),
      audience: (player, viewer) => viewer === player.number,
      lifetime: 'stored',
    },
  },
  objectView: { private: (object) => withFirstValues(object.kind.private, object.private) },
  playerView: { private: (player, { world }) => withFirstValues(world.playerPrivate, player.private) },
};
