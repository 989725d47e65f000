import type { World } from '../../shared/api/definition.ts';
import type { Channel } from '../../shared/wire/channel.ts';
import type { JoinOptions } from '../core/api.ts';
import type { ViewOptions } from '../three/view.ts';

/** What cannot be written in an attribute. Where both give a value, the attribute wins. */
export interface WorldOptions<W extends World = World>
  extends JoinOptions,
    Omit<ViewOptions<W>, 'renderer' | 'scene' | 'camera'> {
  /** What to join if the component has no `url`, such as a local host's channel. Default `/rooms/lobby`. */
  readonly to?: string | URL | Channel;
  /** Whether a reload keeps the player, as with `joinRoom`. Default false. */
  readonly remember?: boolean;
}

export interface RegisteredWorld {
  readonly world: World;
  readonly options: WorldOptions;
}

const worlds = new Map<string, RegisteredWorld>();

/** Names a world, for `<a-scene handhold="world: NAME">`. */
export function registerWorld<W extends World>(name: string, world: W, options: WorldOptions<W> = {}): void {
  if (typeof name !== 'string' || !world?.definition) {
    throw new TypeError('registerWorld: expected a name, and then a world from defineWorld');
  }
  worlds.set(name, { world, options } as unknown as RegisteredWorld);
}

export function findWorld(name: string): RegisteredWorld {
  const found = worlds.get(name);
  if (found) return found;
  const known =
    worlds.size > 0 ? `there are: ${[...worlds.keys()].join(', ')}` : 'call registerWorld before the scene loads';
  throw new RangeError(`no world is registered as "${name}"; ${known}`);
}
