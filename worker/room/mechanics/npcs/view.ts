import type { Npc } from '../../../../shared/api/npc.ts';
import type { Answer } from '../../../../shared/api/reasons.ts';
import type { Poses, SwitchTo } from '../../../../shared/api/views.ts';
import { chooseSwitch } from '../../../../shared/mechanics/lock/switching.ts';
import { findTarget } from '../../../../shared/mechanics/lock/targets.ts';
import { chooseAction } from '../../../../shared/mechanics/use/check.ts';
import { refId, refOf } from '../../../../shared/scene/refs.ts';
import { packMessage } from '../../../../shared/world/messages.ts';
import type { Room } from '../../core.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { ServerPlayerView } from '../../views/player-view.ts';
import type { Locks } from '../lock/locks.ts';
import { createHand } from './hand.ts';
import { NpcClient } from './npc-client.ts';

export class NpcView extends ServerPlayerView {
  readonly hands: Npc['hands'];
  readonly #room: Room;
  readonly #player: LivePlayer;
  readonly #locks: Locks;
  readonly #client: NpcClient;

  constructor(room: Room, locks: Locks, player: LivePlayer) {
    super(room, player);
    const client = new NpcClient(room, player);
    const hands = player.sources.map((source) => [
      room.world.sources[source.index],
      createHand(room, player, source, client),
    ]);
    this.hands = Object.fromEntries(hands);
    this.#room = room;
    this.#player = player;
    this.#locks = locks;
    this.#client = client;
    // A getter of its own, since a test runner's copy of the view has no private fields.
    Object.defineProperty(this, 'lockPool', {
      get: () => locks.pool(player).map(({ ref }) => refId(room.scene, ref)),
      enumerable: true,
    });
  }

  setPose(poses: Poses): void {
    this.#client.setPose(poses);
  }

  use(id: string): Answer<string> {
    const object = this.#room.scene.byId.get(id) ?? null;
    const choice = chooseAction(this.#player, object, true);
    return this.#client.ask({ type: 'use', object: object?.index ?? null, ...choice }, () => id);
  }

  tell(id: string, type: string, payload: unknown): Answer<string> {
    const { scene, world } = this.#room;
    return this.#client.ask(
      { ...packMessage(world.toObject, type, payload), type: 'tell', object: scene.byId.get(id)?.index ?? null },
      () => id,
    );
  }

  lock(id?: string): Answer<string> {
    const { scene, world } = this.#room;
    if (id === undefined && this.#player.lockTarget !== null)
      return this.switchTarget(world.lock?.whenLocked ?? 'other');
    return this.#lockOn(id === undefined ? (this.#locks.pool(this.#player)[0]?.ref ?? null) : refOf(scene, id));
  }

  switchTarget(to: SwitchTo = 'next'): Answer<string> {
    const { scene, players } = this.#room;
    const held = findTarget(scene, players.values(), this.#player.lockTarget);
    const pick = chooseSwitch(this.#locks.pool(this.#player), this.head, held, to);
    return pick ? this.#lockOn(pick.ref) : this.#client.refuse('NoTarget');
  }

  unlock(): Answer {
    return this.#client.ask({ type: 'unlock' }, () => null);
  }

  #lockOn(target: number | null): Answer<string> {
    return this.#client.ask(
      { type: 'lock', target, seenMs: this.#client.seenMs },
      () => this.#player.view.lockTarget as string,
    );
  }
}
