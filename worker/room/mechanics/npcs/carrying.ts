import type { Pose } from '../../../../shared/math/pose.ts';
import { shareOf, sharesOf } from '../../../../shared/scene/shares.ts';
import type { Claim } from '../../../../shared/scene/state.ts';
import type { Parts } from '../../core.ts';
import { updateIdleness } from '../../poses/idleness.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { loadShare, type StoredGripParts, shareFrom, storedGrips } from '../../transfers/stored-grips.ts';

export type CarryParts = StoredGripParts & Parts<'scene' | 'players' | 'saver' | 'motion' | 'nowMs'>;

/** An NPC has no client to lose, so its grips are kept in its row. Does nothing until they have been loaded. */
export class Carrying {
  readonly #room: CarryParts;
  #isLoaded = false;

  constructor(room: CarryParts) {
    this.#room = room;
  }

  /** A hand that has only moved costs no row, and is stored with the next change to its NPC. */
  note(player: LivePlayer): void {
    if (!this.#isLoaded || player.claims.size + player.carried.length === 0) return;
    const room = this.#room;
    room.undo.keep(player);
    player.carried = [...player.claims]
      .map((object) => ({ id: object.id, grips: storedGrips(room, player, object) }))
      .filter(({ grips }) => grips.length > 0);
  }

  onClaimChange(object: LiveObject, before: Claim | null): void {
    const { players, saver } = this.#room;
    for (const { player: number } of this.#isLoaded ? [...sharesOf(before), ...sharesOf(object.claim)] : []) {
      const player = players.get(number);
      if (!player || player.npcKey === null || player.gone) continue;
      const [was, is] = [before, object.claim].map((claim) => shareOf(claim, number)?.grips.length ?? 0);
      if (!was && !is) continue;
      this.note(player);
      if (was === is) saver.playerSoon(player);
      else saver.player(player);
    }
  }

  /** Call once the NPCs' hands are back. What an NPC can no longer have stays where it is. */
  load(): void {
    const room = this.#room;
    const holders = [...room.players.values()].filter(({ npcKey, carried }) => npcKey !== null && carried.length > 0);
    for (const player of holders) {
      for (const { id, grips } of player.carried) {
        const object = room.scene.byId.get(id);
        const share = object && shareFrom(room, player, object, grips);
        if (!share) continue;
        loadShare(room, object, share);
        object.sentBy = player;
      }
      // It is idle until it moves, or every wake would cost `idleTimeoutMs` of ticks.
      player.activeMs = room.nowMs - room.world.limits.idleTimeoutMs - 1;
      updateIdleness(room, player);
      room.motion.bringAlong(player, true);
    }
    this.#isLoaded = true;
    for (const player of holders) this.note(player);
  }
}

/** Where each hand that has a stored grip was on the body, by name. */
export function grippingHands({ carried }: LivePlayer): Record<string, Pose> {
  return Object.fromEntries(carried.flatMap(({ grips }) => grips.map(({ source, hand }) => [source, hand])));
}
