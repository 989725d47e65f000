import { SCHEMAS } from '../mechanics/schemas.ts';
import { merge } from '../merge.ts';
import { objectId, type Scene } from './scene.ts';
import type { PlayerState } from './state.ts';
import { UNLOGGED } from './view.ts';

const GETTERS = Object.entries({
  ...merge(SCHEMAS, 'playerView'),
  standingOn: ({ standingOn }: PlayerState, { world }: Scene) =>
    standingOn === null ? null : objectId(world, standingOn),
});

/** Adds the getters of its fields to a player's view. */
export function withPlayerGetters<View extends object>(view: View, player: PlayerState, scene: Scene): View {
  for (const [name, read] of GETTERS)
    Object.defineProperty(view, name, { get: () => read(player, scene), enumerable: name !== UNLOGGED });
  return view;
}
