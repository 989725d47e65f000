import { vec3 } from 'gl-matrix';
import { newPose, type Pose } from '../../../../shared/math/pose.ts';
import { MAX_FRAME_MS } from '../../../../shared/mechanics/strikes/schema.ts';
import { batsOf, findStrike } from '../../../../shared/mechanics/strikes/search.ts';
import { checkStrike } from '../../../../shared/mechanics/strikes/swing.ts';
import { playerId } from '../../../../shared/scene/scene.ts';
import type { Client } from '../../core.ts';
import type { LocalSource, ShownObject } from '../../state.ts';
import type { Balls } from './balls.ts';

/** Sweeps this player's bats against the balls as they are drawn, and asks for each strike that it finds. */
export class Swings {
  readonly #client: Client;
  readonly #balls: Balls;
  /** Where each bat was on the last frame. */
  #before = new Map<ShownObject, Pose>();
  #posedMs = 0;
  #drawnMs = 0;

  constructor(client: Client, balls: Balls) {
    this.#client = client;
    this.#balls = balls;
  }

  update(): void {
    const { me, input, nowMs, online, scene, moving } = this.#client;
    // A frame's own time is steadier than the clock, and it is what the poses belong to.
    const frameMs = input.timeMs - this.#posedMs || nowMs - this.#drawnMs;
    this.#posedMs = input.timeMs;
    this.#drawnMs = nowMs;
    const before = this.#before;
    const bats = batsOf(me);
    if (bats.length + before.size === 0) return;
    this.#before = new Map(bats.flatMap(([{ valid }, bat]) => (valid ? [[bat, newPose(bat)]] : [])));
    if (!online || !(frameMs > 0 && frameMs <= MAX_FRAME_MS)) return;

    for (const [source, bat] of bats) {
      if (!source.valid) continue;
      const from = (!input.jumped && before.get(bat)) || bat;
      const resting = scene.shapes
        .near(bat.position, 2 * bat.collider.radius * bat.scale + vec3.distance(from.position, bat.position))
        .filter((ball) => ball.kind.isBall && !this.#balls.drawn.has(ball) && !moving.has(ball) && !ball.ride);
      for (const ball of [...this.#balls.drawn.keys(), ...resting]) this.#sweep(source, bat, from, frameMs, ball);
    }
  }

  #sweep(source: LocalSource, bat: ShownObject, from: Pose, frameMs: number, ball: ShownObject): void {
    const { scene, me, world, events, prediction, renderPoses } = this.#client;
    const stretch = this.#balls.drawn.get(ball)?.stretch;
    const found = stretch === null ? null : findStrike(source, from, frameMs, ball, stretch ?? null);
    if (!found) return;
    const { request, seen } = found;
    const outcome = checkStrike(scene, me, source, ball, seen, request);
    if (typeof outcome === 'string') return;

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
