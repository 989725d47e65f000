import type { Room } from '../../api.ts';

/** Locks, unlocks or switches. False if the button has nothing to do with a lock just now. */
export function workLock(room: Room, button: string): boolean {
  const { lockTarget } = room.me;
  const { lock, kinds } = room.world.definition;
  if (button === 'secondary' && (lock || Object.values(kinds).some(({ target }) => target))) {
    void (lockTarget ? room.unlock() : room.lock());
  } else if (
    (button === 'flickLeft' || button === 'flickRight') &&
    lockTarget &&
    room.lockPool.some((id) => id !== lockTarget)
  ) {
    void room.switchTarget(button === 'flickLeft' ? 'previous' : 'next');
  } else return false;
  return true;
}
