import type { PlayerId } from '../../../../shared/api/names.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import type { Room } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { updateFocus } from './focus.ts';
import { createGripDriver } from './grip-driver.ts';
import { createHand } from './hand.ts';
import { release } from './release.ts';

export { grabDefinition as definition } from '../../../../shared/mechanics/grab/definition.ts';
export { grabSchema as schema } from '../../../../shared/mechanics/grab/schema.ts';

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, prediction } = client;
  const ids = ({ object, player }: { object: number; player: number }): { object: string; player: PlayerId } => ({
    object: objectId(world, object),
    player: playerId(player),
  });
  const nameOf = (source: number): string => world.sources[source] as string;
  client.hands = me.sources.map((source) => createHand(client, source));

  return {
    api: { hands: Object.fromEntries(client.hands.map((hand) => [hand.name, hand])) as Room['hands'] },
    records: {
      grabbed: (record) => events.emit('grabbed', { ...ids(record), source: nameOf(record.source) }),
      released: (record) =>
        events.emit('released', { ...ids(record), source: nameOf(record.source), reason: record.reason }),
      interacted: (record) => events.emit('interacted', ids(record)),
    },
    poseDriver: createGripDriver(client),
    search: () => updateFocus(client),
    onRecompute(): void {
      for (const source of me.sources) {
        if (source.held && !source.opened) source.lost = source.held;
        if (!source.held && !prediction.awaits(source, 'grab')) source.wanted = null;
        if (source.held || (source.focus && !scene.objects.has(source.focus.index))) source.focus = null;
      }
    },
    onConnect(): void {
      // The room may have kept a grip that the game has let go of, or was told that it never got.
      // One with the number 0 was never asked for: a transfer has brought it, or has failed and put it back.
      for (const source of me.sources)
        if (!source.wanted && source.held && (source.opened || shareOf(source.held.claim, me.number)?.grips[0]?.number))
          void release(client, source, 'Cancelled');
    },
  };
}
