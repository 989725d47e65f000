import { PLAYER_GETTERS, PLAYER_MEMBERS } from '../mechanics/members.ts';
import { objectId, type Scene } from './scene.ts';
import type { PlayerState } from './state.ts';
import { UNLOGGED } from './view.ts';

PLAYER_GETTERS.standingOn = ({ standingOn }, { world }) => (standingOn === null ? null : objectId(world, standingOn));

/** Adds the getters of its fields to a player's view. */
export function withPlayerGetters<View extends object>(view: View, player: PlayerState, scene: Scene): View {
  for (const [name, idle] of Object.entries(PLAYER_MEMBERS)) {
    const get = (): unknown => PLAYER_GETTERS[name]?.(player, scene) ?? idle;
    Object.defineProperty(view, name, { get, enumerable: name !== UNLOGGED });
  }
  return view;
}
