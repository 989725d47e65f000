import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../../../shared/api/reasons.ts';
import { headingOf, headingToRotation } from '../../../../shared/math/heading.ts';
import { newPose, type Pose, poseToRoom } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type Quat, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { seatedEyes } from '../../../../shared/mechanics/sitting/definition.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { firstSolid, isWalledOff, NOBODY, newBlock } from '../../../../shared/scene/sight.ts';
import { type Claim, isHeld, reservation } from '../../../../shared/scene/state.ts';
import { expected } from '../../../../shared/world/fields.ts';
import { EYE_HEIGHT, TELEPORT_INTERVAL_MS } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { isDynamic } from '../../motion/carriers.ts';
import { isMovedBy } from '../../motion/self-carrying.ts';
import { jumpTo, type TeleportParts } from '../../poses/teleport.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { Carrier, LivePlayer } from '../../state/live-player.ts';
import type { RequestHandler, ServerMechanic } from '../../state/mechanic.ts';

type SittingParts = TeleportParts & Parts<'players' | 'ledger' | 'rules' | 'history' | 'lag' | 'setPlayerField'>;

/** From the eyes to where they would be. */
const REACH = 3;
/** Eyes this far from a sitter's have really got up and gone. */
const MAX_STRAY = 1.2;
/** A loose seat has tipped over once its top faces up less than this. */
const UPRIGHT = 0.4;
/** How far from the seat a player is put on getting up, and which ways are tried: ahead, to each side, and behind. */
const STEP_OFF = 0.6;
const WAYS_OFF = [0, 0.5, -0.5, 1].map((turns) => turns * Math.PI);

/** Seats. A sitter has the seat's claim, and is carried by it. */
export class Sitting implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly playerApi: ServerMechanic['playerApi'];
  readonly #room: SittingParts;

  constructor(room: SittingParts) {
    this.#room = room;
    const sit: RequestHandler<'sit', { seat: LiveObject }> = {
      check: ({ player, request }): Refusal | { seat: LiveObject } => {
        const seat = room.scene.get(request.object);
        if (player.stamps.nowMs - player.teleportedMs < TELEPORT_INTERVAL_MS) return 'Cooldown';
        if (!seat?.kind.sit) return 'InvalidTarget';
        return this.#refusal(player, seat) ?? (this.#reaches(player, seat) ? { seat } : 'NotReachable');
      },
      allowed: ({ player }, { seat }) => room.rules.ask('canSit', { object: seat.view, player: player.view }),
      isAtomic: true,
      apply: ({ player }, { seat }): undefined => {
        this.#sit(player, seat);
        player.teleportedMs = player.stamps.nowMs;
      },
    };
    const stand: RequestHandler<'stand'> = {
      check: ({ player }) => (player.sittingOn === null ? 'InvalidTarget' : {}),
      apply: ({ player }): undefined => void this.#stand(player, true),
    };
    this.requests = { sit, stand };
    this.playerApi = {
      sit: (player, id): boolean => {
        const seat = room.scene.byId.get(id);
        if (!seat?.kind.sit) return expected('sit', 'the id of an object whose kind has `sit`', id);
        const isAway = player.inPassthrough && vec3.distance(player.head.position, seatedEyes(seat)) > MAX_STRAY;
        if (player.gone || isAway || this.#refusal(player, seat)) return player.sittingOn === seat.index;
        this.#sit(player, seat);
        return true;
      },
      stand: (player) => this.#stand(player, true),
    };
  }

  onLoad(): void {
    const { scene, players, ledger, riding } = this.#room;
    for (const player of players.values()) {
      const seat = scene.get(player.sittingOn);
      if (seat?.kind.sit && seat.sitter === null && (seat.claim?.player ?? player.number) === player.number) {
        seat.sitter = player.number;
        if (!seat.claim) ledger.write(seat, reservation(seat, player.number));
        riding.fix(player, carrierOf(seat));
      } else if (player.sittingOn !== null) {
        this.#room.setPlayerField(player, 'sittingOn', null);
      }
    }
  }

  onPoses(player: LivePlayer): void {
    const { scene } = this.#room;
    const seat = scene.get(player.sittingOn);
    if (!seat) return;
    const isGone = !player.carrier?.isSeat || vec3.distance(player.head.position, seatedEyes(seat)) > MAX_STRAY;
    const hasTipped =
      isDynamic(scene.rootOf(seat)) && vec3.transformQuat(newVec3(), UP, poseOf(seat).rotation)[1] < UPRIGHT;
    if (isGone || hasTipped || isMovedBy(scene, seat, player)) this.#stand(player, false);
  }

  /** The claim also ends when its player leaves, the seat is destroyed or reset, or the rules cancel it. */
  onClaimChange(seat: LiveObject, before: Claim | null): void {
    if (seat.sitter === null || !before || seat.claim) return;
    const player = this.#room.ledger.owner(before);
    this.#stand(player, false, seat);
  }

  #refusal(player: LivePlayer, seat: LiveObject): Refusal | null {
    if (seat.claim && seat.claim.player !== player.number) return 'Claimed';
    const isWorn = hasParent(seat.mount) && seat.mount.player !== null;
    return seat.sitter !== null || isHeld(seat) || isWorn || isMovedBy(this.#room.scene, seat, player)
      ? 'Unavailable'
      : null;
  }

  /** A seat that is moving off may be taken where the player saw it. */
  #reaches(player: LivePlayer, seat: LiveObject): boolean {
    const { scene, history, lag } = this.#room;
    const eyes = player.head.position;
    const now = seatedEyes(seat);
    const seen = history.carry(newPose({ position: now, rotation: newQuat() }), seat, null, lag.viewTime(player));
    const isNear = (place: ReadonlyVec3): boolean =>
      vec3.distance(eyes, place) <= (player.inPassthrough ? MAX_STRAY : REACH) &&
      !isWalledOff(scene, eyes, place, NOBODY, seat);
    return isNear(now) || isNear(seen.position);
  }

  #sit(player: LivePlayer, seat: LiveObject): void {
    const room = this.#room;
    this.#stand(player, false);
    room.undo.keep(seat);
    seat.sitter = player.number;
    room.ledger.set(seat, seat.claim);
    room.setPlayerField(player, 'sittingOn', seat.index);
    room.changes.event({ type: 'seatChanged', object: seat.index, player: player.number, sat: true });
    room.rules.notify('onSit', { object: seat.view, player: player.view });
    const carrier = carrierOf(seat);
    const eyes = seatedEyes(seat);
    // Nothing may move a player who sees the real room.
    if (player.inPassthrough) room.riding.fix(player, carrier);
    else
      jumpTo(
        room,
        player,
        { position: [eyes[0], eyes[1] - EYE_HEIGHT, eyes[2]], rotation: facingOf(seat) },
        { carrier },
      );
  }

  #stand(player: LivePlayer, stepsOff: boolean, seat = this.#room.scene.get(player.sittingOn)): void {
    const room = this.#room;
    if (!seat) return;
    const wasCarried = !!player.carrier?.isSeat;
    room.undo.keep(seat);
    seat.sitter = null;
    room.setPlayerField(player, 'sittingOn', null);
    if (seat.claim && !isHeld(seat) && seat.claim.parent === null) room.ledger.set(seat, null);
    room.changes.event({ type: 'seatChanged', object: seat.index, player: player.number, sat: false });
    room.rules.notify('onStand', { object: seat.view, player: player.view });
    if (!wasCarried || player.gone) return;
    if (stepsOff && !player.inPassthrough)
      jumpTo(room, player, { position: this.#placeBeside(player, seat), rotation: null });
    else room.riding.fix(player, null);
  }

  /** Ground that the player can step down to. With none, they stand on the seat. */
  #placeBeside({ head }: LivePlayer, seat: LiveObject): Vec3 {
    const { scene } = this.#room;
    const hips = poseOf(seat).position;
    const ground = newBlock();
    for (const way of WAYS_OFF) {
      const angle = headingOf(facingOf(seat)) + way;
      const [x, z] = [hips[0] - STEP_OFF * Math.sin(angle), hips[2] - STEP_OFF * Math.cos(angle)];
      const top: Vec3 = [x, hips[1] + EYE_HEIGHT - 0.4, z];
      if (firstSolid(scene, head.position, top, NOBODY, null)) continue;
      const isFound = firstSolid(scene, top, [x, hips[1] - EYE_HEIGHT, z], NOBODY, null, ground);
      // Anything higher than the seat is a table.
      if (
        isFound &&
        ground.point[1] <= hips[1] + 0.05 &&
        !firstSolid(scene, top, [x, ground.point[1] + EYE_HEIGHT, z], NOBODY, null)
      )
        return newVec3(ground.point);
    }
    const eyes = head.position;
    return firstSolid(scene, eyes, [hips[0], hips[1] + EYE_HEIGHT + 0.1, hips[2]], NOBODY, null)
      ? [eyes[0], eyes[1] - EYE_HEIGHT, eyes[2]]
      : newVec3(hips);
  }
}

function poseOf(seat: LiveObject): Pose {
  const pose = newPose();
  poseToRoom(pose, seat, seat.kind.sit as Pose, seat.scale);
  return pose;
}

function facingOf(seat: LiveObject): Quat {
  return headingToRotation(newQuat(), headingOf(poseOf(seat).rotation));
}

function carrierOf(seat: LiveObject): Carrier {
  return { object: seat, point: (seat.kind.sit as Pose).position, isSeat: true };
}
