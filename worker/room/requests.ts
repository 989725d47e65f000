import type { Refusal } from '../../shared/api/reasons.ts';
import { objectId, playerId } from '../../shared/scene/scene.ts';
import type { Packet } from '../../shared/wire/packets.ts';
import type { Request, RequestOf } from '../../shared/wire/upstream.ts';
import { grab, interact, offer, release } from './mechanics/grab/requests.ts';
import { lock, unlock } from './mechanics/lock/requests.ts';
import { type PacketVerdict, takePacket } from './poses/packets.ts';
import { teleport } from './poses/teleport.ts';
import { type LivePlayer, type Room, stayAwake } from './state.ts';
import { hold, step, tell, use } from './mechanics/use/requests.ts';

export interface RequestContext<Type extends Request['type']> {
  readonly room: Room;
  readonly player: LivePlayer;
  readonly number: number;
  readonly request: RequestOf<Type>;
  readonly packet: PacketVerdict;
}

/** What one kind of request brings to the pipeline. */
export interface Mechanic<Type extends Request['type'], Plan extends object> {
  /** Changes nothing. */
  check(asked: RequestContext<Type>): Refusal | Plan;
  /** The game's veto. */
  allowed?(asked: RequestContext<Type>, plan: Plan): boolean;
  /**
   * Cannot fail. If it returns a function, a rule that throws on hearing of it refuses the request through that,
   * unless the function returns false to say that it is too late.
   */
  apply(asked: RequestContext<Type>, plan: Plan): (() => unknown) | undefined;
}

const MECHANICS: { [Type in Request['type']]: Mechanic<Type, object> } = {
  grab,
  release,
  interact,
  offer,
  teleport,
  hold,
  use,
  step,
  tell,
  lock,
  unlock,
};

/** Takes a packet, and lets the mechanics that watch a player's place know. */
export function handlePoses(
  room: Room,
  player: LivePlayer,
  poses: Packet,
  acting: number | null = null,
): PacketVerdict {
  const verdict = takePacket(room, player, poses, acting);
  if (verdict === 'taken' && room.world.fingers) player.stream.takeFingers(poses);
  room.uses.watchHold(player);
  room.locks.stale = true;
  return verdict;
}

/** Takes the attached poses, checks, asks the rules, applies and answers. */
export function handleRequest(
  room: Room,
  player: LivePlayer,
  number: number,
  request: Request,
  poses: Packet,
): Refusal | null {
  const packet = handlePoses(room, player, poses, 'source' in request ? request.source : null);
  if (!('source' in request)) player.lastNumber = Math.max(player.lastNumber, number);
  player.activeMs = room.nowMs;
  stayAwake(room);
  // Rules hear of what the poses caused first, so that a failure below is this request's own.
  room.rules.flush();
  if (player.gone) return 'Disconnected';
  const refusal = run(MECHANICS[request.type] as Mechanic<Request['type'], object>, {
    room,
    player,
    number,
    request,
    packet,
  });
  room.changes.sendTo(player, { type: 'answer', refusal });
  room.journal.count('requests');
  // A step that ends after its use did is no news.
  if (refusal && request.type !== 'step') {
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

function run<Type extends Request['type']>(mechanic: Mechanic<Type, object>, asked: RequestContext<Type>): Refusal | null {
  const { room, player } = asked;
  let plan = mechanic.check(asked);
  if (typeof plan === 'string') return plan;
  const { revision } = room.changes;
  if (mechanic.allowed?.(asked, plan) === false || player.gone) return 'Unavailable';
  // A veto is game code, and may have changed what was checked.
  if (room.changes.revision !== revision) plan = mechanic.check(asked);
  if (typeof plan === 'string') return plan;
  const undo = mechanic.apply(asked, plan);
  return room.rules.flush() || !undo || undo() === false ? null : 'Unavailable';
}
