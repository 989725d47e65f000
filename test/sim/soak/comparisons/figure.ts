import type { Room } from '../../../../client-sdk/index.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../shared/index.ts';
import { newVec3, UP } from '../../../../shared/math/vectors.ts';
import type { SimulatedJoinOptions, Simulation } from '../../../../tools/simulator/index.ts';
import { LEVEL, plus } from '../world/geometry.ts';

/** A head and a right hand, which follow the room's events as the manual tells a page to. */
export class Figure {
  readonly room: Room;
  head: Vec3;
  /** From the head. */
  hand: ReadonlyVec3 = [0.4, -0.3, -0.3];

  constructor(room: Room) {
    this.room = room;
    this.head = newVec3(room.me.head.position);
    const standAt = (head: Vec3): void => {
      this.head = head;
    };
    room.on('carried', ({ by }) => standAt(plus(this.head, by)));
    room.on('moved', ({ position }) => standAt(plus(position, UP, 1.6)));
    room.on('corrected', ({ position }) => standAt(newVec3(position)));
  }

  get id(): string {
    return this.room.me.id;
  }

  send(): void {
    const right = { position: plus(this.head, this.hand), rotation: LEVEL };
    this.room.setPose({ head: { position: this.head, rotation: LEVEL }, right });
  }
}

/** Joins, and has the rules put the player on this point of the floor. */
export async function joinAt(sim: Simulation, place: ReadonlyVec3, options: SimulatedJoinOptions): Promise<Figure> {
  const figure = new Figure(await sim.join(options));
  sim.server.players.get(figure.id)?.teleport(place);
  return figure;
}
