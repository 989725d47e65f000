import { isShown, NO_PLAYERS } from '../../../../shared/mechanics/private/schema.ts';
import { playerId, playerNumber } from '../../../../shared/scene/scene.ts';
import { sharesOf } from '../../../../shared/scene/shares.ts';
import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { copyData, type Data, isPlainObject, sameData } from '../../../../shared/world/json.ts';
import type { Parts } from '../../core.ts';
import { MAX_PRIVATE_BYTES, sizeOf, Total } from '../../rules/data-totals.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';

type PrivateParts = Parts<'scene' | 'world' | 'players' | 'changes' | 'setObjectField' | 'setPlayerField'>;

const MAX_SHOWN_TO = 1000;
const NOTHING_SET: Data = Object.freeze({});

const playerField: field.Field<number> = (value, path) => {
  const number = playerNumber(field.text(value, path));
  const isId = number >= 1 && playerId(number) === value;
  return isId ? field.count(number, path) : field.expected(path, "a player's id", value);
};

/** Data that only some may see. The field table's `audience` keeps it off the other sockets. */
export function createPrivate(room: PrivateParts): ServerMechanic {
  const { scene, world, changes } = room;
  const total = new Total("objects' private data", MAX_PRIVATE_BYTES, () =>
    [...scene.objects.values()].reduce((bytes, object) => bytes + (object.private ? sizeOf(object.private) : 0), 0),
  );

  // Null is what a client has until it is shown more, so the room's own copy must differ from that.
  function startObject(object: LiveObject): void {
    if (object.kind.private) object.private ??= NOTHING_SET;
  }

  function startPlayer(player: LivePlayer): void {
    if (world.playerPrivate) player.private ??= NOTHING_SET;
  }

  return {
    objectApi: {
      setPrivate(object, patch): void {
        settingsOf(object, 'private', 'setPrivate');
        const before = object.private as Data;
        const next = patched(before, patch);
        if (object.destroyed || next === before) return;
        total.allow(sizeOf(next) - sizeOf(before));
        room.setObjectField(object, 'private', next);
      },
      showTo(object, audience): void {
        settingsOf(object, 'private', 'showTo');
        const next = audienceFrom(audience);
        const { kind, claim, shownTo } = object;
        if (object.destroyed || String(next) === String(shownTo)) return;
        changes.audience(object, 'private', (viewer) => isShown({ kind, claim, shownTo }, viewer));
        room.setObjectField(object, 'shownTo', next);
      },
    },
    playerApi: {
      setPrivate(player, patch): void {
        if (!world.playerPrivate) throw new TypeError('setPrivate: the world has no `playerPrivate`');
        room.setPlayerField(player, 'private', patched(player.private ?? NOTHING_SET, patch));
      },
    },
    onLoad(): void {
      for (const object of scene.objects.values()) startObject(object);
      for (const player of room.players.values()) startPlayer(player);
    },
    onSpawn: startObject,
    onReset(object): void {
      if (!object.kind.private) return;
      object.view.showTo('nobody');
      room.setObjectField(object, 'private', NOTHING_SET);
    },
    onConnect: startPlayer,
    onClaimChange(object, claim): void {
      const { kind, shownTo } = object;
      if (kind.showToHolder && holdersOf(claim) !== holdersOf(object.claim))
        changes.audience(object, 'private', (viewer) => isShown({ kind, claim, shownTo }, viewer));
    },
  };
}

/** Returns `values` itself if nothing changes. */
function patched(values: Data, patch: unknown): Data {
  // Errors are logged, so this one does not say what it got.
  if (!isPlainObject(patch)) throw new TypeError('setPrivate: expected an object');
  const next = copyData({ ...values, ...patch }, 'private');
  return sameData(values, next) ? values : next;
}

function audienceFrom(audience: unknown): LiveObject['shownTo'] {
  if (audience === 'everyone') return audience;
  if (audience === 'nobody') return NO_PLAYERS;
  if (!Array.isArray(audience)) field.expected('showTo', '"everyone", "nobody" or a list of players\' ids', audience);
  const numbers = new Set(field.listOf(playerField, 0, MAX_SHOWN_TO)(audience, 'showTo'));
  return numbers.size > 0 ? [...numbers].sort((a, b) => a - b) : NO_PLAYERS;
}

function holdersOf(claim: Claim | null): string {
  return isHeld({ claim }) ? `${sharesOf(claim).map(({ player }) => player)}` : '';
}
