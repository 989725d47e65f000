import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ReleaseReason } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import { newPlacement, type Placement } from '../../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Velocity } from '../../../../shared/math/velocity.ts';
import { halt, noVelocity } from '../../../../shared/math/velocity.ts';
import { claimWithoutGrip } from '../../../../shared/mechanics/grab/claims.ts';
import { findSocket, nearestSocket } from '../../../../shared/mechanics/grab/sockets.ts';
import { followGrips, solveGrips } from '../../../../shared/mechanics/grab/solve.ts';
import { clampVelocity, isThrown } from '../../../../shared/mechanics/grab/throws.ts';
import { socketOf } from '../../../../shared/scene/mounts.ts';
import { isParked, shareOf, sharesOf } from '../../../../shared/scene/shares.ts';
import { type Claim, hasLimitedGrip, isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Pull } from '../../../physics/pulls.ts';
import { keepObject, keepPose } from '../../state/keeping.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { ServerMechanic, Step } from '../../state/mechanic.ts';
import { UndoMap, UndoSet } from '../../state/undo.ts';
import type { Handles } from '../handles/handles.ts';
import { grabObjectApi, grabPlayerApi } from './api.ts';
import { idleGrips } from './idle-grips.ts';
import { LimitedGrips } from './limited-grips.ts';
import { isVacant, type Origin, putBack } from './origins.ts';
import type { GrabParts, Transit } from './parts.ts';
import { grabRequests, handEvent } from './requests.ts';
import { breaks, type Strain } from './strain.ts';

/** Further than this between two packets is a tracking snap, which must not bat things away. */
const MAX_STEP = 0.7;
/** In metres a millisecond. When packets are further apart, a swing goes further between them. */
const MAX_SWING_SPEED = 0.018;
const MAX_PACKET_GAP_MS = 80;
/** A physics grip that was this close behind comes along in a snap turn. */
const KEEPING_UP = 0.15;
const TOO_FAR = 'it fell further behind the hand than its breakDistance';
/** In m/s. A slower body gets nowhere while a grab of it is on its way. */
const MIN_CATCH_SPEED = 1;

interface Hand {
  readonly player: LivePlayer;
  readonly source: LiveSource;
}

const solved = newPlacement();
const walked = newVec3();

/** Keeps held objects with their hands, and carries out what follows when a grip starts or ends. */
export class Grips implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly objectApi: ServerMechanic['objectApi'];
  readonly playerApi: ServerMechanic['playerApi'];
  /** Where each physics grip is pulling its object. */
  readonly targets: Map<LiveObject, Placement & Strain>;
  /** Where each object was last picked up. It matters only during a grip. */
  readonly origins = new WeakMap<LiveObject, Origin>();
  /** What is in the hands of players who are not idle. */
  readonly held: Set<LiveObject>;
  readonly transients: ServerMechanic['transients'];
  readonly #room: GrabParts;
  readonly #handles: Handles;
  readonly #transit: Transit;
  readonly #limited: LimitedGrips;
  /** The time stamp of the last sample that each held object followed. */
  readonly #followedMs = new WeakMap<LiveObject, number>();
  /** Why the room is taking a grip away, if there is more to say than its reason. */
  #cause: string | null = null;
  /** The grip that `letGo` is ending, with the velocity of its hand and the one that the object gets. */
  #release: { source: LiveSource; hand: Velocity; thrown: Velocity } | null = null;

  constructor(room: GrabParts, handles: Handles, transit: Transit) {
    this.#transit = transit;
    this.#room = room;
    this.#handles = handles;
    this.#limited = new LimitedGrips(room);
    this.targets = new UndoMap(room.undo);
    this.held = new UndoSet(room.undo);
    this.transients = { grips: idleGrips(room, this.origins) };
    this.requests = grabRequests(room, this, handles, transit);
    this.objectApi = grabObjectApi(room, this);
    this.playerApi = grabPlayerApi(room, this);
  }

  onSourceLost(player: LivePlayer, source: LiveSource, reason: ReleaseReason, cause: string): void {
    this.#cause = cause;
    this.letGo(player, source, reason);
    this.#cause = null;
  }

  /** Ends one source's grip, if it has one. */
  letGo(player: LivePlayer, source: LiveSource, reason: ReleaseReason, velocity: Velocity = noVelocity()): void {
    const room = this.#room;
    const object = source.held;
    if (!object?.claim) return;
    const isLast = object.claim.grips.length === 1 && !object.claim.others;
    const socket = isLast && reason === 'Released' ? nearestSocket(room.scene, player, object, velocity.linear) : null;
    const seat = room.rules.approve(
      () => (socket && findSocket(room.scene, player, object, velocity.linear)) || 'NotReachable',
      (mount) => room.rules.ask('canAttach', room.mounts.eventOf(object, mount)),
    );
    if (source.held !== object) return;
    const seats = typeof seat !== 'string';
    const sendsBack = !seats && socketOf(room.scene, socket)?.sendBack === true;
    const origin = this.origins.get(object);

    clampVelocity(velocity, source.limits);
    const thrown = seats || sendsBack || !isThrown(object.kind) ? noVelocity() : velocity;
    this.#release = { source, hand: velocity, thrown };
    const share = shareOf(object.claim, player.number) as Claim;
    room.ledger.setShare(
      object,
      player.number,
      claimWithoutGrip(room.scene, player, object, share, source.index),
      reason,
    );
    this.#release = null;
    if (!isLast) return;
    if (seats) return room.mounts.attach(object, seat);
    if (sendsBack && origin && isVacant(room, object, origin)) {
      putBack(room, object, origin);
      // Stored at once, as seating is, so that a restart cannot leave it over the socket that refused it.
      room.saver.object(object);
    }
    room.mounts.reserve(object);
  }

  onPoses(player: LivePlayer, step: Step): void {
    const { from, jumped, teleported, passive } = step;
    for (const source of teleported ? player.sources : []) {
      const object = source.held;
      // A handle that is fixed in the room cannot come along.
      if (object?.kind.handle && !this.#comesAlong(object, player)) this.letGo(player, source, 'Cancelled');
      else if (object) {
        this.#room.undo.keep(object);
        object.lag = 0;
      }
    }
    for (const object of player.claims) {
      if (!isHeld(object) || object.kind.handle) continue;
      if (hasLimitedGrip(object)) {
        this.#limited.follow(player, object, step);
        continue;
      }
      if (!jumped) this.#room.simulation.walked(object, vec3.subtract(walked, player.head.position, from) as Vec3);
      // Clients do not draw a physics grip from the hand, and an idle one has no stream.
      const parked = !!object.claim?.idle && object.kind.pullForce > 0;
      if (parked && !jumped && !passive) continue;
      const gapMs = this.#gapMs(player, object);
      this.#follow(player, object, jumped, Math.max(MAX_STEP, MAX_SWING_SPEED * Math.min(MAX_PACKET_GAP_MS, gapMs)));
      if (parked) this.#room.motion.announce(object, jumped);
      const move = this.#room.moves.objects.get(object);
      // After a pause, there is no telling when the hand set off.
      if (move?.swept && !passive && gapMs > 0)
        move.tookMs = (move.tookMs ?? 0) + (gapMs > MAX_PACKET_GAP_MS ? TICK_MS : gapMs);
    }
    // Handles come second, because they may be parts of what the other hand holds.
    for (const object of player.claims) if (isHeld(object) && object.kind.handle) this.#handles.drag(object, player);
  }

  /** Whether it is part of what the player holds, or of a deck that has just been teleported with them. */
  #comesAlong(handle: LiveObject, { frame }: LivePlayer): boolean {
    const { scene, moves } = this.#room;
    const onDeck = frame && scene.rootOf(frame) === scene.rootOf(handle) && moves.objects.get(handle)?.teleported;
    return handle.claim?.parent !== null || !!onDeck;
  }

  /** What a body does after passing within reach of a free hand must wait for as long as a catch takes to come. */
  awaitCatches(): void {
    const { players, awake, lag, provisional } = this.#room;
    for (const player of awake.size > 0 ? players.values() : []) {
      // A player's own throw is drawn ahead of the room, so catching it is never late.
      const couldCatch = (body: LiveObject): boolean =>
        body.grabbable && body.sentBy !== player && !body.ride && vec3.length(body.linear) > MIN_CATCH_SPEED;
      // A player who is alone sends few poses, so the room goes by where a hand could be.
      const hand = player.connection && player.sources.find(({ enabled, held }) => enabled && !held);
      if (hand)
        provisional.holdNear(player.head.position, hand.limits.maxOriginDistance, lag.mostMs(player), couldCatch);
    }
  }

  /** Before the physics runs: breaks the limited grips that have fallen too far behind, and gives the others' pulls. */
  pull(): ReadonlyMap<Pull, LiveObject> {
    return this.#limited.pull(this.held, (player, hand) => this.onSourceLost(player, hand, 'Cancelled', TOO_FAR));
  }

  /** After the physics has run: measures each physics grip's lag, and breaks those that have too much. */
  measureLag(): void {
    const room = this.#room;
    for (const [object, target] of this.targets) {
      const claim = object.claim as Claim;
      const { sources } = room.ledger.owner(claim);
      object.lag = vec3.distance(object.position, target.position);
      room.changes.motion(object);
      // A hand that has gone on through the wall is still pulling, although its accepted pose has stopped.
      const pull = object.lag + Math.max(...claim.grips.map((grip) => (sources[grip.source] as LiveSource).overreach));
      if (!breaks(target, pull, object)) continue;
      this.#cause = TOO_FAR;
      room.ledger.release(object, 'Cancelled');
      this.#cause = null;
    }
  }

  /** A swing goes on while its hand's samples are refused, as they are when it brushes the floor. */
  #gapMs({ stamps, sources }: LivePlayer, object: LiveObject): number {
    const gapMs = stamps.nowMs - (this.#followedMs.get(object) ?? stamps.nowMs);
    const hand = sources[object.claim?.grips[0]?.source ?? 0] as LiveSource;
    if (hand.valid) this.#followedMs.set(object, stamps.nowMs);
    else if (hand.untrackedMs !== null) this.#followedMs.delete(object);
    return gapMs;
  }

  #follow(player: LivePlayer, object: LiveObject, jumped: boolean, maxStep = MAX_STEP): void {
    const room = this.#room;
    const claim = object.claim as Claim;
    const target = this.targets.get(object);
    keepPose(room.undo, target);
    if (target) solveGrips(target, object, claim, player.sources);
    followGrips(solved, room.scene, object, claim, player.sources);
    // Each new scale is a new collider, so the body is left alone until the change is worth it.
    if (Math.round(solved.scale * 100) !== Math.round(object.scale * 100)) room.simulation.refresh(object);
    if (!target) {
      const snaps = jumped || vec3.distance(object.position, solved.position) > maxStep;
      // A hand that is snatched away takes only what it holds.
      room.motion.move(object, solved, snaps ? 'teleport' : 'sweep', jumped ? 'nothing' : 'contents');
    } else if (jumped && object.lag < KEEPING_UP) {
      room.motion.put(object, solved);
    } else if (solved.scale !== object.scale) {
      room.motion.move(object, { position: object.position, rotation: object.rotation, scale: solved.scale }, 'sweep');
    }
  }

  /** A joint that is made or ended changes the sort of grip that holds its objects. */
  onJointsChange(object: LiveObject): void {
    if (!this.held.has(object) || !object.kind.body || object.kind.maxHolders > 1) return;
    keepObject(this.#room, object);
    this.targets.delete(object);
    this.#take(this.#room.ledger.owner(object.claim as Claim), object);
  }

  onClaimChange(object: LiveObject, before: Claim | null, reason: ReleaseReason): void {
    const room = this.#room;
    const { claim } = object;
    const ended = this.#missingFrom(claim, before);
    const begun = this.#missingFrom(before, claim);
    const idsOf = ({ player, source }: Hand) => ({ object: object.index, player: player.number, source: source.index });
    for (const hand of ended) room.changes.event({ type: 'released', ...idsOf(hand), reason });
    for (const { view } of reason === 'Released' || this.#transit.isWithdrawing
      ? []
      : new Set(ended.map(({ player }) => player)))
      room.journal.log('info', 'gripLost', { player: view.id, object: object.id, reason, cause: this.#cause });
    for (const hand of begun) room.changes.event({ type: 'grabbed', ...idsOf(hand) });

    const eventOf = ({ player, source }: Hand): RuleEvents['onGrab'] => handEvent(room, player, { source, object });
    const release = ended.some(({ source }) => source === this.#release?.source) ? this.#release : null;
    for (const hand of ended)
      room.rules.notify('onGripEnd', { ...eventOf(hand), reason, ...(release?.hand ?? noVelocity()) });
    const [taker, leaver] = [begun[0] as Hand, ended[0] as Hand];
    if (isHeld(object) && !isHeld({ claim: before })) {
      this.#take(taker.player, object);
      room.rules.notify('onGrab', eventOf(taker));
    } else if (!isHeld(object) && isHeld({ claim: before })) {
      const { linear, angular } = release?.thrown ?? noVelocity();
      const thrown = { linear: newVec3(linear), angular };
      // A throw is measured, and limited, against what the player moves with.
      if (object.kind.falls)
        vec3.add(thrown.linear, linear, room.history.velocityAt(leaver.player.frame, object.position));
      this.#leave(object, thrown, !!release && reason === 'Released');
      room.rules.notify('onRelease', { ...eventOf(leaver), reason, ...thrown });
    } else if (claim && isHeld(object)) {
      const holder = room.ledger.owner(claim);
      if (ended.length + begun.length > 0) {
        object.pull = object.travel;
        if (claim.player !== before?.player) object.sentBy = holder;
        this.#aim(holder, object);
      }
      if (isParked(claim) !== isParked(before)) this.#changeIdleness(holder, object);
    }
    for (const hand of begun) room.rules.notify('onGripStart', eventOf(hand));
    if (claim && !before) for (const child of object.children) room.mounts.reserve(child);
    if (!claim && object.mount?.player === before?.player && !object.destroyed) room.mounts.detach(object);
  }

  /** The hands of `whole` that `other` lacks. */
  #missingFrom(other: Claim | null, whole: Claim | null): Hand[] {
    return sharesOf(whole).flatMap((share) => {
      const player = this.#room.ledger.owner(share);
      const kept = shareOf(other, share.player)?.grips ?? [];
      const missing = share.grips.filter(({ source }) => !kept.some((grip) => grip.source === source));
      return missing.map(({ source }) => ({ player, source: player.sources[source] as LiveSource }));
    });
  }

  #take(player: LivePlayer, object: LiveObject): void {
    const room = this.#room;
    this.held.add(object);
    if (object.kind.handle) return this.#handles.seize(object);
    object.sentBy = player;
    room.simulation.disturbAround(object);
    room.simulation.refresh(object);
    this.#aim(player, object);
    if (this.targets.has(object)) return;
    if (hasLimitedGrip(object)) return this.#limited.measure(object);
    halt(object);
    if (room.changes.isMoving(object)) room.motion.announce(object);
    this.#follow(player, object, true);
  }

  /** An idle grip holds its object rigidly where it is, so that nothing is left to simulate. */
  #changeIdleness(player: LivePlayer, object: LiveObject): void {
    const room = this.#room;
    if (isParked(object.claim)) {
      this.held.delete(object);
      this.targets.delete(object);
      halt(object);
      room.motion.announce(object);
    } else {
      this.held.add(object);
      this.#aim(player, object);
    }
    room.simulation.refresh(object);
  }

  #aim(player: LivePlayer, object: LiveObject): void {
    if (object.kind.grab?.mode !== 'physics' || object.kind.handle || hasLimitedGrip(object)) return;
    const target = { ...newPlacement(), closest: Infinity, last: 0 };
    solveGrips(target, object, object.claim as Claim, player.sources);
    object.lag = vec3.distance(object.position, target.position);
    this.targets.set(object, target);
  }

  /** A limited grip changes `thrown` to what the object really gets. */
  #leave(object: LiveObject, thrown: Velocity, isLetGo: boolean): void {
    const room = this.#room;
    this.held.delete(object);
    this.#followedMs.delete(object);
    this.targets.delete(object);
    object.lag = 0;
    if (object.kind.handle) return this.#handles.settle(object);
    if (hasLimitedGrip(object) && object.kind.falls) {
      if (isLetGo) this.#limited.throw(object, thrown.linear);
      Object.assign(thrown, { linear: newVec3(object.linear), angular: newVec3(object.angular) });
    }
    Object.assign(object, {
      linear: newVec3(thrown.linear),
      angular: newVec3(thrown.angular),
      releasedMs: room.tickMs,
    });
    room.motion.announce(object);
    room.simulation.loosen(object);
    room.simulation.abandon(object);
  }
}
