import type { Room } from '../../core/api.ts';
import type { RoomEvents } from '../../core/api-events.ts';
import type { Say } from './words.ts';

export function sayRefusal(room: Room, say: Say, refusal: Omit<RoomEvents['rejected'], 'source'>): string {
  const { request, reason, message, target } = refusal;
  if (message) return message;
  const object = room.objects.get(target);
  const player = room.players.get(object?.usedBy ?? object?.claimedBy ?? null);
  const subject = { object, player, request };
  // The player asked for neither: a strike is the client's own claim, and a miss is seen.
  if (request === 'strike') return '';
  if (request === 'draw' && ['NotOwner', 'NotReachable', 'InvalidTarget'].includes(reason))
    return say('drawRefused', subject);
  if (request === 'erase' && reason === 'InvalidTarget') return say('nothingToUndo', subject);
  if ((request === 'erase' || request === 'setInk') && reason === 'NotOwner') return say('Unavailable', subject);
  if (request === 'teleport' && (reason === 'NotReachable' || reason === 'Unavailable'))
    return say('teleportRefused', subject);
  if (reason === 'Occupied' && (!player || player.id === room.me.id))
    return say('busy', { ...subject, object: room.objects.get(room.using.object) ?? object });
  return say(reason, subject);
}
