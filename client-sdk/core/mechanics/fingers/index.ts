import { playerNumber } from '../../../../shared/scene/scene.ts';
import { FingerCoder } from '../../../../shared/wire/fingers.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { findPlayer, type ShownPlayer } from '../../state.ts';
import { OwnFingers } from './own.ts';
import { RemoteFingers } from './remote.ts';
import '../../../index.ts';

export function create(client: Client): ClientMechanic {
  const own = [new OwnFingers(), new OwnFingers()];
  const others = new WeakMap<ShownPlayer, RemoteFingers[]>();
  client.input.fingers = own;
  client.FingerCoder = FingerCoder;
  return {
    api: {
      joints(id, name): Float32Array | null {
        const player = findPlayer(client, playerNumber(id));
        const hand = name === 'left' ? 0 : 1;
        const pose = player?.view.pose(name);
        if (!player || !pose) return null;
        if (player.number === client.me.number) return own[hand]?.tracked ? own[hand].inRoom : null;
        return others.get(player)?.[hand]?.read(pose, player.playout.timeMs) ?? null;
      },
    },
    onPacket(player, intervalMs): void {
      const hands = others.get(player) ?? [new RemoteFingers(), new RemoteFingers()];
      others.set(player, hands);
      for (let hand = 0; hand < hands.length; hand++)
        hands[hand]?.add(player.coder.hands[hand]?.words ?? null, player.stampMs, intervalMs);
    },
  };
}
