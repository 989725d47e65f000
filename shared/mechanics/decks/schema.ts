import type { MechanicSchema } from '../../mechanic.ts';
import { objectId } from '../../scene/scene.ts';
import { index, nullable } from '../../wire/codecs.ts';

declare module '../../scene/state.ts' {
  interface PlayerState {
    /** The deck that carries the player. */
    standingOn: number | null;
  }
}

export const decksSchema: MechanicSchema = {
  playerFields: { standingOn: { initial: () => null, codec: nullable(index), lifetime: 'hibernation' } },
  playerView: { standingOn: ({ standingOn }, { world }) => (standingOn === null ? null : objectId(world, standingOn)) },
};
