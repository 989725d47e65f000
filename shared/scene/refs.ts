import { objectId, playerId, playerNumber, type Scene } from './scene.ts';

// A ref is one number for "this object or this player".

export function objectRef(index: number): number {
  return index * 2;
}

export function playerRef(number: number): number {
  return number * 2 + 1;
}

export function refParts(ref: number): { object: number | null; player: number | null } {
  return ref % 2 === 0 ? { object: ref / 2, player: null } : { object: null, player: (ref - 1) / 2 };
}

export function refId({ world }: Scene, ref: number | null): string | null {
  if (ref === null) return null;
  return ref % 2 === 0 ? objectId(world, ref / 2) : playerId((ref - 1) / 2);
}

export function refOf({ byId }: Scene, id: string): number | null {
  const object = byId.get(id);
  if (object) return objectRef(object.index);
  return playerNumber(id) ? playerRef(playerNumber(id)) : null;
}
