import type { Rules } from '../../../shared/index.ts';
import { Dice } from './dice.ts';
import type { Trial } from './trial.ts';

/** The room beside a generated one. It sends back all that it is sent, and refuses one thing in four. */
export function annexRules(trial: Trial): Rules {
  const dice = new Dice(trial.seed + 4e9);
  return {
    canJoin: () => false,
    canReceive: () => dice.chance(0.75),
    onReceive(room, { object, from }) {
      if (!object.destroyed) room.transfer([object], from);
    },
  };
}

/**
 * Now and then sends something away: a prop, which comes back, or a player, whom the annex refuses. The yard's own things
 * stay unless a player has them, since other checks count on them.
 */
export function visitingRules(trial: Trial): Rules {
  const dice = new Dice(trial.seed + 5e9);
  return {
    onTransferDone: (_room, { error }) => trial.count(`visit ${error?.split(':')[0] ?? 'ok'}`),
    calls: {
      visit(room) {
        const things = [...room.objects.values()].filter(({ kind }) => /^(prop|thing)/.test(kind));
        // To clients, a coin that leaves and is refused is destroyed and then back. The trial of transfers follows those.
        const hasCoin = (id: string) => room.claimed.some(({ kind, claimedBy }) => kind === 'coin' && claimedBy === id);
        const players = [...room.players.values()].filter(({ id, npc }) => !npc && !hasCoin(id));
        const thing = dice.pick(dice.chance(0.5) ? things : players);
        if (thing) room.transfer([thing], 'annex');
      },
    },
  };
}
