import type { Refusal } from '../../shared/api/reasons.ts';
import { objectId, playerId } from '../../shared/scene/scene.ts';
import type { Packet } from '../../shared/wire/packets.ts';
import type { Request } from '../../shared/wire/upstream.ts';
import type { Parts } from './core.ts';
import { type PoseParts, takePacket } from './poses/packets.ts';
import type { LivePlayer } from './state/live-player.ts';
import type { RequestContext, RequestHandler } from './state/mechanic.ts';

export type RequestParts = PoseParts & Parts<'rules' | 'changes' | 'stayAwake'>;
type Handler = RequestHandler<Request['type']>;

/** Takes the attached poses, checks, asks the rules, applies and answers. */
export function handleRequest(
  room: RequestParts,
  player: LivePlayer,
  number: number,
  request: Request,
  poses: Packet,
): Refusal | null {
  const packet = takePacket(room, player, poses, 'source' in request ? request.source : null);
  if (!('source' in request)) player.lastNumber = Math.max(player.lastNumber, number);
  player.activeMs = room.nowMs;
  room.stayAwake();
  // Rules hear of what the poses caused first, so that a failure below is this request's own.
  room.rules.flush();
  if (player.gone) return 'Disconnected';
  const handler = handlerOf(room, request.type);
  const refusal = run(room, handler, { player, number, request, packet });
  room.changes.sendTo(player, { type: 'answer', refusal });
  room.journal.count('requests');
  if (refusal && !handler.quiet) {
    const object = 'object' in request && request.object !== null ? objectId(room.world, request.object) : null;
    room.journal.log('info', 'refused', {
      request: request.type,
      reason: refusal,
      player: playerId(player.number),
      object,
      number,
    });
  }
  return refusal;
}

function handlerOf({ mechanics }: RequestParts, type: Request['type']): Handler {
  return mechanics.find(({ requests }) => requests?.[type])?.requests?.[type] as Handler;
}

function run(room: RequestParts, handler: Handler, context: RequestContext<Request['type']>): Refusal | null {
  const plan = room.rules.approve(
    () => (context.player.gone ? 'Unavailable' : handler.check(context)),
    (checked) => handler.allowed?.(context, checked) ?? true,
  );
  if (typeof plan === 'string') return plan;
  const rollback = handler.apply(context, plan);
  return room.rules.flush() || !rollback || rollback() === false ? null : 'Unavailable';
}
