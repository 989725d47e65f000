import type { ServerObject } from '../../../shared/api/server.ts';
import type { Velocity } from '../../../shared/math/velocity.ts';
import type { SceneObject } from '../../../shared/scene/state.ts';
import type { Start } from '../../../shared/world/compiled.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { LivePlayer } from './live-player.ts';

/** Something with a game's data on it. The two differ only by transient keys. */
export interface DataHolder {
  data: Data;
  storedData: Data;
  /** The keys that the rules have changed or removed. They are stored, and the others follow the world. */
  ownKeys: readonly string[];
}

export interface LiveObject extends SceneObject, Velocity, DataHolder {
  readonly start: Start;
  readonly view: ServerObject;
  /** What is mounted on it. */
  readonly children: Set<LiveObject>;
  /** Its pose may differ from its start. */
  displaced: boolean;
  destroyed: boolean;
  /** When its last throw began, on the tick's clock. */
  releasedMs: number;
  /** Who last held or struck it, until it comes to rest. */
  sentBy: LivePlayer | null;
  /** Where its travel goes while no hand is on it. The speed is in travel per millisecond. */
  goal: { readonly travel: number; readonly speed: number } | null;
  /** How far a physics grip's body is behind the hand. */
  lag: number;
}
