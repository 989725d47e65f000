import type { Npc } from '../../../../shared/api/npc.ts';
import type { Answer } from '../../../../shared/api/reasons.ts';
import type { ServerPlayer } from '../../../../shared/api/server.ts';
import { chooseSwitch } from '../../../../shared/mechanics/lock/switching.ts';
import { findTarget } from '../../../../shared/mechanics/lock/targets.ts';
import { chooseAction } from '../../../../shared/mechanics/use/check.ts';
import { refId, refOf } from '../../../../shared/scene/refs.ts';
import { vector } from '../../../../shared/world/fields.ts';
import { packMessage } from '../../../../shared/world/messages.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { Locks } from '../lock/locks.ts';
import { createHand } from './hand.ts';
import type { NpcClient, NpcParts } from './npc-client.ts';
import { readWalk } from './targets.ts';
import type { WalkParts, Walks } from './walks.ts';

/** What an NPC has that other players do not. */
export function npcExtras(
  room: NpcParts & WalkParts,
  locks: Locks,
  walks: Walks,
  player: LivePlayer,
  client: NpcClient,
): Omit<Npc, keyof ServerPlayer> & Pick<Npc, 'push'> {
  const { scene, world, players } = room;
  const hands = player.sources.map((source) => [world.sources[source.index], createHand(room, player, source, client)]);

  const lockOn = (target: number | null): Answer<string> =>
    client.ask({ type: 'lock', target, seenMs: client.seenMs }, () => player.view.lockTarget as string);

  const switchTarget: Npc['switchTarget'] = (to = 'next') => {
    const held = findTarget(scene, players.values(), player.lockTarget);
    const pick = chooseSwitch(locks.pool(player), player.head, held, to);
    return pick ? lockOn(pick.ref) : client.refuse('NoTarget');
  };

  return {
    hands: Object.fromEntries(hands),
    get lockPool(): string[] {
      return locks.pool(player).map(({ ref }) => refId(scene, ref) as string);
    },
    setPose: (poses) => client.setPose(poses),
    get walking(): boolean {
      return player.walk !== null && !player.gone;
    },
    walkTo(target, options = {}): void {
      const walk = readWalk(room, player, target, options);
      if (player.gone) return;
      player.view.stand();
      walks.begin(player, walk);
    },
    stop: () => (player.gone ? undefined : walks.stop(player)),
    push(velocity): void {
      const pushed = vector(velocity, 'push');
      if (player.gone) return;
      player.view.stand();
      walks.push(player, pushed);
    },
    use(id): Answer<string> {
      const object = scene.byId.get(id) ?? null;
      return client.ask(
        { type: 'use', object: object?.index ?? null, ...chooseAction(player, object, true) },
        () => id,
      );
    },
    tell(id, type, payload): Answer<string> {
      const object = scene.byId.get(id)?.index ?? null;
      return client.ask({ ...packMessage(world.toObject, type, payload), type: 'tell', object }, () => id);
    },
    lock(id): Answer<string> {
      if (id === undefined && player.lockTarget !== null) return switchTarget(world.lock?.whenLocked ?? 'other');
      return lockOn(id === undefined ? (locks.pool(player)[0]?.ref ?? null) : refOf(scene, id));
    },
    switchTarget,
    unlock: () => client.ask({ type: 'unlock' }, () => null),
  };
}
