import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf, packHeading, wrapAngle } from '../../shared/math/heading.ts';
import {
  copyPose,
  inFrame,
  type MutablePose,
  newPose,
  type Pose,
  pointToLocal,
  pointToRoom,
} from '../../shared/math/pose.ts';
import { newVec3, RADIANS_PER_DEGREE, type ReadonlyVec3 } from '../../shared/math/vectors.ts';
import { Stillness } from '../../shared/scene/samples.ts';
import { shareOf } from '../../shared/scene/shares.ts';
import { isWalledOff, NOBODY } from '../../shared/scene/sight.ts';
import { BitWriter } from '../../shared/wire/bits.ts';
import { AIMS, HEAD, newPacket, PacketCoder, SLOTS } from '../../shared/wire/packets.ts';
import { ACK_BYTES, ENVELOPE_BYTES, hasPacket, type Upstream, upstream } from '../../shared/wire/upstream.ts';
import { BYTE_BURST_SECONDS, MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { Cadence } from './cadence.ts';
import { Downlink } from './downlink.ts';
import type { Input } from './input.ts';
import { Settling } from './settling.ts';
import { sightingOf } from './sighting.ts';
import { type ClientState, findPlayer } from './state.ts';

/** Streaming outlasts movement by this much, so that others are left with the exact final pose. */
const TRAIL_MS = 300;
/** A client whose last packet is no older than this is about to send another. */
const STREAMING_MS = 100;
const LONE_STEP = 0.5;
/** A lone player whose head rests this long, this far or this much turned from the last sample, sends one more. */
const LONE_REST = { ms: 1000, distance: 0.1, angle: 15 * RADIANS_PER_DEGREE };
/** How many frames ahead a lone player looks for scenery that would cut the line from the last sample. */
const LOOK_AHEAD_FRAMES = 4;
/** What the eyes can cover at once. After a longer step they need more packets to catch up with. */
const EYES_BURST = 1.5;

/** Half of the burst that the room allows, which leaves the rest for a stall. */
const BUDGET_MS = (1000 * BYTE_BURST_SECONDS) / 2;

const FULL_PACE = { holdingHz: 0, otherHz: 0, highHz: 0 };

const ahead = newVec3();
const local = newPose();

/** Writes this client's messages, and decides when its poses are worth one. */
export class Sender {
  /** For the shell to send. */
  readonly outgoing: Uint8Array<ArrayBuffer>[] = [];
  readonly cadence = new Cadence();
  /** 0 is the world's own rate. */
  pace = FULL_PACE;
  /** Whether the room has spectators. */
  watched = false;
  /** Whether what this client sends may be judged against where it draws the others. Its messages then take its poses along. */
  aimsAtPlayers = false;
  /** Whether that is true even of its poses, just now. */
  isSwinging = false;
  /** The head has not moved since a correction. Streaming it again would only earn another, for ever. */
  stuck = false;
  readonly #client: ClientState;
  readonly #input: Input;
  readonly #writer = new BitWriter();
  readonly #packet = newPacket();
  readonly #stillness = new Stillness();
  #hadActiveGrip = false;
  readonly #settling = Array.from({ length: SLOTS }, () => new Settling());
  /** Where the head was in the last packet, and on the last frame. */
  readonly #sentHead = newVec3();
  readonly #lastHead = newVec3();
  #coder = new PacketCoder();
  /** When the room's limits will have caught up with what has been sent. */
  #paidUpMs = -Infinity;
  #stampMs = 0;
  #updatedMs = 0;
  #headMovedMs = 0;
  #movingUntilMs = 0;
  #neededUntilMs = 0;
  #sendSoon = false;
  #layout = 0;
  #heading = 0;
  #downlink = new Downlink();

  constructor(client: ClientState, input: Input) {
    this.#client = client;
    this.#input = input;
  }

  /** For a new socket, before its first frame. */
  restart(): void {
    this.#coder = new PacketCoder(this.#client.FingerCoder);
    this.#downlink = new Downlink();
    this.outgoing.length = 0;
  }

  /** Before a snapshot, which says only what differs from this. */
  resetPace(): void {
    this.pace = FULL_PACE;
    this.watched = false;
  }

  welcomed(): void {
    this.#stampMs = Math.round(this.#client.nowMs);
    this.sendSoon();
  }

  /** Where the room last had the eyes. */
  placeEyes(eyes: ReadonlyVec3, corrected = false): void {
    this.stuck = corrected;
    vec3.copy(this.#sentHead, eyes);
    vec3.copy(this.#lastHead, eyes);
    const { me, nowMs } = this.#client;
    this.#headMovedMs = nowMs;
    if (!corrected) inFrame((this.#settling[HEAD] as Settling).sent, me.frame, me.head);
  }

  /** The player's frame has moved, which the room need not be told. */
  carried(from: Pose, to: Pose): void {
    for (const point of [this.#sentHead, this.#lastHead]) pointToRoom(point, to, pointToLocal(point, from, point));
  }

  /** Sends one packet soon, moving or not. */
  sendSoon(): void {
    this.#sendSoon = true;
  }

  /** Streams for a while, seen or not, because the room itself needs to know. */
  need(durationMs: number = TRAIL_MS): void {
    this.#neededUntilMs = Math.max(this.#neededUntilMs, this.#client.nowMs + durationMs);
  }

  get isMoving(): boolean {
    return this.#client.nowMs < this.#movingUntilMs;
  }

  get sinceSentMs(): number {
    return this.#client.nowMs - this.#stampMs;
  }

  get hasAudience(): boolean {
    const { me, players } = this.#client;
    for (const player of players) if (player.number !== me.number && !player.away) return true;
    return this.watched;
  }

  /** Messages are billed, so an acknowledgement waits for the next packet if one is coming. */
  received(bytes: number): void {
    const { roomMs, nowMs, online, watching } = this.#client;
    const downlink = this.#downlink;
    downlink.received(bytes, roomMs, nowMs);
    const canWait =
      online && !watching && nowMs - this.#stampMs <= STREAMING_MS && downlink.unacknowledged < 2 * ACK_BYTES;
    if (downlink.isAckDue && !canWait) this.send({ type: 'ack', ack: downlink.takeAck(), withPacket: false });
  }

  /** Null sends the poses alone. */
  send(message: Upstream | null): void {
    const full = message?.type === 'request' || message?.type === 'message' ? this.#withSighting(message) : message;
    this.#start(full);
    // The largest payloads leave no room for a sighting.
    const sent = this.#writer.length > 8 * (MAX_MESSAGE_BYTES - ENVELOPE_BYTES) ? message : full;
    if (sent !== full) this.#start(sent);
    if (hasPacket(sent)) this.#writePacket();
    const bytes = this.#writer.toBytes();
    this.outgoing.push(bytes);
    const { nowMs, world } = this.#client;
    const { maxMessagesPerSecond, maxBytesPerSecond } = world.limits;
    const takesMs = 1000 * Math.max(1 / maxMessagesPerSecond, message ? bytes.length / maxBytesPerSecond : 0);
    this.#paidUpMs = Math.max(this.#paidUpMs, nowMs) + takesMs;
  }

  /** Whether the game has sent so much that more could have the room close the connection. */
  get isOverBudget(): boolean {
    return this.#paidUpMs - this.#client.nowMs > BUDGET_MS;
  }

  #start(message: Upstream | null): void {
    this.#writer.clear().writeFlag(message !== null);
    if (message) upstream.write(this.#writer, message);
  }

  #withSighting(message: Upstream & { type: 'request' | 'message' }): Upstream {
    const sighting = sightingOf(this.#client, this.aimsAtPlayers);
    return message.type === 'message' && this.aimsAtPlayers
      ? { ...message, sighting, withPacket: true }
      : { ...message, sighting };
  }

  update(): void {
    const { me, nowMs, online, hidden, world, watching } = this.#client;
    if (watching) return;
    const input = this.#input;
    const layout = this.#masks();
    let moved = input.headTracked && this.#moved(HEAD, me.head);
    if (moved) {
      this.stuck = false;
      this.#headMovedMs = nowMs;
    }
    for (const { index, tracked, raw, aimOffset } of me.sources) {
      if (tracked && this.#moved(index, raw)) moved = true;
      if (tracked && aimOffset && this.#moved(AIMS + index, aimOffset)) moved = true;
    }
    // The room may have made a grip idle during a stall. One that was idle before it must let the room sleep.
    if (nowMs - this.#updatedMs > TRAIL_MS && this.#hadActiveGrip) this.need();
    this.#hadActiveGrip = false;
    for (const { held } of me.sources) if (held && !shareOf(held.claim, me.number)?.idle) this.#hadActiveGrip = true;
    this.#updatedMs = nowMs;
    for (const hand of input.fingers) if (hand.moved()) moved = true;
    const heading = packHeading(me.heading, me.frame);
    if (moved || layout !== this.#layout || heading !== this.#heading) this.#movingUntilMs = nowMs + TRAIL_MS;
    this.#layout = layout;
    this.#heading = heading;
    const hz = this.#pacedHz() || world.limits.poseHz;
    if (this.cadence.isDue(nowMs, hz) && online && !hidden && this.#isWorthSending()) {
      this.cadence.spend();
      this.send(
        this.#downlink.isAckDue ? { type: 'ack', ack: this.#downlink.takeAck(), withPacket: true } : this.#sighted(),
      );
    }
    vec3.copy(this.#lastHead, me.head.position);
  }

  #moved(slot: number, pose: Pose): boolean {
    const { me, nowMs } = this.#client;
    inFrame(local, slot < AIMS ? me.frame : null, pose);
    if (this.#settling[slot]?.update(local, Math.max(0, nowMs - this.#updatedMs))) this.sendSoon();
    return this.#stillness.moved(slot, local);
  }

  #sighted(): Upstream | null {
    return this.isSwinging ? { type: 'sighted', withPacket: true, sighting: sightingOf(this.#client, true) } : null;
  }

  #pacedHz(): number {
    if (findPlayer(this.#client, this.#client.me.number)?.priority === 'high') return this.pace.highHz;
    return this.#isHolding() ? this.pace.holdingHz : this.pace.otherHz;
  }

  #isHolding(): boolean {
    for (const source of this.#client.me.sources) if (source.held || source.wanted) return true;
    return false;
  }

  #isWorthSending(): boolean {
    const { me, scene, nowMs, mechanics } = this.#client;
    const input = this.#input;
    if (nowMs < this.#neededUntilMs) return true;
    // A grip that has gone idle is kept without poses, so that the room can sleep.
    for (const { held, wanted } of me.sources)
      if ((held || wanted) && (this.isMoving || !shareOf(held?.claim, this.#client.me.number)?.idle)) return true;
    for (const mechanic of mechanics) if (mechanic.needsPoses?.()) return true;
    if (this.hasAudience) return this.isMoving || this.#sendSoon;
    if (!input.headTracked) return false;
    if (nowMs - this.#headMovedMs >= LONE_REST.ms && !this.stuck && this.#isElsewhere()) return true;
    if (!this.isMoving) return false;
    const sent = this.#sentHead;
    vec3.lerp(ahead, this.#lastHead, me.head.position, LOOK_AHEAD_FRAMES);
    return vec3.distance(sent, me.head.position) >= LONE_STEP || isWalledOff(scene, sent, ahead, NOBODY, null);
  }

  #isElsewhere(): boolean {
    const { frame, head } = this.#client.me;
    const { sent } = this.#settling[HEAD] as Settling;
    const turn = wrapAngle(headingOf(inFrame(local, frame, head).rotation) - headingOf(sent.rotation));
    return Math.abs(turn) > LONE_REST.angle || vec3.distance(this.#sentHead, head.position) > LONE_REST.distance;
  }

  /** Fills the packet's masks, and returns a number that changes when they do. */
  #masks(): number {
    const { me } = this.#client;
    const input = this.#input;
    const packet = this.#packet;
    packet.active = 0;
    packet.fingered = 0;
    packet.tracked = input.headTracked ? 1 << HEAD : 0;
    for (const source of me.sources) {
      if (source.enabled) packet.active |= 1 << source.index;
      if (!source.enabled || !source.tracked) continue;
      packet.tracked |= 1 << source.index;
      if (source.aimOffset) packet.tracked |= 1 << (AIMS + source.index);
      if (input.fingers[source.index]?.tracked) packet.fingered |= 1 << source.index;
    }
    return (((packet.tracked << HEAD) | packet.active) << 2) | packet.fingered;
  }

  #writePacket(): void {
    const { me, nowMs, world } = this.#client;
    const input = this.#input;
    const packet = this.#packet;
    const step = vec3.distance(this.#sentHead, me.head.position);
    if (step > EYES_BURST && !this.stuck) this.need(Math.min(3000, (1000 * step) / world.limits.maxMoveSpeed));
    this.#masks();
    packet.gapMs = Math.max(0, Math.round(nowMs) - this.#stampMs);
    packet.epoch = me.epoch;
    packet.jumped = input.jumped;
    packet.heading = packHeading(me.heading, me.frame);
    packet.frame = me.frame?.index ?? null;
    vec3.copy(this.#sentHead, me.head.position);
    inFrame(packet.poses[HEAD] as MutablePose, me.frame, me.head);
    for (const { index, raw, aimOffset } of me.sources) {
      inFrame(packet.poses[index] as MutablePose, me.frame, raw);
      if (aimOffset) copyPose(packet.poses[AIMS + index] as MutablePose, aimOffset);
    }
    for (let slot = 0; packet.tracked >> slot; slot++)
      copyPose((this.#settling[slot] as Settling).sent, packet.poses[slot] as Pose);
    for (const [hand, fingers] of input.fingers.entries())
      if (fingers.tracked) fingers.pack(packet.fingers[hand] as Int32Array);
    this.#coder.write(this.#writer, packet);
    this.#stampMs = Math.round(nowMs);
    // A new hand takes several packets to describe. Noise alone must not keep them coming.
    this.#sendSoon = this.#coder.hands.some((hand) => hand?.isPartial);
    input.jumped = false;
  }
}
