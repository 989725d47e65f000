import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { RoomObject } from '../../../shared/api/views.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Hand, Room } from '../../core/api.ts';
import type { Desktop } from '../desktop/controls.ts';
import { isOthers, kindOf } from '../desktop/landing.ts';
import { previewUse } from '../use-preview.ts';
import { sayRefusal } from './refusals.ts';
import type { Say } from './words.ts';

const AHEAD = [0, 0, -1] as const;
/** In a headset the prompt hangs in front of the player, so it does not stay for as long as they sit. */
const SITTING_HINT_MS = 8000;
const TOOL_HINT_MS = 4000;
const forward = newVec3();

/** Finds the one line that says what the player can do now. */
export class Prompts {
  readonly #room: Room;
  readonly #say: Say;
  /** When a player in a headset was last off a seat. */
  #stoodMs = Number.NaN;
  /** When they last had no pen or eraser. */
  #emptyMs = Number.NaN;

  constructor(room: Room, say: Say) {
    this.#room = room;
    this.#say = say;
  }

  /** What a click would do comes first, since that is what the player is looking at. */
  onDesktop(desktop: Desktop): string {
    const room = this.#room;
    const { click, hand, otherHand, target } = desktop;
    const object = room.objects.get(hand.held);
    const focus = room.objects.get(desktop.focus);
    if (room.using.object) return this.#nearby();
    if (focus && click === 'use') return this.#use(focus.id, '[Click]');
    if (object && kindOf(room, object).handle) return this.#say('dragging', { object });
    if (object?.offeredTo) return this.#say('offering', { object });
    if (object && click === 'toss' && room.prompt?.usable) return this.#nearby();
    if (focus && (click === 'take' || click === 'drag')) return this.#take(focus, false);
    const { climbing, sittingOn, head } = room.me;
    if (focus && click === 'climb' && focus.id === climbing)
      return this.#say(kindOf(room, focus).handle ? 'climbing' : 'climbOn', { object: focus });
    if (focus?.claimedBy && click === 'sit' && !sittingOn) return this.#take(focus, false);
    if (click && !(click === 'sit' && sittingOn)) return this.#say(click, { object: object ?? focus, target });
    if (climbing) return this.#say('climbing');
    if (otherHand.held && !room.prompt) return this.#say('otherHand', { object: room.objects.get(otherHand.held) });
    if (sittingOn) return this.#nearby() || this.#say('sitting', { object: room.objects.get(sittingOn) });
    if (target && kindOf(room, target).climb) {
      // The top of a cliff is only ground to someone who stands on it.
      const hit = room.castRay(head.position, desktop.ray.direction.toArray());
      if (hit && hit.normal[1] < 0.7) return this.#nearby() || this.#say('tooFarToClimb', { object: target });
    }
    const isFar = target?.usable && previewUse(room, target.id).refusal === 'OutOfRange';
    return this.#nearby() || this.#lock() || (isFar ? this.#use(target.id, '[Click]') : '');
  }

  /** Taking a thing in the hand needs no words, so only handles, offers, holds and seats get any. */
  inHeadset(hasButtons: boolean, hasStick: boolean, timeMs: number): string {
    const room = this.#room;
    const { climbing, sittingOn } = room.me;
    if (!sittingOn || Number.isNaN(this.#stoodMs)) this.#stoodMs = timeMs;
    const kinds = [room.hands.right, room.hands.left].flatMap(({ held }) => {
      const object = room.objects.get(held);
      return object ? kindOf(room, object) : [];
    });
    const tool = kinds.find(({ pen, eraser }) => pen ?? eraser);
    if (!tool || Number.isNaN(this.#emptyMs)) this.#emptyMs = timeMs;
    if (tool && hasButtons && timeMs - this.#emptyMs < TOOL_HINT_MS)
      return this.#say(tool.pen ? 'drawInHeadset' : 'eraseInHeadset');
    for (const hand of [room.hands.right, room.hands.left] as Hand[]) {
      const held = room.objects.get(hand.held);
      if (held?.offeredTo && hasButtons) return this.#say('offering', { object: held });
      const focus = held ? undefined : room.objects.get(hand.focus);
      if (focus && !focus.grabbable && !climbing && !sittingOn) {
        const { climb, sit } = kindOf(room, focus);
        if (climb || (sit && !focus.claimedBy)) return this.#say(climb ? 'climb' : 'sit', { object: focus });
      }
      if (!focus?.grabbable || focus.claimedBy === room.me.id || focus.holders.includes(room.me.id)) continue;
      if (focus.offeredTo || kindOf(room, focus).handle) return this.#take(focus, true);
    }
    if (sittingOn && timeMs - this.#stoodMs < SITTING_HINT_MS)
      return this.#say(hasStick ? 'sitting' : 'sittingWithoutStick', { object: room.objects.get(sittingOn) });
    return this.#lookedAt() || this.#nearby() || (hasButtons ? this.#lock() : '');
  }

  /** A locked door in front of the eyes is explained, though something usable beside it has `room.prompt`. */
  #lookedAt(): string {
    const room = this.#room;
    if (!room.prompt || room.using.object) return '';
    const { position, rotation } = room.me.head;
    const object = room.castRay(position, vec3.transformQuat(forward, AHEAD, rotation) as Vec3)?.object;
    const isLocked = object?.usable && previewUse(room, object.id).refusal === 'ConditionFailed';
    return isLocked ? this.#use(object.id, '[E]') : '';
  }

  #take(object: RoomObject, ownHands: boolean): string {
    const room = this.#room;
    const { claimedBy, offeredTo } = object;
    const { handle } = kindOf(room, object);
    if (isOthers(room, object)) {
      const isOffered = offeredTo === 'anyone' || offeredTo === room.me.id;
      return this.#say(isOffered ? 'takeOffer' : 'Claimed', { object, player: room.players.get(claimedBy) });
    }
    return this.#say(!handle ? 'take' : handle.bothHands && ownHands ? 'dragWithBothHands' : 'drag', { object });
  }

  #nearby(): string {
    const { using, prompt } = this.#room;
    if (using.phase === 'holding' && using.object) return this.#action(using.object);
    return prompt && !using.object ? this.#use(prompt.object, '[E]') : '';
  }

  #action(id: string): string {
    return previewUse(this.#room, id).text ?? this.#say('useText', { object: this.#room.objects.get(id) });
  }

  #use(id: string, key: string): string {
    const room = this.#room;
    const { refusal, holdMs } = previewUse(room, id);
    if (refusal === 'NoActionForState') return '';
    if (refusal) return sayRefusal(room, this.#say, { request: 'use', reason: refusal, target: id });
    return this.#say(holdMs > 0 ? 'hold' : 'use', { object: room.objects.get(id), key, text: this.#action(id) });
  }

  #lock(): string {
    const { me, lockPool, objects, players } = this.#room;
    if (me.lockTarget) return this.#say(lockPool.length > 1 ? 'lockedAmongMany' : 'locked');
    if (!me.softTarget) return '';
    const object = objects.get(me.softTarget);
    return object ? this.#say('lock', { object }) : this.#say('lockPlayer', { player: players.get(me.softTarget) });
  }
}
