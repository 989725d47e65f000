import { vec3 } from 'gl-matrix';
import type { ReadonlyVec3, ServerRoom, Vec3, WorldDefinition } from '../../../../shared/index.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { plus, towards } from '../world/geometry.ts';
import type { Figure } from './figure.ts';

export const FRAME_HZ = 30;
/** An attempt that is meant to miss is this far off. */
const WIDE = 0.7;
const SERVE_DISTANCE = 3.5;

/** One try at a drill. */
export interface Attempt {
  readonly bot: Figure;
  readonly server: ServerRoom;
  /** Where the bot's eyes are between attempts. It faces -Z. */
  readonly home: ReadonlyVec3;
  /** Whether it is meant to hit. */
  readonly hits: boolean;
  /** Of a served ball, in m/s. */
  readonly speed: number;
  /** Where the bot draws the drill's target. */
  target(): ReadonlyVec3;
  /** Adds to the attempt's verdict. */
  judge(word: string): void;
}

export interface Drill {
  applies(world: WorldDefinition): unknown;
  /** The kind that the bot holds. */
  readonly holds?: string;
  /** What goes from side to side in front of it. */
  readonly target?: 'foe' | 'player';
  /** Yields once a frame, and returns whether the attempt was clear by a margin on the bot's own screen. */
  attempt(attempt: Attempt): Generator<void, boolean, void>;
}

/** Serves a ball at a point, and waits until the bot draws it this near. Null if it never does. */
function* serve({ bot, server, speed }: Attempt, at: ReadonlyVec3, within: number) {
  const { id } = server.spawn('serve', { position: plus(at, [0, 0, -SERVE_DISTANCE]), linear: [0, 0, speed] });
  for (let frames = 0; frames < 2 * FRAME_HZ; frames++) {
    const ball = bot.room.objects.get(id);
    if (ball && at[2] - ball.position[2] < within)
      return vec3.distance(ball.position, at) <= within + 0.01 ? ball : null;
    yield;
  }
  return null;
}

function* shoot({ bot, hits, target }: Attempt): Generator<void, boolean, void> {
  const direction = towards(bot.head, plus(target(), [0, hits ? 0 : WIDE, 0]));
  bot.room.send('fire', { direction });
  yield;
  return true;
}

/** Keeps in line with the target as it is drawn, and stabs through it or over it. */
function* stab({ bot, hits, target }: Attempt): Generator<void, boolean, void> {
  let clear = true;
  for (const reach of [0, 0, 0, 0, 0, 0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.5, 0.25, 0]) {
    const [before, now] = [plus(bot.head, bot.hand), newVec3(target())];
    bot.hand = [now[0] - bot.head[0], hits ? 0 : WIDE, -0.1 - reach];
    if (reach > 0 && Math.abs(before[0] - now[0]) > 0.1) clear = false;
    yield;
  }
  return clear;
}

const fires = ({ messages }: WorldDefinition): unknown => messages?.toServer;

/** What bots try, going only by what they draw. */
export const DRILLS: Readonly<Record<string, Drill>> = {
  catch: {
    applies: () => true,
    *attempt(attempt) {
      const { bot, home, hits, judge } = attempt;
      const at = plus(home, [0.5, -0.2, -0.4]);
      bot.hand = plus(plus(at, home, -1), [hits ? 0 : WIDE, 0, 0]);
      const ball = yield* serve(attempt, at, 0.2);
      if (!ball) return false;
      bot.hand = plus(plus(ball.position, home, -1), [hits ? 0 : WIDE, 0, 0]);
      bot.send();
      void bot.room.hands.right.grab(ball.id).then(({ ok }) => ok && judge('caught'));
      return true;
    },
  },
  shotAtThing: { applies: fires, target: 'foe', attempt: shoot },
  shotAtPlayer: { applies: (world) => fires(world) && world.playerBody, target: 'player', attempt: shoot },
  swingAtThing: { applies: () => true, holds: 'sword', target: 'foe', attempt: stab },
  swingAtPlayer: { applies: ({ playerBody }) => playerBody, holds: 'sword', target: 'player', attempt: stab },
  tag: {
    applies: ({ playerBody }) => playerBody?.hands,
    target: 'player',
    /** Steps up to the target, and dabs at its head or over it. */
    *attempt({ bot, home, hits, target }) {
      let clear = true;
      for (const gap of [0.6, 0.6, 0.6, 0.6, 0.6, 0.6, 0.45, 0.3, 0.15, 0.05, 0.3, 0.6]) {
        const at = plus(target(), [0, hits ? 0 : WIDE, gap]);
        if (gap < 0.6 && Math.abs(bot.head[0] - at[0]) > 0.1) clear = false;
        bot.head = [at[0], home[1], home[2] - 0.4];
        bot.hand = plus(at, bot.head, -1);
        yield;
      }
      return clear;
    },
  },
  block: {
    applies: ({ kinds }) => kinds.shield?.blocks,
    holds: 'shield',
    /** Brings the shield into the line of the ball, or out of it, later than a round trip before it comes. */
    *attempt(attempt) {
      const { bot, home, hits, speed } = attempt;
      const [from, to] = hits ? [WIDE, 0] : [0, WIDE];
      bot.hand = [from, -0.4, -0.6];
      const ball = yield* serve(attempt, plus(home, [0, -0.4, -0.6]), 0.1 + 0.2 * speed);
      for (let frame = 1; frame <= 3; frame++) {
        bot.hand = [from + ((to - from) * frame) / 3, -0.4, -0.6];
        yield;
      }
      // The room's engine bounces a ball off a shield that it has yet to hear has gone.
      return hits && !!ball && home[2] - ball.position[2] > 0.75;
    },
  },
  strike: {
    applies: ({ kinds }) => kinds.racket?.strike,
    holds: 'racket',
    *attempt(attempt) {
      const { bot, home, hits } = attempt;
      const ready: Vec3 = [hits ? 0.5 : 0.5 + WIDE, -0.2, -0.2];
      bot.hand = ready;
      if (!(yield* serve(attempt, plus(home, [0.5, -0.2, -0.2]), 0.8))) return false;
      for (let frame = 1; frame <= 5; frame++) {
        bot.hand = plus(ready, [0, 0, -0.08 * frame]);
        yield;
      }
      return true;
    },
  },
  save: {
    applies: ({ playerBody, objects }) => playerBody && objects.goal,
    /** Steps into the line of the ball, or out of it. */
    *attempt(attempt) {
      const { bot, home, hits } = attempt;
      const [from, to] = hits ? [WIDE, 0] : [0, WIDE];
      bot.head = plus(home, [from, 0, 0]);
      const ball = yield* serve(attempt, plus(home, [0, -0.4, 0]), 2.6);
      for (let frame = 1; frame <= 6; frame++) {
        bot.head = plus(home, [from + ((to - from) * frame) / 6, 0, 0]);
        yield;
      }
      return !!ball && home[2] - ball.position[2] > 0.7;
    },
  },
};
