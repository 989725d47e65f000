import type { Refusal } from '../../../../shared/api/reasons.ts';
import { actionOf, checkUse, isOwnedByUser, type User } from '../../../../shared/mechanics/use/check.ts';
import { isLedBy } from '../../../../shared/mechanics/use/run.ts';
import type { Data } from '../../../../shared/world/json.ts';
import { readPayload } from '../../../../shared/world/messages.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { RequestHandler, ServerMechanic } from '../../state/mechanic.ts';
import type { Underway, UseParts, Uses } from './uses.ts';

export function useRequests(room: UseParts, uses: Uses): ServerMechanic['requests'] {
  const hold: RequestHandler<'hold', LiveObject> = {
    check: ({ request }) => room.scene.get(request.object) ?? 'ObjectInvalid',
    apply({ player }, object): undefined {
      uses.announceHold(player, object);
    },
  };

  const use: RequestHandler<'use', LiveObject> = {
    check({ player, number, request }): Refusal | LiveObject {
      const object = room.scene.get(request.object);
      const refusal = checkUse(room.scene, userOf(room, player), {
        ...request,
        object,
        sinceLastMs: player.stamps.nowMs - player.usedMs,
        busy: number <= player.lastUseKey || uses.underway.get(player)?.binding === true,
        heldMs: uses.heldMs(player, object),
      });
      return refusal ?? (object as LiveObject);
    },
    allowed({ player, request }, object): boolean {
      const action = actionOf(object, request)?.name as string;
      return room.rules.ask('canUse', { object: object.view, player: player.view, side: request.side, action });
    },
    isAtomic: true,
    apply({ player, number, request }, object): undefined {
      room.undo.keep(player);
      player.usedMs = player.stamps.nowMs;
      uses.start(player, object, { id: number, side: request.side, action: request.action, forced: false });
    },
  };

  /** The user's word that a step has ended, that they give the use up, or that their step code has. */
  const step: RequestHandler<'step', Underway> = {
    // A step that ends after its use did is no news.
    quiet: true,
    check({ player, request }): Refusal | Underway {
      const current = uses.underway.get(player);
      if (current?.run.use.id !== request.id) return 'ObjectInvalid';
      return request.ended === 'cancel' && current.binding ? 'Occupied' : current;
    },
    apply({ player, request }, { run, stepStartedMs }): undefined {
      // The server was the first to finish a predicted approach.
      if (request.ended === 'approach' && run.acting) return;
      const inTime = room.nowMs - stepStartedMs >= (run.current.durationMs ?? 0) - room.world.limits.holdToleranceMs;
      const honest =
        request.ended === (run.acting ? 'action' : 'approach') && isLedBy('predicting', run.current) && inTime;
      if (!honest) uses.interrupt(player);
      else room.rules.later(() => (run.acting ? run.end(false, false) : run.startAction(false)));
    },
  };

  const tell: RequestHandler<'tell', { current: Underway; type: string; payload: Data }> = {
    check({ player, request }): Refusal | { current: Underway; type: string; payload: Data } {
      const sent = readPayload(room.world.toObject, request);
      const object = room.scene.get(request.object);
      const current = uses.underway.get(player);
      if (!object) return 'ObjectInvalid';
      if (current?.object !== object || !isOwnedByUser(object, player.number)) return 'NotOwner';
      const message = room.rules.validate(sent, player.view);
      return message ? { current, ...message } : 'ConditionFailed';
    },
    isAtomic: true,
    apply({ player }, { current, ...message }): undefined {
      room.rules.notify('onTell', { object: current.object.view, player: player.view, message: message as never });
      room.rules.later(() => current.run.deliver(message));
    },
  };

  return { hold, use, step, tell };
}

function userOf(room: UseParts, player: LivePlayer): User {
  return {
    player,
    defaults: player.useDefaults,
    tolerances: room.world.limits,
    isClient: false,
    isExempt: player.npcKey !== null,
    view: player.view,
    data: room.data,
    conditionThrew: (error) => room.journal.failure('ruleFailed', error, { rule: 'condition' }),
  };
}
