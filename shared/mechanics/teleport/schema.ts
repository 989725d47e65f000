import type { MechanicSchema } from '../../mechanic.ts';
import { index, point, struct, type Values } from '../../wire/codecs.ts';
import { NEVER } from '../../world/limits.ts';

/** With a `frame`, the point is measured from that object, which may have moved on since the player saw it. */
const requests = { teleport: struct({ point }, { frame: index }) };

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
