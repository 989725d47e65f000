import type { MechanicSchema } from '../../mechanic.ts';
import { point, struct, type Values } from '../../wire/codecs.ts';
import { NEVER } from '../../world/limits.ts';

const requests = { teleport: struct({ point }) };

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    /** The time stamp of the last accepted teleport. */
    teleportedMs: number;
  }
}

export const teleportSchema: MechanicSchema = {
  requests,
  playerFields: { teleportedMs: { initial: () => NEVER, lifetime: 'hibernation' } },
};
