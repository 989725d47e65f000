import type { Refusal } from '../../shared/api/reasons.ts';
import { objectId, playerId } from '../../shared/scene/scene.ts';
import type { Packet } from '../../shared/wire/packets.ts';
import type { Request } from '../../shared/wire/upstream.ts';
import type { Parts } from './core.ts';
import { type PoseParts, takePacket } from './poses/packets.ts';
import type { LivePlayer } from './state/live-player.ts';
import type { RequestContext, RequestHandler } from './state/mechanic.ts';

export type RequestParts = PoseParts & Parts<'leaving' | 'rules' | 'changes' | 'stayAwake'>;
type Refused = { readonly reason: Refusal; readonly message?: string };
type Handler = RequestHandler<Request['type']>;

/** Takes the attached poses, checks, asks the rules, applies and answers. */
export function handleRequest(
  room: RequestParts,
  player: LivePlayer,
  number: number,
  request: Request,
  poses: Packet,
): Refused | null {
  const packet = takePacket(room, player, poses, 'source' in request ? request.source : null);
  if (!('source' in request)) player.lastNumber = Math.max(player.lastNumber, number);
  player.activeMs = room.nowMs;
  room.stayAwake();
  // Rules hear of what the poses caused first, so that a failure below is this request's own.
  room.rules.flush();
  if (player.gone) return { reason: 'Disconnected' };
  const handler = handlerOf(room, request.type);
  const refused = run(room, handler, { player, number, request, packet });
  room.changes.sendTo(player, { type: 'answer', refusal: refused?.reason ?? null, message: refused?.message });
  room.journal.count('requests');
  if (refused) room.journal.countRefusal(player, refused.reason);
  const index = 'object' in request ? request.object : null;
  if (refused && !(typeof handler.quiet === 'function' ? handler.quiet(index) : handler.quiet)) {
    const object = index === null ? null : objectId(room.world, index);
    room.journal.log('info', 'refused', {
      request: request.type,
      ...refused,
      player: playerId(player.number),
      object,
      number,
    });
  }
  return refused;
}

function handlerOf({ mechanics }: RequestParts, type: Request['type']): Handler {
  return mechanics.find(({ requests }) => requests?.[type])?.requests?.[type] as Handler;
}

function run(room: RequestParts, handler: Handler, context: RequestContext<Request['type']>): Refused | null {
  let message: string | undefined;
  const { player, request } = context;
  const hasGoneAhead = room.leaving.get(player.number) === 'committed' && request.type !== 'release';
  const plan = room.rules.approve(
    () => (player.gone || hasGoneAhead ? 'Unavailable' : handler.check(context)),
    (checked) => {
      if (handler.allowed?.(context, checked) ?? true) return true;
      message = room.rules.refusalMessage;
      return false;
    },
  );
  if (typeof plan === 'string') return message ? { reason: plan, message } : { reason: plan };
  const apply = (): boolean => handler.apply(context, plan) !== false;
  const stands = handler.isAtomic ? room.rules.together(apply) : apply();
  room.rules.flush();
  return stands ? null : { reason: 'Unavailable' };
}
