import { Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import type { Room } from '../../core/api.ts';
import { internalsOf } from '../../internals.ts';
import type { Body } from './body.ts';

const WATCH_SECONDS = 3;
const CATCH_RADIUS = 0.95;
const MIN_CLOSING_SPEED = 1;
const point = new Vector3();

/** Spots what another player has thrown this way. Nobody can click on a ball in flight. */
export class Catcher {
  readonly dispose: () => void;
  readonly #room: Room;
  readonly #body: Body;
  readonly #thrown = new Map<string, { seconds: number; last: Vector3 | null; jumpFrame?: number }>();

  constructor(room: Room, body: Body) {
    this.#room = room;
    this.#body = body;
    this.dispose = room.on('released', ({ object, player, reason }) => {
      if (player !== room.me.id && reason === 'Released') this.#thrown.set(object, { seconds: 0, last: null });
    });
  }

  /** An object that is flying at the player and has just come within reach. */
  update(seconds: number): RoomObject | null {
    const { eyes } = this.#body;
    for (const [id, flight] of this.#thrown) {
      const object = this.#room.objects.get(id);
      const jumps = internalsOf(this.#room).client.scene.byId.get(id)?.jumps;
      flight.seconds += seconds;
      // Whatever it does once the rules have moved it is no part of the throw.
      const isOver = flight.seconds > WATCH_SECONDS || !jumps || jumps.isWaiting;
      if (isOver || !object?.grabbable || object.claimedBy || object.attachedTo) {
        this.#thrown.delete(id);
        continue;
      }
      const distance = point.fromArray(object.position).distanceTo(eyes);
      const closed = flight.last && flight.jumpFrame === jumps.frame ? flight.last.distanceTo(eyes) - distance : 0;
      flight.last = (flight.last ?? new Vector3()).copy(point);
      flight.jumpFrame = jumps.frame;
      // With slow frames it could be past by the next one.
      if (closed <= MIN_CLOSING_SPEED * seconds || distance > CATCH_RADIUS + closed / 2) continue;
      this.#thrown.delete(id);
      return object;
    }
    return null;
  }
}
