import * as vec3 from 'gl-matrix/esm/vec3.js';
import { addSchema } from '../../../../shared/add-schema.ts';
import type { PlayerId } from '../../../../shared/api/names.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { KEYS } from '../../../../shared/mechanics/keys.ts';
import { type Origin, passthroughSchema, type RealRoom } from '../../../../shared/mechanics/passthrough/schema.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';

/** A neighbour who has reconnected needs a round trip to say where they are, and is not drawn meanwhile. */
const LINGER_MS = 1000;
/** After a correction the room is sent poses for this long, in which it looks for a way round. */
const ASK_MS = 600;
/** It is asked again only once the head has moved this far, so that the room can sleep. */
const ASK_DISTANCE = 0.05;

/** Tells the room of this player's physical room, and hears who else is in it. */
export class Presence implements ClientMechanic {
  colocated: readonly PlayerId[] = [];
  /** Where the room has the shared space's origin, if it has said so since the last notice. */
  origin: Origin | null = null;
  readonly #client: Client;
  /** Until when each one counts. */
  readonly #untilMs = new Map<PlayerId, number>();
  readonly #askedFrom = newVec3([Infinity, 0, 0]);
  #realRoom: RealRoom | null = null;
  #number = 0;

  readonly records: ClientMechanic['records'] = {
    colocated: ({ number, players, origin }) => {
      // The answer to a later notice is on its way.
      if (number !== this.#number || !this.#realRoom) return;
      const { shared } = this.#realRoom;
      if (shared && origin) this.#realRoom = { ...this.#realRoom, shared: { id: shared.id, origin, isNew: false } };
      this.origin = origin;
      for (const [id, untilMs] of this.#untilMs)
        this.#untilMs.set(id, Math.min(untilMs, this.#client.nowMs + LINGER_MS));
      for (const player of players) this.#untilMs.set(playerId(player), Infinity);
      this.colocated = [...this.#untilMs.keys()];
    },
    detour: ({ durationMs }) => this.#client.sender.need(durationMs),
  };

  constructor(client: Client) {
    this.#client = client;
    client.events.on('corrected', () => {
      const { position } = client.me.head;
      if (!this.#realRoom || vec3.distance(this.#askedFrom, position) < ASK_DISTANCE) return;
      vec3.copy(this.#askedFrom, position);
      client.sender.need(ASK_MS);
    });
  }

  /** As the room was last told. Null outside passthrough. */
  get realRoom(): RealRoom | null {
    return this.#realRoom;
  }

  say(realRoom: RealRoom | null): void {
    this.#realRoom = realRoom;
    if (!realRoom) {
      this.#untilMs.clear();
      this.colocated = [];
    }
    this.#client.reenter(() => this.#send());
  }

  onConnect(): void {
    vec3.set(this.#askedFrom, Infinity, 0, 0);
    if (this.#realRoom) this.#send();
  }

  update(): void {
    const { playerViews, nowMs } = this.#client;
    for (const [id, untilMs] of this.#untilMs) {
      if (playerViews.get(id)?.away) this.#untilMs.set(id, Math.max(untilMs, nowMs + LINGER_MS));
      else if (nowMs > untilMs || !playerViews.has(id)) this.#untilMs.delete(id);
    }
    if (this.#untilMs.size !== this.colocated.length) this.colocated = [...this.#untilMs.keys()];
  }

  #send(): void {
    const { online, sender } = this.#client;
    this.origin = null;
    if (online) sender.send({ type: 'passthrough', number: ++this.#number, realRoom: this.#realRoom });
  }
}

/** A client has one at most. It takes this mechanic's place in the list, so that it speaks before voice does. */
export function presenceOf(client: Client): Presence {
  const place = Object.keys(KEYS).indexOf('passthrough');
  addSchema('passthrough', passthroughSchema);
  if (!(client.mechanics[place] instanceof Presence)) client.mechanics[place] = new Presence(client);
  return client.mechanics[place] as Presence;
}
