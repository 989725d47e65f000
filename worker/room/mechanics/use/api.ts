import { chooseAction } from '../../../../shared/mechanics/use/check.ts';
import { useDefaultsField } from '../../../../shared/mechanics/use/rows.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import type { UseParts, Uses } from './uses.ts';

/** What rules can do about uses, states and owners. */
export function useApi(room: UseParts, uses: Uses): Pick<ServerMechanic, 'objectApi' | 'playerApi'> {
  return {
    objectApi: {
      setState(object, state): void {
        room.lifetime.setState(object, field.oneOf(...settingsOf(object, 'use', 'setState').states)(state, 'state'));
      },
      setUsable(object, usable): void {
        settingsOf(object, 'use', 'setUsable');
        room.setObjectField(object, 'usable', field.flag(usable, 'usable'));
      },
      setOwner(object, id): void {
        const { use } = object;
        if (id !== null && !room.players.has(playerNumber(id)))
          field.expected('setOwner', 'a player in the room, or null', id);
        if (use?.owns && playerNumber(id) !== use.player) room.setObjectField(object, 'use', { ...use, owns: false });
        room.setObjectField(object, 'owner', id === null ? null : playerNumber(id));
      },
    },
    playerApi: {
      startUse(player, id, side): boolean {
        const object = room.scene.byId.get(id);
        if (!object || player.gone || player.awayUntilMs !== null) return false;
        if (object.claim && object.claim.player !== player.number) return false;
        const chosen = side ?? chooseAction(player, object, true).side;
        const action = object.kind.use?.sides[chosen]?.actions.findIndex(({ name }) => name === object.state) ?? -1;
        if (action < 0) return false;
        uses.start(player, object, { id: player.lastNumber + 1, side: chosen, action, forced: true });
        return true;
      },
      cancelUse: (player) => uses.interrupt(player),
      setUseDefaults(player, patch): void {
        useDefaultsField(patch, 'setUseDefaults');
        const entries = Object.entries({ ...player.useDefaults, ...patch }).filter(([, value]) => value !== undefined);
        if (JSON.stringify(entries) === JSON.stringify(Object.entries(player.useDefaults))) return;
        room.setPlayerField(player, 'useDefaults', Object.fromEntries(entries));
      },
    },
  };
}
