import type { Rules, ServerRoom } from '../../../shared/index.ts';
import { Dice } from './dice.ts';
import type { Trial } from './trial.ts';

export const SABOTAGE = 'the rule throws on purpose';
export const UNDONE_INK = '#0d0d0d';
const IMPS = ['imp', 'elf'];
const MARK = { undone: true };

/** Makes up to twelve random calls of every sort that rules have. Those that the world has no use for throw, and are skipped. */
export function meddle(room: ServerRoom, dice: Dice, kinds: readonly string[]): void {
  const place = () => [dice.between(-2, 2), dice.between(0.2, 2), dice.between(-2, 2)];
  const pose = (position) => ({ position: [...position], rotation: [0, 0, 0, 1] });
  const side = () => dice.pick(['left', 'right']);
  for (let left = 1 + dice.below(12); left > 0; left--) {
    const objects = [...room.objects.values()];
    const moving = objects.filter(({ velocity }) => Math.hypot(...velocity.linear) > 0);
    // What is held or moving has the most state.
    const anyObject = () => dice.pick(dice.pick([objects, room.claimed, moving].filter(({ length }) => length > 0)));
    const [object, other, player] = [anyObject(), anyObject(), dice.pick([...room.players.values()])];
    const npc = () => room.addNpc(dice.pick(IMPS), { place: [0, 0, 1] });
    const calls = [
      () => dice.pick([room, object, player]).setData(MARK, { transient: dice.chance(0.3) }),
      () => dice.pick([object, player]).setPrivate(MARK),
      () => object.showTo('everyone'),
      () => room.setSecret(dice.pick(['undone', 'code']), dice.pick([1, undefined])),
      () => room.setTimer(dice.pick(['undone', object.id]), 10),
      () => room.clearTimer(object.id),
      () => room.startTask('errand', null),
      () => room.spawn(dice.pick(kinds), { position: place(), data: MARK }),
      () => room.broadcast('heard', { text: 'undone' }),
      () => player.send('heard', { text: 'undone' }),
      () => room.stayAwake(1e6),
      () => room.reset(),
      () => [room.stopRecording(), dice.chance(0.5) && room.startRecording()],
      () => room.transfer([dice.pick([object, player])], 'annex'),
      () => object.destroy(),
      () => object.damage(dice.pick([0.1, 100])),
      () => object.move({ position: place(), scale: dice.pick([1, 2]) }),
      () => object.steer({ position: [object.position[0] + 0.3, object.position[1], object.position[2]] }),
      () => object.push({ linear: place() }),
      () => object.setTravel(dice.between(0, 1), dice.pick([0, 500])),
      () => object.attach(dice.pick([other, player]).id),
      () => object.attach(player.id, 'hip'),
      () => object.detach(),
      () => room.addJoint({ type: dice.pick(['fixed', 'rope']), from: other.id, to: object.id }),
      () => dice.pick([...room.joints.values()]).set({ breakForce: 1 }),
      () => dice.pick([...room.joints.values()]).destroy(),
      () => object.link(other.id),
      () => object.unlink(),
      () => object.cancel(),
      () => object.setState(dice.pick(['up', 'down', 'on', 'off'])),
      () => object[dice.pick(['setGrabbable', 'setUsable', 'setTargetable'])](false),
      () => object.setOwner(player.id),
      () => player.teleport(place()),
      () => player.push([0, 40, 0]),
      () => player.setFlying(true),
      () => player.sit('stool'),
      () => player.stand(),
      () => player.kick(),
      () => player.cancelGrip(side()),
      () => player.setSourceEnabled(side(), false),
      () => player.setTags(side(), []),
      () => player.setLimits(side(), { maxThrowSpeed: 1 }),
      () => player.startUse(object.id),
      () => player.cancelUse(),
      () => player.setLock(dice.pick([object.id, null])),
      () => player.setMuted(true),
      () => player.setPriority('high'),
      () => {
        if (object.ink) object.setInk({ color: UNDONE_INK });
        if (room.strokes.size > 0) {
          room.erase(dice.pick([...room.strokes.keys()]));
          if (dice.chance(0.3)) room.clearStrokes();
          room.addStroke({ points: [place()], color: UNDONE_INK });
        }
        npc().teleport([object.position[0], object.position[1] - 1.2, object.position[2] + 0.3]);
        for (const each of room.npcs.values()) {
          each.setPose({ right: pose(object.position) });
          each.hands.right[dice.pick(['grab', 'interact'])](object.id);
        }
      },
      () => {
        npc().hands.right.release({ linear: place() });
        room.findPath(player.head.position, object.position);
        for (const each of room.npcs.values()) each.walking ? each.stop() : each.walkTo(object);
      },
    ];
    try {
      dice.pick(calls)();
    } catch {}
  }
}

const EVENTS = ['onTick', 'onGrab', 'onGripStart', 'onGripEnd', 'onRelease', 'onInteract', 'onAttach', 'onDetach'];
const MORE_EVENTS = [
  'onRest',
  'onImpact',
  'onHit',
  'onTouch',
  'onBlock',
  'onJointBreak',
  'onPress',
  'onTravel',
  'onUseStart',
  'onLock',
  'onDrop',
  'onLand',
  'onClimb',
  'onSit',
  'onStand',
];
const VETOES = ['canGrab', 'canInteract', 'canAttach', 'canUse', 'canTeleport', 'canImpact', 'canClimb', 'canSit'];

/**
 * Rules that now and then meddle and throw. The soak's other checks then find whatever was not taken back. They must come
 * first in `combineRules`, so that no other set has counted the event.
 */
export function saboteur(trial: Trial): Rules {
  const dice = new Dice(trial.seed + 2e9);
  const kinds = Object.keys(trial.world.definition.kinds);
  const rule = (name: string, share: number) => (room: ServerRoom) => {
    const holders = [room, ...room.players.values(), ...room.objects.values()];
    // A veto may be asked from within the meddling.
    if (
      !isMeddling &&
      ('undone' in room.secrets || IMPS.some((key) => room.npcs.has(key)) || holders.some(({ data }) => data.undone))
    )
      trial.fail('nothing lost', 'a rule that threw has left a change behind');
    // A throw now would take back the whole request, and other sets have already counted part of it.
    if (isMeddling || room.nowMs === passedMs) return true;
    if (!dice.chance(share)) {
      if (['onGrab', 'onInteract', 'onRelease', 'onUseFinish'].includes(name)) passedMs = room.nowMs;
      return true;
    }
    trial.count('rule throws');
    isMeddling = true;
    meddle(room, dice, kinds);
    isMeddling = false;
    throw new Error(SABOTAGE);
  };
  let [isMeddling, passedMs] = [false, 0];
  const names = [...EVENTS, ...MORE_EVENTS, ...VETOES];
  const rules = Object.fromEntries(names.map((name) => [name, rule(name, name === 'onTick' ? 0.03 : 0.1)]));
  return { ...rules, onUseFinish: rule('onUseFinish', 0) };
}
