import type { Room } from '../../../client-sdk/index.ts';
import type { Answer, RuleEvents, World } from '../../../shared/index.ts';
import { type Strike, tamper } from '../../scenarios/strikes/tamper.ts';
import type { Dice } from './dice.ts';

/** From the hand to a corner of the yard's bats, with the room's tolerances. */
const BAT_REACH = 0.3;
/** No generated bat is longer. */
const LONGEST_BAT = 1.8;

/** Has every strike's answer tracked. A dishonest client also lies about most of them. */
export function watchStrikes(
  room: Room,
  honest: boolean,
  dice: Dice,
  track: (answer: Promise<Answer<unknown>>) => void,
) {
  const noise = (size: number) => [0, 1, 2].map(() => dice.between(-size, size)) as [number, number, number];
  const lie = (strike: Strike): Strike[] =>
    dice.pick<Strike[]>([
      [strike],
      [strike, strike, { ...strike, flight: 0 }],
      [{ ...strike, ageMs: dice.between(-1000, 3000) }],
      [{ ...strike, flight: dice.pick([null, 0, dice.below(50)]) }],
      [{ ...strike, object: dice.below(16) }],
      [{ ...strike, agoMs: 0, swing: { ...strike.swing, linear: noise(23), angular: noise(5000) } }],
      [{ ...strike, swing: { ...strike.swing, pose: { ...strike.swing.pose, position: noise(3) } } }],
    ]);
  tamper(room, (strike) => (honest ? [strike] : lie(strike)), track);
}

/** Throws, which the soak reads in the log, if the room has taken a strike that it should have refused. */
export function auditStrike(
  { object, bat, player, position, linear }: RuleEvents['onStrike'],
  { definition, limits }: World,
): void {
  const from = (point: readonly number[]) =>
    Math.hypot(...position.map((part, axis) => part - (point[axis] as number)));
  if (
    bat.heldBy !== player.id ||
    object.heldBy ||
    object.attachedTo ||
    !definition.kinds[object.kind]?.tags?.includes('round')
  )
    throw new Error(`${player.id} struck ${object.id} with ${bat.id}, which ${bat.heldBy} holds`);
  if (
    from(object.position) > 0.1 ||
    from(player.head.position) > limits.maxOriginDistance + bat.scale * (bat.kind === 'bat' ? BAT_REACH : LONGEST_BAT)
  )
    throw new Error(`${player.id} struck ${object.id} from ${from(player.head.position)} m away`);
  if (!(Math.hypot(...linear) <= 100.01)) throw new Error(`${object.id} left ${bat.id} at ${linear}`);
}
