import type { Room } from '../core/api.ts';
import type { RoomEvents } from '../core/api-events.ts';
import type { RoomView } from '../three/view.ts';
import type { Entity, SceneElement } from './host.ts';

// A record, so that the compiler notices an event that is missing.
const EVENTS: Record<keyof RoomEvents, 0> = {
  rejected: 0,
  moved: 0,
  corrected: 0,
  carried: 0,
  pushed: 0,
  climbed: 0,
  sat: 0,
  stood: 0,
  grabbed: 0,
  released: 0,
  interacted: 0,
  pressed: 0,
  impact: 0,
  struck: 0,
  bounced: 0,
  hit: 0,
  touched: 0,
  blocked: 0,
  entered: 0,
  exited: 0,
  drawn: 0,
  erased: 0,
  spawned: 0,
  destroyed: 0,
  dataChanged: 0,
  privateChanged: 0,
  message: 0,
  playerJoined: 0,
  playerDropped: 0,
  playerResumed: 0,
  playerLeft: 0,
  dropped: 0,
  resumed: 0,
  seatLost: 0,
  transferred: 0,
  closed: 0,
  useStarted: 0,
  actionStarted: 0,
  useFinished: 0,
  stateChanged: 0,
  usableChanged: 0,
  promptChanged: 0,
  visibilityChanged: 0,
  holdCleared: 0,
  approachStarted: 0,
  approachEnded: 0,
  locked: 0,
  targetSwitched: 0,
  unlocked: 0,
  softTargetChanged: 0,
  lockPoolChanged: 0,
};

interface About {
  readonly object?: string | { readonly id: string };
  readonly target?: string | null;
  readonly id?: unknown;
}

/** Emits each of the room's events on the entity that it is about, or else the scene. Returns what stops that. */
export function forwardEvents(scene: SceneElement, room: Room, view: RoomView): () => void {
  const subscriptions = (Object.keys(EVENTS) as (keyof RoomEvents)[]).map((name) =>
    room.on(name, (event) => {
      const { object, target, id } = event as About;
      const about = (typeof object === 'object' ? object.id : object) ?? target ?? id;
      const mesh = typeof about === 'string' ? view.meshOf(about) : null;
      const entity = (mesh as { el?: Entity } | null)?.el;
      (entity?.isConnected ? entity : scene).emit(`handhold-${name}`, event);
    }),
  );
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
