import { copyPose, type Pose } from '../../../../shared/math/pose.ts';
import { canFly, copyState } from '../../../../shared/mechanics/strikes/contact.ts';
import { canHit } from '../../../../shared/mechanics/strikes/definition.ts';
import type { Surroundings } from '../../../../shared/mechanics/strikes/path.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Client } from '../../core.ts';
import type { PoseDriver } from '../../mechanic.ts';
import { isMoving } from '../../render/movers.ts';
import { type Attachment, findPlayer, type ShownObject } from '../../state.ts';
import { DrawnBall } from './drawn-ball.ts';
import type { Receiver } from './pace.ts';

/** Hands are drawn about this much later than objects. */
const HAND_DELAY_MS = TICK_MS / 2;

/** Draws the balls that are in flight. */
export class Balls implements PoseDriver<Pose> {
  readonly drawn = new Map<ShownObject, DrawnBall>();
  readonly #client: Client;
  readonly #surroundings: Surroundings<ShownObject>;
  /** Those that anyone holds. */
  readonly #bats = new Set<ShownObject>();
  /** Counts the changes to what could be in a ball's way. */
  #changes = 0;

  constructor(client: Client) {
    this.#client = client;
    // What moves will be elsewhere by the time that the ball gets there. If they do meet, the room ends the flight.
    this.#surroundings = {
      scene: client.scene,
      isMoving: (object) => isMoving(client, object),
      obstructs: (object) => !isMoving(client, object) && !isHeld(object),
    };
  }

  /** How long after the room's own time of what is drawn a request about it gets there. */
  get lagMs(): number {
    const { sender, playout } = this.#client;
    return sender.cadence.roundTripMs + playout.delayMs;
  }

  of(ball: ShownObject): DrawnBall {
    const drawn = this.drawn.get(ball) ?? new DrawnBall(this.#client, this.#surroundings, ball);
    this.drawn.set(ball, drawn);
    return drawn;
  }

  onShown(object: ShownObject): void {
    const exists = this.#client.scene.objects.has(object.index);
    if (exists && object.kind.strike && isHeld(object)) this.#bats.add(object);
    else this.#bats.delete(object);
    if (!object.confirmed.flight) this.#changes++;
    if (!exists) this.drawn.delete(object);
    else if (object.confirmed.flight || this.drawn.has(object)) this.of(object).hear();
  }

  causeOf(ball: ShownObject, attachment: Attachment): Pose | null {
    if (!ball.kind.isBall) return null;
    // A path is in the room's frame, and a throw from something that moves is not.
    if (ball.forecast && canFly(ball) && !this.#isCarried()) {
      // This player has thrown it. A path does better than a forecast, which stops at the first thing that it meets.
      const { pose, velocity } = ball.forecast;
      this.of(ball).launch(copyState({ ...velocity, position: pose.position }), null, 0, this.lagMs - TICK_MS / 2);
      ball.forecast = null;
    }
    const drawn = this.drawn.get(ball);
    drawn?.advance(this.#changes, (by) => this.#receivers(ball, by));
    if (drawn?.isOver) this.drawn.delete(ball);
    const pose = isHeld(attachment) || hasParent(attachment.mount) ? null : (drawn?.pose ?? null);
    ball.drawnAs = drawn && pose ? { timeMs: drawn.timeMs as number, velocity: drawn.state } : null;
    return pose;
  }

  place: PoseDriver<Pose>['place'] = (out, _ball, pose) => copyPose(out, pose);

  #isCarried(): boolean {
    const client = this.#client;
    return isMoving(client, client.scene.get(client.me.frame?.index));
  }

  #receivers(ball: ShownObject, by: number | null): Receiver[] {
    const client = this.#client;
    const receivers: Receiver[] = [];
    for (const { kind, claim, position } of this.#bats) {
      const holder = findPlayer(client, claim?.player);
      if (!holder || !canHit(kind, ball.kind)) continue;
      // Whoever began a flight draws it ahead of the room, so their next strike is not late.
      const launched = holder.number === by;
      const lagMs = (launched ? 0 : holder.strikeLagMs) + HAND_DELAY_MS;
      receivers.push({ position, launched, lagMs: holder.number === client.me.number ? null : lagMs });
    }
    return receivers;
  }
}
