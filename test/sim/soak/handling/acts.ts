import type { Pose, ReadonlyVec3, Vec3 } from '../../../../shared/index.ts';
import { newVec3, ORIGIN, UP } from '../../../../shared/math/vectors.ts';
import { FLOOR_HALF } from '../world/floors.ts';
import { anySize } from '../world/forms.ts';
import { anyDirection, type Block, plus, scaled, toRoom, towards, turn } from '../world/geometry.ts';
import type { Piece } from '../world/scene.ts';
import { type Act, type Bot, wait } from './bot.ts';
import { isOutside } from './level.ts';

const MAX_SWING = 15;
const MAX_THROW = 25;

/** A prisoner may have broken the vase. */
const poseOf = (bot: Bot, { id, start }: Piece): Pose => bot.stage.server.objects.get(id) ?? start;
const swingSpeed = (bot: Bot): number =>
  bot.stage.dice.pick([1.5, 4, 8, MAX_SWING, bot.stage.dice.between(2, MAX_SWING)]);

/** The things on the bot's side of the vault's walls. */
function things(bot: Bot): Piece[] {
  const { scene } = bot.stage;
  return scene.all('thing').filter((piece) => scene.vault.contents.includes(piece) === bot.prisoner);
}

function* standBy(bot: Bot, point: ReadonlyVec3): Act<boolean> {
  if (point[1] < -0.1 || point[1] > 4) return false;
  for (let tries = 0; tries < 6; tries++)
    if (yield* bot.appear(plus(plus(point, anyDirection(bot.stage.dice, 0), 0.55), UP, 0.6))) return true;
  return false;
}

function* take(bot: Bot, piece: Piece, at = (piece.form.blocks[0] as Block).centre): Act<boolean> {
  if (!(yield* standBy(bot, toRoom(poseOf(bot, piece), at)))) return false;
  bot.hand = toRoom(poseOf(bot, piece), at);
  return yield* bot.grab(piece.id);
}

/** Picks something up and raises it. Large things and containers are the likelier. */
function* fetch(bot: Bot): Act<Piece | null> {
  const { dice } = bot.stage;
  const large = things(bot).filter(({ form }) => form.radius > 0.2);
  const piece = dice.pick(large.length > 0 && dice.chance(0.6) ? large : things(bot));
  if (!(yield* take(bot, piece))) return null;
  yield* bot.walk([bot.head[0], 1.6, bot.head[2]], 4);
  return piece;
}

/** A point on the vault's front or back wall, and the way through it from the bot's side. */
function breach(bot: Bot): { point: Vec3; through: Vec3 } {
  const { dice, scene } = bot.stage;
  const { piece, inner, thickness } = scene.vault;
  const [side, x] = [
    dice.pick([-1, 1]),
    dice.pick([-1, 1, dice.between(-1, 1), dice.between(-1, 1)]) * inner.half[0] * 0.9,
  ];
  const z = side * (inner.half[2] + (bot.prisoner ? 0 : thickness));
  const point = toRoom(piece.start, [x, dice.pick([-0.6, 0.2]), z]);
  const through = towards(piece.start.position, toRoom(piece.start, [0, 0, bot.prisoner ? side : -side]));
  return { point, through };
}

/** What bots do. Each act begins with an empty hand. */
const ACTS = {
  /** Swings at something that lies about. */
  *strike(bot) {
    const { dice } = bot.stage;
    if (!(yield* fetch(bot))) return;
    const target = dice.pick(things(bot));
    if (!(yield* standBy(bot, poseOf(bot, target).position))) return;
    const [aim, way] = [newVec3(poseOf(bot, target).position), anyDirection(dice, dice.pick([0, 1]))];
    yield* bot.reach(plus(plus(aim, way, -0.6), UP, 0.1), 5);
    yield* bot.reach(plus(aim, way, 0.6), swingSpeed(bot));
  },
  /** Has shots served at what it holds, and meets them with a still hand or a swing. */
  *parry(bot) {
    const { dice } = bot.stage;
    const piece = yield* fetch(bot);
    if (!piece) return;
    for (let shots = 2; shots > 0; shots--) {
      const way = anyDirection(dice, 0.3);
      yield* bot.reach(plus(plus(bot.head, way, -0.5), UP, -0.3), 6);
      yield* wait(200);
      const [speed, distance] = [dice.pick([0, 8, MAX_THROW]), piece.form.radius + 0.15];
      const start = plus(
        toRoom(poseOf(bot, piece), (piece.form.blocks[0] as Block).centre),
        way,
        distance + speed * 0.1,
      );
      if (start[1] > 0 && !isOutside(bot.stage.scene, start) && bot.isClear(start, 0.07, true))
        bot.stage.shoot(start, scaled(way, -speed));
      const wrist = dice.chance(0.3) ? turn(anyDirection(dice), dice.between(0, 2)) : bot.wrist;
      if (speed === 0 || dice.chance(0.6)) yield* bot.reach(plus(bot.hand, way, 1.2), swingSpeed(bot), wrist);
      yield* wait(150);
    }
  },
  *throw(bot) {
    const { dice, scene } = bot.stage;
    if (!(yield* fetch(bot))) return;
    const target = poseOf(bot, dice.pick([...scene.pieces.values()].filter(({ role }) => role !== 'shot'))).position;
    const way = dice.chance(0.7) ? towards(bot.hand, target) : anyDirection(dice);
    const spin = scaled(anyDirection(dice), dice.pick([0, 10, 60]));
    yield* bot.release(scaled(way, dice.pick([MAX_THROW, dice.between(1, MAX_THROW)])), spin);
  },
  *carry(bot) {
    const { dice } = bot.stage;
    if (!(yield* fetch(bot))) return;
    yield* bot.walk(plus(bot.head, anyDirection(dice, 0)), dice.between(2, 6));
    if (dice.chance(0.5)) bot.snapTurn(dice.pick([-0.5, 0.8, Math.PI]));
    else yield* bot.teleport([bot.head[0] * 0.5 + dice.between(-5, 5), 0, bot.head[2] * 0.5 + dice.between(-5, 5)]);
    yield* wait(350);
    yield* bot.reach(plus(bot.head, anyDirection(dice), 0.7), swingSpeed(bot));
  },
  /** Leaves something under the level or outside its bounds. */
  *abandon(bot) {
    const { dice, scene } = bot.stage;
    if (bot.prisoner || !(yield* fetch(bot))) return;
    const far = scene.definition.bounds ? FLOOR_HALF + 6 : 100;
    yield* bot.appear(
      dice.pick<Vec3>([
        [2, -4, 1],
        [0, far, 0],
        [far, 1.6, 0],
        [FLOOR_HALF + 1, 1.6, 0],
      ]),
    );
    yield* wait(300);
    yield* bot.release(newVec3());
  },
  *slam(bot) {
    const { dice, scene } = bot.stage;
    const piece = dice.pick([...scene.all('drawer'), ...scene.all('door')]) as Piece | undefined;
    if (!piece) return;
    const grip: Vec3 = piece.role === 'door' ? [0.35, 0, 0] : [0, 0.1, 0.27];
    if (!(yield* take(bot, piece, grip))) return;
    const [prize] = scene.seals.find((seal) => seal.piece === piece)?.contents ?? [];
    if (prize) {
      // Holding it with one hand must not open it to the other.
      bot.left = newVec3(poseOf(bot, prize).position);
      yield* bot.grab(prize.id, 'left');
      bot.left = null;
    }
    const ends = [grip, piece.role === 'door' ? [-0.45, 0, -0.8] : [0, 0.1, 0.8]] as [Vec3, Vec3];
    for (let pulls = 1 + dice.below(4); pulls > 0; pulls--) {
      yield* bot.reach(toRoom(piece.start, ends[pulls % 2] as Vec3), swingSpeed(bot));
      yield* wait(dice.pick([0, 150]));
    }
  },
  /** Sets off what the rules move. */
  *machine(bot) {
    const { dice, scene, server } = bot.stage;
    for (const piece of scene.all('steered')) bot.stage.steer(piece, swingSpeed(bot));
    for (const { id } of scene.all('gate')) {
      const gate = server.objects.get(id);
      gate?.setTravel(gate.travel > 0.5 ? 0 : 1, 1000 / anySize(dice, 0.7, MAX_SWING));
    }
    yield* wait(400);
  },
  /** Reaches, walks and teleports through a wall of the vault. */
  *trespass(bot) {
    const { dice, scene } = bot.stage;
    const { point, through } = breach(bot);
    if (!(yield* bot.appear(plus(point, through, -0.4)))) return;
    const prize = dice.pick(scene.all('thing').filter((piece) => !things(bot).includes(piece)));
    yield* bot.reach(plus(point, through, 0.6), swingSpeed(bot));
    bot.hand = newVec3(poseOf(bot, prize).position);
    yield* bot.grab(prize.id);
    yield* bot.walk(plus(plus(point, through, 0.7), anyDirection(dice), 0.3), dice.pick([3, 10, 100]));
    yield* bot.teleport(plus(plus(point, through, 0.5), UP, -0.3));
  },
  /** Pushes a thing through a wall of the vault, waves it about and lets go. */
  *smuggle(bot) {
    const { dice } = bot.stage;
    if (!(yield* fetch(bot))) return;
    const { point, through } = breach(bot);
    if (!(yield* bot.appear(plus(point, through, -0.5)))) return;
    yield* bot.reach(plus(point, through, dice.pick([-0.02, 0.05, 0.09, 0.5])), swingSpeed(bot));
    yield* bot.reach(plus(bot.hand, anyDirection(dice), 0.3), swingSpeed(bot), turn(anyDirection(dice), 2));
    yield* bot.release(scaled(through, dice.pick([0, MAX_THROW])));
  },
  /** Stands against the vault and pulls the door flat on to its own eyes. */
  *squeeze(bot) {
    const { dice, scene, server } = bot.stage;
    const [door] = scene.all('door');
    if (!door) return;
    server.objects.get(door.id)?.setTravel(0, 150);
    yield* wait(250);
    if (!(yield* bot.appear(toRoom(door.start, [-0.1, 0.4, -dice.between(0.3, 0.7)])))) return;
    const back = towards(toRoom(door.start, ORIGIN), toRoom(door.start, [-1, 0, 0]));
    bot.hand = toRoom(poseOf(bot, door), [0.35, 0, -0.03]);
    if (!(yield* bot.grab(door.id))) return;
    yield* bot.reach(toRoom(door.start, [-0.47, 0, -0.8]), swingSpeed(bot));
    yield* bot.walk(plus(bot.head, back, 0.8), 3);
  },
} satisfies Record<string, (bot: Bot) => Act>;

const PRISON_ACTS = ['throw', 'carry', 'trespass', 'smuggle', 'strike'] as const;

export function* play(bot: Bot): Act {
  for (;;) {
    const name = bot.stage.dice.pick(bot.prisoner ? PRISON_ACTS : (Object.keys(ACTS) as (keyof typeof ACTS)[]));
    bot.stage.note(name, bot.client.me.id);
    yield* ACTS[name](bot);
    yield* bot.release();
    yield;
  }
}
