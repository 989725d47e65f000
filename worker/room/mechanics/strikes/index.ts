import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose } from '../../../../shared/math/pose.ts';
import { canHit } from '../../../../shared/mechanics/strikes/definition.ts';
import { FollowThroughs } from '../../../../shared/mechanics/strikes/follow-through.ts';
import { batsOf, findStrike, trackOf } from '../../../../shared/mechanics/strikes/search.ts';
import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Touch } from '../../../physics/touches.ts';
import { UNSEEN_STEP } from '../../motion/provisional.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { Flights } from './flights.ts';
import type { StrikeParts } from './parts.ts';
import { strikeHandler } from './request.ts';

/** Flies balls, judges strikes at them, and holds back what a strike could still undo. */
export class Strikes implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly #room: StrikeParts;
  readonly #enabled: boolean;
  readonly #flights: Flights;
  readonly #strike: ReturnType<typeof strikeHandler>;
  readonly #following = new FollowThroughs();
  /** Where each bat that an NPC holds was after the last tick. */
  #npcBats = new Map<LiveObject, Pose>();

  constructor(room: StrikeParts) {
    this.#room = room;
    this.#enabled = room.world.kinds.some(({ isBall }) => isBall);
    this.#flights = new Flights(room);
    this.#strike = strikeHandler(room, this.#flights);
    this.requests = {
      strike: this.#strike,
      strikeLag: {
        check: () => ({}),
        apply({ player, request }): undefined {
          room.setPlayerField(
            player,
            'strikeLagMs',
            Math.round(Math.min(request.lagMs, room.world.limits.maxRewindMs)),
          );
        },
      },
    };
  }

  onTeleport(object: LiveObject): void {
    this.#room.undo.keepEntry(this.#npcBats, object);
    this.#npcBats.delete(object);
    this.#flights.forget(object);
  }

  onDestroy(object: LiveObject): void {
    this.onTeleport(object);
  }

  onClaimChange(object: LiveObject, before: Claim | null): void {
    if (isHeld(object)) this.onTeleport(object);
    else if (before && isHeld({ claim: before }))
      this.#flights.launch(object, { by: before.player }, this.#room.tickMs, 0);
  }

  /** Moves the balls that are in flight to the coming tick's time, and returns their bounces. */
  fly(timeMs: number): Touch<LiveObject>[] {
    return this.#enabled ? this.#flights.tick(timeMs) : [];
  }

  /** An NPC has no client, so the room sweeps its bats over the tick that has just run, as the engine has for its own. */
  swingForNpcs(): void {
    if (!this.#enabled) return;
    const room = this.#room;
    this.#following.update(room.tickMs);
    const before = this.#npcBats;
    this.#npcBats = new Map();
    for (const player of room.players.values()) {
      for (const [source, bat] of player.npcKey === null ? [] : batsOf(player)) {
        this.#npcBats.set(bat, newPose(bat));
        const from = before.get(bat) ?? bat;
        const resting = room.scene.shapes
          .near(bat.position, bat.collider.radius * bat.scale + vec3.distance(from.position, bat.position))
          .filter((ball) => ball.kind.isBall && !room.awake.has(ball));
        for (const ball of [...this.#flights.flying, ...resting]) {
          if (source.held !== bat) break;
          if (this.#following.has(bat, ball)) continue;
          const flight = this.#flights.current(ball);
          const toMs = flight ? room.tickMs - flight.startMs : room.tickMs;
          const way = flight ?? { number: null, bat: null, path: trackOf(() => ball) };
          const found = findStrike(source, from, TICK_MS, ball, { ...way, fromMs: toMs - TICK_MS, toMs });
          if (!found) continue;
          const request = { type: 'strike', ...found.request } as const;
          const context = { player, number: 0, request, packet: 'taken' } as const;
          const plan = room.rules.approve(
            () => this.#strike.check(context),
            (checked) => this.#strike.allowed(context, checked),
          );
          if (typeof plan === 'string') continue;
          this.#following.begin(bat, request.swing.pose, ball, plan, player.frame, room.tickMs);
          this.#strike.apply(context, plan);
        }
      }
    }
  }

  /** Whatever a ball does after passing within a player's reach must wait for as long as a strike takes to come. */
  awaitStrikes(): void {
    const { players, provisional, lag } = this.#room;
    for (const player of this.#enabled ? players.values() : []) {
      for (const [{ limits }, bat] of batsOf(player)) {
        const reach = limits.maxOriginDistance + 2 * bat.collider.radius * bat.scale + UNSEEN_STEP;
        const waitMs = player.connection ? lag.mostMs(player) + TICK_MS : 0;
        provisional.holdNear(player.head.position, reach, waitMs, (ball) => canHit(bat.kind, ball.kind));
      }
    }
  }
}
