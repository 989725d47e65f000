// How late and how truly one client draws another's hand. It reads only what a game can, on the simulator's clock.
import { vec3 } from 'gl-matrix';
import { newPose, type Pose } from '../../../shared/math/pose.ts';
import { angleBetween, RADIANS_PER_DEGREE } from '../../../shared/math/vectors.ts';
import { motionsFor, standAt } from '../../../tools/cli/bots/motion.ts';
import { percentile } from '../../../tools/cli/bots/trail.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { simulate } from '../../../tools/simulator/index.ts';
import { benchGame } from '../rooms/game.ts';
import { spawnPoint } from '../rooms/layout.ts';

/** One player for each. No display keeps exact time with the room, so each runs a little off its rate. */
const FRAME_RATES = [72, 90, 90, 120, 72, 90, 90, 120];
const WARM_UP_MS = 3000;
/** One delay is fitted to each stretch of this length. */
const STRETCH_MS = 1000;
const MAX_DELAY_MS = 250;
/** In metres a second. A slower hand takes several frames to cross one step of the wire. */
const MOVING_SPEED = 0.1;

export const LOOPBACK = { latencyMs: 0.5, jitterMs: 2 };
export const WIFI = { latencyMs: 20, jitterMs: 15 };

type Track = (Pose | null)[];
type Frame = { ms: number; pose: Pose };

/** Gives each player's real right hand for every millisecond, and the frames in which the next player drew it. */
async function play(motions, seconds: number, link) {
  const { world, rules } = benchGame({ players: motions.length, objects: 1 });
  const sim = await simulate(world, { rules, frameHz: 1000 });
  const random = seededRandom(4);
  const players = [];
  for (const [i, hz] of FRAME_RATES.entries()) {
    const room = await sim.join(link);
    sim.setFrames(room, false);
    const frameMs = 1000 / hz / (0.998 + 0.004 * random());
    const bodyAt = (ms: number) => standAt(motions[i](ms / 1000), spawnPoint(i, motions.length));
    players.push({ room, bodyAt, frameMs, dueMs: random() * frameMs, real: [], drawn: [] });
  }
  const startMs = sim.nowMs;
  await sim.run(WARM_UP_MS + 1000 * seconds, (nowMs) => {
    const ms = Math.round(nowMs - startMs);
    for (const [i, player] of players.entries()) {
      const body = player.bodyAt(ms);
      player.real[ms] = body.right;
      if (ms < player.dueMs) continue;
      player.dueMs += player.frameMs;
      player.room.setPose(body, { timeMs: nowMs });
      player.room.update();
      const other = players.at(i - 1);
      const hand = player.room.players.get(other.room.me.id)?.right;
      if (hand && ms > WARM_UP_MS) other.drawn.push({ ms, pose: newPose(hand) });
    }
  });
  sim.dispose();
  return players;
}

/** The delay at which the real hand is nearest to the drawn one. Null if it was out of view, or hardly moved. */
function delayOf(real: Track, frames: Frame[]): number | null {
  const path = real.slice(frames[0].ms - MAX_DELAY_MS, frames.at(-1).ms + 1);
  if (path.includes(null)) return null;
  const [first] = frames;
  if (frames.every(({ pose }) => vec3.distance(pose.position, first.pose.position) < MOVING_SPEED / 2)) return null;
  const misfits = Array.from({ length: MAX_DELAY_MS }, (_, delayMs) =>
    frames.reduce((sum, { ms, pose }) => sum + vec3.squaredDistance(pose.position, real[ms - delayMs].position), 0),
  );
  return misfits.indexOf(Math.min(...misfits));
}

/** What the drawn hand did between two frames. Null if the real one was not moving. */
function stepOf(from: Frame, to: Frame, realFrom: Pose, realTo: Pose) {
  const real = vec3.subtract([0, 0, 0], realTo.position, realFrom.position);
  if (vec3.length(real) < (MOVING_SPEED * (to.ms - from.ms)) / 1000) return null;
  if (vec3.exactEquals(to.pose.position, from.pose.position)) return 'stuck';
  return vec3.dot(real, vec3.subtract([0, 0, 0], to.pose.position, from.pose.position)) > 0 ? 'on' : 'back';
}

export async function drawnHands(motions, seconds: number, link) {
  const [delays, offMm, offDeg, behindMm, steps] = [[], [], [], [], []];
  for (const { real, drawn } of await play(motions(FRAME_RATES.length), seconds, link)) {
    for (const frames of Map.groupBy(drawn as Frame[], ({ ms }) => Math.floor(ms / STRETCH_MS)).values()) {
      const delayMs = delayOf(real, frames);
      if (delayMs === null) continue;
      delays.push(delayMs);
      for (const [i, frame] of frames.entries()) {
        const then = real[frame.ms - delayMs];
        offMm.push(1000 * vec3.distance(frame.pose.position, then.position));
        offDeg.push(angleBetween(frame.pose.rotation, then.rotation) / RADIANS_PER_DEGREE);
        behindMm.push(1000 * vec3.distance(frame.pose.position, real[frame.ms].position));
        const step = i > 0 && stepOf(frames[i - 1], frame, real[frames[i - 1].ms - delayMs], then);
        if (step) steps.push(step);
      }
    }
  }
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return {
    delayMs: mean(delays),
    movingFrames: steps.length,
    stuckFrames: steps.filter((step) => step === 'stuck').length,
    backwardFrames: steps.filter((step) => step === 'back').length,
    meanOffMm: mean(offMm),
    p99OffMm: percentile(offMm, 0.99),
    meanOffDeg: mean(offDeg),
    p99OffDeg: percentile(offDeg, 0.99),
    meanBehindMm: mean(behindMm),
  };
}

/** `fastPlay` is recordings of a game in which the hands swing, or empty. */
export async function drawing({ seconds, motions, fastPlay }) {
  const swings = (count: number) => motionsFor(count, fastPlay, 1);
  return {
    loopback: await drawnHands(motions, seconds, LOOPBACK),
    wifi: await drawnHands(motions, seconds, WIFI),
    fast: fastPlay.length > 0 ? await drawnHands(swings, seconds, LOOPBACK) : undefined,
  };
}
