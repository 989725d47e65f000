import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newSample } from '../../../../shared/math/history.ts';
import { newPose, type Pose } from '../../../../shared/math/pose.ts';
import { clamp } from '../../../../shared/math/vectors.ts';
import { MAX_SPEED } from '../../../../shared/math/velocity.ts';
import { FollowThroughs } from '../../../../shared/mechanics/strikes/follow-through.ts';
import { MAX_FRAME_MS } from '../../../../shared/mechanics/strikes/schema.ts';
import { batsOf, findStrike, type Stretch, trackOf } from '../../../../shared/mechanics/strikes/search.ts';
import { checkStrike } from '../../../../shared/mechanics/strikes/swing.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { Client } from '../../core.ts';
import type { LocalSource, ShownObject } from '../../state.ts';
import type { Balls } from './balls.ts';

const sample = newSample();

/** Sweeps this player's bats against the balls as they are drawn, and asks for each strike that it finds. */
export class Swings {
  readonly #client: Client;
  readonly #balls: Balls;
  readonly #following = new FollowThroughs();
  /** Where each bat was on the last frame. */
  #before = new Map<ShownObject, Pose & { readonly jumpFrame: number }>();
  #posedMs = 0;
  #drawnMs = 0;
  #playedMs = 0;

  constructor(client: Client, balls: Balls) {
    this.#client = client;
    this.#balls = balls;
  }

  update(): void {
    const { me, input, nowMs, online, scene, playout } = this.#client;
    // A frame's own time is steadier than the clock, and it is what the poses belong to.
    const frameMs = input.timeMs - this.#posedMs || nowMs - this.#drawnMs;
    this.#posedMs = input.timeMs;
    this.#drawnMs = nowMs;
    const playedMs = this.#playedMs;
    this.#playedMs = playout.timeMs;
    this.#following.update(nowMs);
    const before = this.#before;
    const bats = batsOf(me);
    if (bats.length + before.size === 0) return;
    this.#before = new Map(
      bats.flatMap(([{ valid }, bat]) => (valid ? [[bat, { ...newPose(bat), jumpFrame: bat.jumps.frame }]] : [])),
    );
    if (!online || !(frameMs > 0 && frameMs <= MAX_FRAME_MS)) return;

    for (const [source, bat] of bats) {
      if (!source.valid) continue;
      const was = before.get(bat);
      const from = !input.jumped && was?.jumpFrame === bat.jumps.frame ? was : bat;
      const travel = vec3.distance(from.position, bat.position) + (MAX_SPEED * frameMs) / 1000;
      const near = scene.shapes.near(bat.position, 2 * bat.collider.radius * bat.scale + travel);
      for (const ball of near.filter(({ kind }) => kind.isBall)) {
        if (source.swingsAt !== undefined && source.swingsAt !== ball) continue;
        const stretch = this.#stretchOf(ball, playedMs);
        if (stretch && !this.#following.has(bat, ball)) this.#sweep(source, bat, from, frameMs, ball, stretch);
      }
    }
  }

  /** What this frame shows of a ball. `playedMs` is the room time that the last frame showed. */
  #stretchOf(ball: ShownObject, playedMs: number): Stretch | null {
    const drawn = this.#balls.drawn.get(ball);
    if (drawn?.pose) return drawn.stretch;
    if (ball.forecast || ball.riding) return null;
    // Its way here begins where it was last put.
    const { history, jumps, rest } = ball;
    const path = trackOf((timeMs) => history?.read(sample, { timeMs: Math.max(timeMs, jumps.timeMs) }) ?? rest);
    const toMs = this.#client.playout.timeMs;
    return { number: null, path, bat: null, fromMs: clamp(playedMs, toMs - MAX_FRAME_MS, toMs), toMs };
  }

  #sweep(
    source: LocalSource,
    bat: ShownObject,
    from: Pose,
    frameMs: number,
    ball: ShownObject,
    stretch: Stretch,
  ): void {
    const { scene, me, world, events, prediction, renderPoses, nowMs } = this.#client;
    const found = findStrike(source, from, frameMs, ball, stretch);
    if (!found) return;
    const { request, seen } = found;
    const outcome = checkStrike(scene, me, source, ball, seen, request);
    // A ball that lies on a bat touches it on every frame.
    if (typeof outcome === 'string' || (outcome.isCarried && stretch.number === null)) return;

    this.#following.begin(bat, request.swing.pose, ball, outcome, scene.get(me.frame?.index), nowMs);
    const drawn = this.#balls.of(ball);
    drawn.launch(outcome.state, bat, request.agoMs, this.#balls.lagMs, !outcome.isCarried);
    void prediction.submit(
      {
        type: 'strike',
        source,
        target: ball.id,
        object: ball,
        // The flight is the prediction. This only marks the ball as having one.
        overlay(): void {},
        answered(refusal): void {
          drawn.refused = refusal !== null;
        },
      },
      { type: 'strike', ...request },
    );
    renderPoses.redraw(ball, true);
    const { position, speed } = outcome;
    const by = { player: playerId(me.number), source: world.sources[source.index] as string };
    events.emit('struck', { object: ball.id, bat: bat.id, ...by, position, speed });
  }
}
