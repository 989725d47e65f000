import { cancelledAs } from '../../../../shared/api/reasons.ts';
import { sharesOf } from '../../../../shared/scene/shares.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { LiveSource } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import type { Grips } from './grips.ts';
import type { GrabParts } from './parts.ts';

/** What rules can do about grips. */
export function grabObjectApi(room: GrabParts, grips: Pick<Grips, 'letGo'>): ServerMechanic['objectApi'] {
  return {
    setGrabbable(object, grabbable): void {
      settingsOf(object, 'grab', 'setGrabbable');
      room.setObjectField(object, 'grabbable', field.flag(grabbable, 'grabbable'));
      if (!grabbable) room.ledger.release(object, 'Cancelled');
    },
    setGripPointEnabled(object, name, enabled): void {
      const { points } = settingsOf(object, 'grab', 'setGripPointEnabled');
      const point = points.indexOf(field.pick(points, name, 'grip point'));
      const { closedPoints, claim } = object;
      const closed = field.flag(enabled, 'enabled') ? closedPoints & ~(1 << point) : closedPoints | (1 << point);
      room.setObjectField(object, 'closedPoints', closed);
      for (const share of enabled ? [] : sharesOf(claim)) {
        const owner = room.ledger.owner(share);
        for (const grip of share.grips)
          if (grip.point === point) grips.letGo(owner, owner.sources[grip.source] as LiveSource, 'Cancelled');
      }
    },
  };
}

export function grabPlayerApi({ world }: GrabParts, grips: Pick<Grips, 'letGo'>): ServerMechanic['playerApi'] {
  return {
    cancelGrip(player, name, reason): void {
      const source = player.sources[world.sources.indexOf(field.oneOf(...world.sources)(name, 'source'))];
      grips.letGo(player, source as LiveSource, cancelledAs(reason));
    },
  };
}
