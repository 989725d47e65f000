import type { Player, RoomObject } from '../api/views.ts';
import type { Scene } from '../scene/scene.ts';
import type { PlayerState, SceneObject } from '../scene/state.ts';

type Getters<Holder> = Record<string, ((holder: Holder, scene: Scene) => unknown) | undefined>;

/** Those of the loaded mechanics. */
export const OBJECT_GETTERS: Getters<SceneObject> = {};
export const PLAYER_GETTERS: Getters<PlayerState> = {};

/** Every member that a mechanic adds to a view, with what it reads where that mechanic has nothing to say. */
export const OBJECT_MEMBERS: Partial<RoomObject> = {
  grabbable: false,
  health: null,
  usable: false,
  usedBy: null,
  use: null,
  ownedBy: null,
  targetable: false,
  private: null,
  ink: null,
};
export const PLAYER_MEMBERS: Partial<Player> = {
  using: null,
  lockTarget: null,
  softTarget: null,
  targetable: true,
  private: null,
  voice: 'off',
  muted: false,
  heardEverywhere: false,
  standingOn: null,
  flying: false,
  climbing: null,
  sittingOn: null,
};
