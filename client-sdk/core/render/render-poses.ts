import { dragHandle, pressDepth } from '../../../shared/mechanics/handles/travel.ts';
import { followGrips, solveGrips } from '../../../shared/mechanics/grab/solve.ts';
import { newSample } from '../../../shared/math/history.ts';
import {
  blendPoses,
  copyPlacement,
  copyPose,
  type MutablePose,
  newPlacement,
  type Pose,
  poseToRoom,
} from '../../../shared/math/pose.ts';
import { smoothstep } from '../../../shared/math/vectors.ts';
import { followMount, hasParent, mountPose } from '../../../shared/scene/mounts.ts';
import type { Claim, Mount } from '../../../shared/scene/state.ts';
import { HEAD, hasSlot } from '../../../shared/wire/packets.ts';
import type { RoomEvents } from '../api-events.ts';
import { type Drawn, Easing } from './easing.ts';
import type { Flight } from '../mechanics/grab/flight.ts';
import { type Client, findPlayer, type Ride, type ShownObject, type Attachment } from '../state.ts';

const BLEND_MS = 60;
const MAX_WAITING_IMPACTS = 64;
const STALE_IMPACT_MS = 500;

/** What last gave an object its pose, and the easing away from what did before. */
interface Writer {
  claim: Claim | null;
  mount: Mount | null;
  flight: Flight | null;
  ride: Ride | null;
  frame: number;
  /** How much of the server's pose the holder of a physics grip is shown. */
  blend: number;
  readonly easing: Easing;
}

const was: Drawn = { ...newPlacement(), travel: 0 };
const is: Drawn = { ...newPlacement(), travel: 0 };
const solved = newPlacement();
const sample = newSample();

/** Works out the poses to draw. An object has one writer at a time, and a change of writer is eased. */
export class RenderPoses {
  readonly #client: Client;
  /** Only these cost anything in a frame. */
  readonly #animated = new Map<ShownObject, Writer>();
  readonly #impacts: { readonly timeMs: number; readonly event: RoomEvents['impact'] }[] = [];
  #frame = 0;
  #frameMs = 0;
  #drawnMs = Number.NaN;

  constructor(client: Client) {
    this.#client = client;
  }

  animate(object: ShownObject): void {
    if (this.#animated.has(object)) return;
    const { mount } = object.attachments[0] as Attachment;
    this.#animated.set(object, {
      claim: null,
      mount,
      flight: null,
      ride: null,
      frame: -1,
      blend: 0,
      easing: new Easing(),
    });
  }

  forget(object: ShownObject): void {
    this.#animated.delete(object);
  }

  /** Holds an impact back until the picture shows it. */
  delayImpact(event: RoomEvents['impact']): void {
    if (this.#impacts.push({ timeMs: this.#client.roomMs, event }) > MAX_WAITING_IMPACTS) this.#impacts.shift();
  }

  update(): void {
    const client = this.#client;
    const { nowMs, playout, events } = client;
    this.#frame++;
    this.#frameMs = Math.max(0, nowMs - this.#drawnMs || 0);
    this.#drawnMs = nowMs;
    playout.advance(nowMs, this.#frameMs);
    this.#drawPlayers();
    for (const object of this.#animated.keys()) this.#draw(object);
    while (this.#impacts[0] && this.#impacts[0].timeMs <= playout.timeMs) {
      const { timeMs, event } = this.#impacts[0];
      this.#impacts.shift();
      if (playout.timeMs - timeMs < STALE_IMPACT_MS) events.emit('impact', event);
    }
  }

  /** Draws an object again without moving time on. With `snap`, nothing is eased. */
  redraw(object: ShownObject, snap: boolean): void {
    this.#frame++;
    this.#frameMs = 0;
    this.animate(object);
    this.#draw(object, snap);
  }

  /** After a snapshot, so that the poses are right before the first frame. */
  redrawAll(): void {
    this.#frame++;
    this.#frameMs = 0;
    for (const object of this.#animated.keys()) this.#draw(object, true);
  }

  #drawPlayers(): void {
    const { players, me, nowMs } = this.#client;
    for (const player of players) {
      if (player.number === me.number) continue;
      player.playout.advance(nowMs, this.#frameMs);
      for (let slot = 0; slot <= HEAD; slot++) {
        const history = player.histories[slot];
        if (!hasSlot(player.tracked, slot) || !history || history.isEmpty) continue;
        copyPose(player.poses[slot] as MutablePose, history.read(sample, player.playout));
      }
    }
  }

  #draw(object: ShownObject, snap = false): void {
    const writer = this.#animated.get(object);
    if (!writer || writer.frame === this.#frame) return;
    writer.frame = this.#frame;
    const { scene, playout, me } = this.#client;
    const { attachments, kind } = object;
    while (attachments[1] && attachments[1].fromMs <= playout.timeMs) attachments.shift();
    const tether = object.predicted ? object : (attachments[0] as Attachment);
    const claim = tether.claim?.grips.length && this.#hasHands(tether.claim) ? tether.claim : null;
    const { mount } = tether;
    if (object.ride && object.ride.untilMs <= playout.timeMs) object.ride = null;
    const { ride } = object;
    const parent = scene.get(mount?.object ?? ride?.carrier);
    if (parent) this.#draw(parent, snap);

    object.flight?.advance(scene, this.#client.nowMs);
    if (claim || (mount && !kind.handle) || object.flight?.isCaughtUpBy(playout.timeMs)) object.flight = null;
    const { flight } = object;
    const changed =
      claim !== writer.claim || mount !== writer.mount || flight !== writer.flight || ride !== writer.ride;
    if (changed && claim?.player === me.number && writer.claim?.player !== me.number) {
      object.pull = object.travel;
      writer.blend = this.#blendFor(object);
    }
    if (changed && !snap) this.#evaluate(was, object, writer, writer.claim, writer.mount, writer.flight, writer.ride);
    if (claim) writer.blend += (this.#blendFor(object) - writer.blend) * (1 - Math.exp(-this.#frameMs / BLEND_MS));
    this.#evaluate(is, object, writer, claim, mount, flight, ride);
    if (snap) writer.easing.clear();
    else if (changed) writer.easing.add(was, is);
    writer.claim = claim;
    writer.mount = mount;
    writer.flight = flight;
    writer.ride = ride;
    if (writer.easing.active) writer.easing.apply(is, this.#frameMs);

    copyPlacement(object, is);
    object.travel = is.travel;
    if (kind.handle && mount) followMount(object, scene, mount, undefined);
    else scene.moved(object);
    const streams = object.history?.goesPast(playout) || this.#client.moving.has(object);
    const follows = tether.claim?.grips.length || flight || ride || hasParent(mount) || kind.handle?.type === 'button';
    if (!streams && !follows && !writer.easing.active && attachments.length === 1) {
      this.#animated.delete(object);
      object.history = null;
    }
  }

  /** A claim is told at once, but a hand that has only just appeared comes with the next tick. */
  #hasHands({ player, grips }: Claim): boolean {
    const holder = player === this.#client.me.number ? undefined : findPlayer(this.#client, player);
    for (const { source } of grips) if (holder && holder.histories[source]?.isEmpty !== false) return false;
    return true;
  }

  #blendFor({ kind, lag }: ShownObject): number {
    const tolerance = kind.grab?.ownerPredictionTolerance ?? 0;
    return kind.grab?.mode === 'physics' ? smoothstep(tolerance / 2, tolerance, lag) : 0;
  }

  /** Where one writer puts the object on this frame. */
  #evaluate(
    out: Drawn,
    object: ShownObject,
    writer: Writer,
    claim: Claim | null,
    mount: Mount | null,
    flight: Flight | null,
    ride: Ride | null,
  ): void {
    const { scene, me, playout } = this.#client;
    const { kind, rest, history } = object;
    copyPlacement(out, flight?.pose ?? rest);
    out.travel = (flight ?? rest).travel;
    const under = scene.get(ride?.carrier);
    if (!flight && ride && under) {
      poseToRoom(out, under, ride.history.read(sample, playout));
    } else if (!flight && history) {
      history.read(sample, playout);
      if (kind.handle) out.travel = sample.value;
      else copyPose(out, sample);
    }
    const own = claim?.player === me.number;
    if (kind.handle) {
      if (claim && own) {
        dragHandle(scene, object, claim, me.sources);
        out.travel = object.travel;
      }
      if (kind.handle.type === 'button') out.travel = Math.max(out.travel, this.#ownPress(object));
      return;
    }

    const carrier = claim?.player ?? mount?.player ?? null;
    const poses: readonly Pose[] | undefined =
      carrier === me.number ? me.sources : findPlayer(this.#client, carrier)?.poses;
    const lost = carrier !== null ? !poses : mount !== null && !scene.get(mount.object);
    if (lost) {
      // Its carrier has gone, and news of where it went is still being held back.
      copyPlacement(out, object);
    } else if (claim && poses && kind.grab?.mode !== 'physics') {
      followGrips(out, scene, object, claim, poses);
    } else if (claim && poses) {
      if (own) followGrips(solved, scene, object, claim, poses);
      else solveGrips(solved, object, claim, poses);
      if (own) blendPoses(out, solved, out, writer.blend);
      out.scale = solved.scale;
    } else if (mount) {
      mountPose(out, scene, mount, carrier === me.number ? me.head : poses?.[HEAD]);
    }
  }

  #ownPress(button: ShownObject): number {
    const { scene, me, sender } = this.#client;
    let depth = 0;
    for (const source of me.sources)
      if (source.valid) depth = Math.max(depth, pressDepth(scene, button, me.head.position, source));
    if (depth > 0 && sender.isMoving) sender.need();
    return depth;
  }
}
