import type { MechanicDefinition } from '../../mechanic.ts';
import { expected, nonNegative, numberFrom, optional, orElse, record } from '../../world/fields.ts';

const size = numberFrom(0.02, 3);

const playerBodyField = record({
  head: orElse(record({ radius: orElse(size, 0.12) }), {}),
  torso: orElse(record({ radius: orElse(size, 0.18), height: orElse(size, 0.7) }), {}),
  minSpeed: orElse(nonNegative, 1),
});
export type PlayerBody = ReturnType<typeof playerBodyField>;

declare module '../../world/compiled.ts' {
  interface CompiledWorld {
    /** Null in a world whose players cannot be hit. */
    readonly playerBody: PlayerBody | null;
  }
}

export const hitboxesDefinition: MechanicDefinition = {
  world: { playerBody: optional(playerBodyField) },
  finish({ playerBody }): void {
    const torso = playerBody?.torso;
    if (torso && torso.height < 2 * torso.radius)
      expected('playerBody.torso.height', `at least twice the radius of ${torso.radius}`, torso.height);
  },
};
