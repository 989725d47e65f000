import type { Room } from '../../../client-sdk/index.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import type { Rules, ServerRoom } from '../../../shared/index.ts';
import { newPose } from '../../../shared/math/pose.ts';
import { wireTime } from '../../../shared/wire/downstream.ts';
import type { Dice } from './dice.ts';
import type { Yard } from './game.ts';
import type { Trial } from './trial.ts';

/** From the middle of the largest deck: half its diagonal, and the gap that the room allows. */
const FURTHEST_RIDER = 1.93 + 2.6;

type Numbers = ArrayLike<number>;
const between = (from: Numbers, to: Numbers): number[] => Array.from(to, (value, i) => value - (from[i] as number));

export function checkRiders(room: ServerRoom<Yard>, trial: Trial): void {
  for (const { id, standingOn, head } of room.players.values()) {
    if (!standingOn) continue;
    const deck = room.objects.get(standingOn);
    const gap = Math.hypot(...between(head.position, deck?.position ?? []));
    if (!trial.world.definition.kinds[deck?.kind ?? '']?.carries || !(gap <= FURTHEST_RIDER))
      trial.fail('no harm', `${id} is carried by ${standingOn} from ${gap} m away`);
    trial.count('riding');
  }
}

/** Each shot is checked, and also sends the ferry across the yard with whoever is on it. */
export function shotRules(trial: Trial): Rules<Yard> {
  const { fail } = trial;
  if (!trial.world.definition.messages?.toServer) return {};
  return {
    onHit(_room, { object, player, by }) {
      trial.count(object.heldBy ? 'hit swung' : 'hit thrown');
      if (object.heldBy === player.id && by?.id === player.id) fail('no harm', `${object.id} hit its holder`);
    },
    messages: {
      fire(room, { player, payload: { direction } }) {
        checkRiders(room, trial);
        const ferry = room.objects.get('ferry');
        ferry?.setTravel(ferry.travel > 1.5 ? 0 : 3, 800);
        if (Math.hypot(...direction) < 0.01) return;
        const hit = room.castShot(player, player.head.position, direction);
        trial.count(`shot ${hit?.part ?? (hit ? 'object' : 'nothing')}`);
        if (hit?.player && (hit.player.id === player.id || hit.player.away))
          fail('no harm', `${player.id} shot ${hit.player.id}, who cannot be hit`);
        // A rider's shot starts from where they saw the ferry.
        const wall = player.standingOn ? null : room.castRay(player.head.position, direction, { solid: true });
        if (wall?.object.id === 'wall' && !(hit && hit.distance <= wall.distance + 1e-6))
          fail('no harm', `${player.id} shot through the wall`);
      },
    },
  };
}

export function shoot(room: Room<Yard>, dice: Dice): void {
  const { head } = dice.pick([...room.players.values()]);
  room.send('fire', { direction: between(room.me.head.position, head.position) });
}

/** Shoots with made-up times, and claims to be standing on any object at all. */
export function lieAboutBodies(room: Room<Yard>, dice: Dice): void {
  const { me, scene, mechanics } = internalsOf(room).client;
  const time = (): number => wireTime(dice.below(2 ** 16));
  const players = Array.from({ length: dice.below(5) }, () => ({ number: dice.below(12), seenMs: time() }));
  const honest = me.frame;
  const object = dice.chance(0.6) ? scene.byId.get('ferry') : dice.pick([...scene.objects.values()]);
  me.frame = { ...newPose(object), index: dice.chance(0.9) ? (object?.index ?? 0) : 5000 };
  mechanics.unshift({ sighting: () => ({ seenMs: time(), players }) });
  shoot(room, dice);
  mechanics.shift();
  me.frame = honest;
}
