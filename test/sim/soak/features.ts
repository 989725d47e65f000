import type { Room } from '../../../client-sdk/index.ts';
import { connectVoice } from '../../../client-sdk/voice/index.ts';
import {
  box,
  compound,
  cylinder,
  type KindDefinition,
  type Rules,
  type ServerRoom,
  type StepContext,
  sphere,
  type WorldDefinition,
} from '../../../shared/index.ts';
import { UP } from '../../../shared/math/vectors.ts';
import type { Bot, Plan } from './bot.ts';
import type { Dice } from './dice.ts';
import { checkRiders, shotRules } from './ferry.ts';
import { CLIMBING, SITTING, SUPPORT } from './footing.ts';
import { type Yard, world as yard } from './game.ts';
import { checkHearing } from './hearing.ts';
import { JOINTS, SHARING } from './joints.ts';
import { checkNeighbours, enterDen } from './neighbours.ts';
import { PENS } from './pens.ts';
import { BLOCKS, MOTORS } from './touching.ts';
import type { Trial } from './trial.ts';
import { WALKING } from './walking.ts';
import type { Draft, Role } from './world/generate.ts';
import { turn } from './world/geometry.ts';

/** All that the soak knows of one feature. To add a feature to the soak, add an entry to `FEATURES`. */
export interface Feature {
  /** It is never off as a whole, though each of its keys may be. */
  readonly always?: true;
  /** Which seeds have it, in place of a throw of the dice. The other seeds' worlds are then as they are without it. */
  isOn?(seed: number): boolean;
  /** When it is off, no kind has these keys. With `dropsKinds`, the kinds that had them go too. */
  readonly keys?: readonly (keyof KindDefinition)[];
  readonly dropsKinds?: true;
  /** Its keys for the world. */
  world?(dice: Dice, earlier: Partial<WorldDefinition>): Partial<WorldDefinition>;
  /** Its keys for one kind. They are left out if `defineWorld` refuses them there. */
  kind?(dice: Dice, role: Role, kind: KindDefinition): Partial<KindDefinition> | false | undefined;
  /** Adds objects, or gives objects its keys. */
  build?(draft: Draft): void;
  /** The rest are for play under faults. */
  rules?(trial: Trial): Rules<Yard>;
  onJoin?(room: Room<Yard>): void;
  act?(bot: Bot, dice: Dice): Plan;
  /** How many times as often as another a bot chooses its act. */
  readonly odds?: number;
  /** What a dishonest bot tries, before anything else. */
  cheat?(bot: Bot, dice: Dice): Plan;
  /** Checks the room once it has come to rest. */
  check?(trial: Trial, server: ServerRoom<Yard>, honest: readonly Room<Yard>[]): void;
}

const YARD = yard.definition;
const isLoose = (role: Role): boolean => ['thing', 'shot', 'prop'].includes(role);
const near = (dice: Dice, most: number): number[] => [0, 1, 2].map(() => dice.between(-most, most));
const offset = (dice: Dice, most: number) => ({ position: near(dice, most), rotation: turn(UP, dice.between(0, 6)) });
const filter = (dice: Dice): string[] => dice.pick([['ball', 'coin'], ['odd'], ['odd', 'round', 'floor']]);
const socket = (dice: Dice) => ({ accepts: filter(dice), radius: dice.pick([0.1, 0.3]), sendBack: dice.chance(0.5) });
const combines = (dice: Dice) => ({
  frictionCombine: dice.pick(['average', 'min', 'multiply', 'max'] as const),
  restitutionCombine: dice.pick(['average', 'min', 'multiply', 'max'] as const),
});
const wind = () => ({
  update: (step: Pick<StepContext, 'elapsedMs' | 'finish'>) => step.elapsedMs > 200 && step.finish(),
});

function useOf(dice: Dice, role: Role): NonNullable<KindDefinition['use']> {
  const step = () => ({
    durationMs: dice.pick([0, 300]),
    code: 'wind',
    runOn: dice.pick(['all', 'predicted', 'server'] as const),
    instance: dice.pick(['use', 'object'] as const),
  });
  const action = (next: string) => dice.some({ ...step(), next, prompt: 'Turn' }, 0.6);
  const side = () => ({
    actions: { up: action('down'), down: action('up') },
    ...dice.some({ approach: dice.some({ ...step(), to: [0, 0, 0.5], parallel: dice.chance(0.5) }) }),
  });
  const conditions = () => [dice.pick([() => true, { clientOnly: () => true }, ({ held }) => held.length < 2])];
  const sides = [0, 180].map((directionDeg) => ({
    ...side(),
    ...(dice.chance(0.15) && { actions: undefined }),
    ...dice.some({ directionDeg, widthDeg: 200 }),
  }));
  return {
    state: 'up',
    ...dice.pick([side(), side(), { sides }, { sides }, {}]),
    ...dice.some({
      states: ['down', 'broken'],
      usable: dice.chance(0.8),
      distance: dice.pick([1, 3]),
      facingDeg: dice.pick([90, 360]),
      point: near(dice, 0.05),
      priority: dice.below(3),
      holdMs: dice.pick([0, 200]),
      interruptible: dice.chance(0.5),
      maxDurationMs: dice.pick([250, 2000]),
      lineOfSight: dice.chance(0.5),
      owned: dice.chance(0.5),
      visibleIf: conditions(),
      usableIf: conditions(),
      ...(role === 'prop' && { shapes: { up: dice.pick([null, box(0.2, 0.2, 0.2)]) } }),
    }),
  };
}

/** In this order, each feature may build on the keys of those before it. */
export const FEATURES: Readonly<Record<string, Feature>> = {
  core: {
    always: true,
    world: (dice) => ({
      ...dice.some({
        spawns: [...YARD.spawns, { position: [0, 0, 1], ...dice.some({ rotation: turn(UP, 2) }) }],
        skipOccupiedSpawns: dice.chance(0.7),
        bounds: { min: [-18, -8, -18], max: [18, 8, 18] },
        data: YARD.data,
        playerData: YARD.playerData,
      }),
      ...dice.some({ gravity: [0, dice.pick([-5, -15]), 0], fingers: true, sources: ['gaze'] }, 0.3),
    }),
    kind: (dice, role, { tags = [], data }) =>
      dice.some({
        tags: [...tags, 'odd'],
        data: { ...data, team: 1 },
        interact: true,
        ...(role === 'prop' && { solid: dice.chance(0.5) }),
      }),
    build({ dice, objects }) {
      for (const [id, object] of Object.entries(objects))
        if (dice.chance(0.1)) objects[id] = { ...object, data: { team: 0 } };
    },
  },
  renames: {
    build({ dice, kinds, objects }) {
      for (const named of [kinds, objects])
        for (const name of Object.keys(named))
          if (dice.chance(0.2)) named[name] = { ...named[name], was: `old ${name}` } as never;
    },
  },
  limits: {
    world: (dice) => ({
      limits: {
        // Short, so that a run holds several of each.
        ...dice.some(YARD.limits, 0.85),
        ...dice.some(
          { wallChecks: dice.chance(0.5), groundChecks: dice.chance(0.5), serverValidation: dice.chance(0.5) },
          0.15,
        ),
        ...dice.some(
          {
            maxOriginDistance: dice.pick([1.4, 2]),
            minActionIntervalMs: dice.pick([0, 150]),
            poseTimeoutMs: dice.pick([500, 2000]),
            maxThrowSpeed: dice.pick([5, 20]),
            maxAngularSpeedDeg: dice.pick([360, 5000]),
            trackingLossGraceMs: dice.pick([0, 2000]),
            poseHz: dice.pick([20, 60]),
            focusHz: dice.pick([5, 60]),
            nearRadius: dice.pick([0.05, 0.2]),
            rayReach: dice.pick([0, 6]),
            maxMoveSpeed: dice.pick([7, Infinity]),
            maxTeleportDistance: dice.pick([5, 40]),
            maxRewindMs: dice.pick([400, 500]),
            distanceToleranceScale: dice.pick([0.2, 1]),
            distanceTolerance: dice.pick([0.5, 2]),
            angleToleranceDeg: dice.pick([10, 90]),
            holdToleranceMs: dice.pick([100, 600]),
            maxPlayers: dice.pick([24, 100]),
            maxObjects: 500,
            maxTriangles: 20_000,
            messageBudget: dice.pick([300, 5000]),
            maxMessagesPerSecond: dice.pick([100, 300]),
            maxBytesPerSecond: dice.pick([32_768, Infinity]),
            maxRowsPerHour: dice.pick([20_000, 100_000]),
          },
          0.3,
        ),
      },
    }),
  },
  bodies: {
    always: true,
    kind(dice, role, { body }) {
      if (role === 'fixture' || !(body || role === 'prop')) return;
      const keys = { friction: dice.pick([0.1, 1]), restitution: dice.pick([0, 0.6]), damping: dice.pick([0, 0.5, 5]) };
      const air = { gravityScale: dice.pick([0, 2]), drag: dice.pick([0.02, 0.5]), magnus: dice.pick([0.001, 0.01]) };
      const spread = { centerOfMass: near(dice, 0.02), inertia: [0.02, dice.pick([0, 0.02]), 0.03] };
      const rare = { ...combines(dice), ...(role === 'prop' && spread) };
      return { body: { mass: 1, ...dice.some({ ...keys, ...air }), ...dice.some(rare, 0.3), ...body } };
    },
  },
  surfaces: {
    kind: (dice, role) =>
      role !== 'fixture' && {
        surface: {
          ...dice.some({ friction: dice.pick([0.1, 0.9]), restitution: dice.pick([0.1, 0.7]) }),
          ...dice.some({ rolling: dice.pick([0, 0.06, 0.5]), ...combines(dice) }, 0.3),
        },
      },
  },
  rolling: {
    build({ dice, kinds, objects, roles }) {
      const slope = { shape: box(1, 0.1, 1), surface: { rolling: dice.pick([0.07, 0.4]) } };
      Object.assign(kinds, { green: slope, marble: { shape: sphere(0.05), body: { mass: 0.1 } } });
      Object.assign(roles, { green: 'fixture', marble: 'fixture' });
      objects.green = { kind: 'green', position: [-14.5, 2, -10], rotation: turn([0, 0, 1], 0.05) };
      objects.marble = { kind: 'marble', position: [-14.5, 2.101, -10] };
    },
    check({ fail }, { objects }) {
      const height = objects.get('marble' as never)?.position[1] ?? 2;
      if (height < 2) fail('settings', 'marble rolled off a slope that should hold it');
    },
  },
  filters: {
    build({ dice, kinds, objects, roles }) {
      // Apart from the rest, since the other checks take it that everything collides.
      const net = { shape: box(1, 0.1, 1), ...dice.some({ ignores: ['ghost'] }) };
      const position = [-14.5, 2, -12];
      kinds.net = dice.chance(0.5) ? net : { shape: compound([net]) };
      kinds.ghost = { shape: sphere(0.1), body: { mass: 1 }, ...(!net.ignores && { ignores: ['net'] }) };
      Object.assign(roles, { net: 'fixture', ghost: 'fixture' });
      objects.net = { kind: 'net', position };
      objects.ghost = {
        kind: 'ghost',
        position: position.with(1, 2.5),
        ...dice.some({ linear: [0, -2, 0], angular: UP }),
      };
    },
    check({ fail }, { objects }) {
      const height = objects.get('ghost' as never)?.position[1] ?? 0;
      if (height > 2.1 && height < 2.2) fail('settings', 'ghost rests on the net that it ignores');
    },
  },
  grabs: {
    always: true,
    kind(dice, role, { grab }) {
      if (role === 'fixture' || !(grab || role === 'prop')) return;
      const hand = dice.pick([{}, { hand: dice.pick(['left', 'right'] as const) }, { mirror: true }]);
      const keys = {
        mode: dice.pick(['direct', 'physics'] as const),
        by: dice.pick(['any', 'touch', 'ray'] as const),
        points: { first: {}, second: { ...dice.some(offset(dice, 0.002)), ...hand } },
        release: dice.pick(['throw', 'drop', 'stay'] as const),
        predict: dice.chance(0.5),
        breakDistance: dice.pick([0.2, 1]),
        ownerPredictionTolerance: dice.pick([0.02, 0.3]),
        maxForce: dice.pick([100, 3000]),
      };
      const hands = dice.pick([{}, { hands: 1 }, { hands: 2 }, { hands: 2, scale: [0.5, 2] }] as const);
      return { grab: { ...dice.some(keys, 0.35), ...hands, ...grab } };
    },
  },
  handles: {
    kind(dice, role, { grab }) {
      const type = dice.pick(['hinge', 'slider', 'wheel', 'button'] as const);
      const range = type === 'wheel' && dice.chance(0.5) ? {} : { range: [0, 0.4] as const };
      const spring = dice.pick([true, { durationMs: 700 }]);
      const keys = { pivot: near(dice, 0.2), detents: [0, 0.3], spring, bothHands: grab?.hands === 2 };
      return role === 'prop' && { handle: { type, axis: dice.pick([UP, [1, 0, 0]]), ...range, ...dice.some(keys) } };
    },
    build({ dice, kinds, objects, roles }) {
      const handle = { type: 'wheel', axis: UP, range: [0, 2] } as const;
      kinds.valve = { shape: cylinder(0.15, 0.04), grab: {}, handle };
      roles.valve = 'yard';
      objects.valve = { kind: 'valve', position: [2.5, 1, -1], ...dice.some({ drives: 'ferry' }) };
    },
  },
  motors: MOTORS,
  decks: {
    keys: ['carries'],
    kind: (_dice, role) => role === 'prop' && { carries: true },
    rules: (trial) => ({ onGrab: (room) => checkRiders(room, trial), onRelease: (room) => checkRiders(room, trial) }),
  },
  zones: {
    keys: ['zone'],
    dropsKinds: true,
    kind: (dice, role) => role === 'prop' && { zone: dice.some({ tags: filter(dice), players: dice.chance(0.5) }) },
  },
  sockets: {
    keys: ['sockets'],
    kind: (dice, role, { sockets }) =>
      (isLoose(role) || role === 'yard') && {
        sockets: { ...sockets, side: dice.some({ ...offset(dice, 0.1), ...socket(dice), reserve: true }) },
      },
    build({ dice, kinds, objects }) {
      for (const [parent, { kind }] of Object.entries(objects)) {
        const { side } = kinds[kind]?.sockets ?? {};
        if (side && !side.accepts && parent.startsWith('prop') && dice.chance(0.7))
          objects[`${parent}Seated`] = { kind: 'ball', parent, socket: 'side' };
      }
    },
  },
  holsters: {
    world: (dice) => ({
      holsters: { ...YARD.holsters, back: dice.some({ ...offset(dice, 0.3), ...socket(dice), accepts: ['badge'] }) },
    }),
  },
  impacts: {
    keys: ['embed', 'damage'],
    kind(dice, role, { body }) {
      const embed = {
        minSpeed: dice.pick([1, 6]),
        maxAngleDeg: dice.pick([20, 180]),
        depth: 0.002,
        into: filter(dice),
      };
      const damage = { minSpeed: dice.pick([1, 6]), perSpeed: dice.pick([0, 3]) };
      if (!isLoose(role) && !(role === 'yard' && body)) return;
      return dice.some({
        embed: { tip: [0, 0, -0.05], ...dice.some(embed) },
        damage: { health: dice.pick([3, 30]), ...dice.some(damage) },
      });
    },
  },
  uses: {
    keys: ['use'],
    kind: (dice, role, { use }) => !use && { use: useOf(dice, role) },
    build({ dice, kinds, objects }) {
      for (const [id, object] of Object.entries(objects))
        if (kinds[object.kind]?.use?.states && dice.chance(0.5)) objects[id] = { ...object, state: 'down' };
    },
    rules: () => ({ steps: { wind } }),
    onJoin: (room) => room.addStep('wind', wind),
    *act(bot, dice) {
      const object = bot.any(({ use }) => use);
      if (!object) return;
      yield* bot.goTo(object);
      bot.track('use', bot.room.use(object.id));
      yield dice.between(50, 900);
      if (bot.definition.messages?.toObject) bot.track('tell', (bot.room as Room).tell(object.id, 'poke', {}));
      if (dice.chance(0.2)) bot.room.cancelUse();
    },
  },
  locks: {
    keys: ['target'],
    kind: (dice) => ({ target: dice.some({ point: near(dice, 0.05), priority: dice.below(3) }) }),
    world: (dice) =>
      dice.some({
        lock: dice.some({
          distance: dice.pick([4, 30]),
          coneDeg: dice.pick([60, 360]),
          weights: dice.some({ angle: 2, distance: 1, priority: 0 }),
          graceMs: dice.pick([0, 2000]),
          whenLost: dice.pick(['release', 'switch'] as const),
          whenLocked: dice.pick(['other', 'next'] as const),
          players: dice.chance(0.5),
          tags: filter(dice),
          teamKey: dice.pick(['team', 'presses']),
          targetableIf: [({ target }) => target.id !== 'red'],
        }),
      }),
    *act(bot, dice) {
      bot.track('lock', bot.room.lock());
      yield dice.between(0, 600);
      if (dice.chance(0.5)) bot.track('lock', bot.room.switchTarget());
      yield dice.between(0, 600);
      if (dice.chance(0.8)) bot.track('unlock', bot.room.unlock());
    },
  },
  strikes: {
    keys: ['strike'],
    kind(_dice, role, { shape, body, grab, tags = [] }) {
      const isEven = body && !body.centerOfMass && !body.inertia;
      const round = ['sphere', 'cylinder'].includes(shape.type) && isEven && grab?.release !== 'stay';
      return isLoose(role) && (round ? { tags: [...tags, 'round'] } : { strike: { hits: ['round'] } });
    },
    act: (bot) => bot.strike(),
  },
  hitboxes: {
    world: (dice) => ({
      playerBody: dice.some({
        head: dice.some({ radius: dice.pick([0.1, 0.2]) }),
        torso: dice.some({ radius: dice.pick([0.15, 0.25]), height: dice.pick([0.6, 1]) }),
        hands: dice.some({ radius: dice.pick([0.03, 0.08]), maxForce: dice.pick([50, 1000]) }),
        minSpeed: dice.pick([0.5, 2]),
      }),
    }),
  },
  blocks: BLOCKS,
  joints: JOINTS,
  sharing: SHARING,
  support: SUPPORT,
  climbing: CLIMBING,
  sitting: SITTING,
  messages: {
    world: (dice) => ({
      messages: dice.some({ ...YARD.messages, toClient: { heard: { text: 'string' } }, toObject: { poke: {} } }, 0.8),
    }),
    rules: shotRules,
  },
  privateData: {
    keys: ['private', 'showToHolder'],
    world: (dice) => dice.some({ playerPrivate: YARD.playerPrivate }, 0.8),
    kind: (dice) => ({ private: { mark: '' }, ...dice.some({ showToHolder: dice.chance(0.8) }) }),
  },
  passthrough: { onJoin: enterDen, check: checkNeighbours },
  voice: {
    world: (dice) => ({
      voice: dice.some({ range: dice.pick([5, 1000]), maxVoices: dice.pick([8, 16]), direct: dice.chance(0.5) }),
    }),
    onJoin: (room) => void connectVoice(room),
    check: (trial, server, honest) => checkHearing(honest, server, trial),
  },
  walking: WALKING,
  pens: PENS,
};
