import type { MechanicDefinition } from '../../mechanic.ts';
import { findSocket } from '../grab/sockets.ts';

declare module '../../world/compiled.ts' {
  interface CompiledWorld {
    /** Only in a world that has sockets or holsters, so that no other page loads it. */
    findSocket?: typeof findSocket;
  }
}

export const socketsDefinition: MechanicDefinition = {
  finish(world): void {
    world.findSocket = findSocket;
  },
};
