import { Quaternion, Vector3 } from 'three';
import type { Hand } from '../../core/api.ts';
import { internalsOf } from '../../internals.ts';
import { kindOf } from './landing.ts';
import type { Parts } from './parts.ts';

/** How far from the eyes a pen draws in the air. */
const IN_AIR = 0.7;
/** How far off a surface a tip waits. It is further than a tip that is on a canvas may stray. */
const HOVER = 0.035;
const tip = new Vector3();
const way = new Vector3();
const offset = new Vector3();
const rotation = new Quaternion();
const turn = new Quaternion();

/** Keeps the tip of a pen or an eraser under the cursor, and holds its trigger for as long as the button is down. */
export class Sketcher {
  readonly #parts: Parts;
  readonly #send: () => void;
  #pressed: Hand | null = null;
  /** From the eyes to the tip. */
  #distance = IN_AIR;

  constructor(parts: Parts, send: () => void) {
    this.#parts = parts;
    this.#send = send;
  }

  press(): void {
    const { hands, actions } = this.#parts;
    this.#pressed = hands.active.hand;
    this.#place(true);
    this.#send();
    actions.hear('interact', true, this.#pressed);
  }

  release(): void {
    const hand = this.#pressed;
    if (!hand) return;
    // The cursor may have moved on since the last frame.
    this.#place(true);
    this.#send();
    this.#pressed = null;
    this.#parts.actions.hear('interact', false, hand);
  }

  /** Call after the hands have been placed for the frame. `hasKey` is whether the trigger's key is down. */
  update(hasKey: boolean): void {
    const { room, hands, pointing } = this.#parts;
    room.draw(hands.other.hand.name, false);
    if (this.#pressed || pointing.click === 'draw' || pointing.click === 'erase')
      this.#place(!!this.#pressed || hasKey);
  }

  #place(isDown: boolean): void {
    const { room, body, cursor, hands } = this.#parts;
    const arm = hands.active;
    const { scene, me } = internalsOf(room).client;
    const tool = scene.byId.get(arm.hand.held ?? '');
    const grip = tool?.claim?.player === me.number ? tool.claim.grips[0] : undefined;
    const end = (tool?.kind.pen ?? tool?.kind.eraser)?.tip;
    if (!tool || !grip || !end) return;
    const { target, ray, normal, distance } = cursor;
    const isOnCanvas = !!target && !!kindOf(room, target).canvas && distance <= arm.length;
    // A drag that runs off a canvas stays as far away, so that the pen does not leap about.
    if (isOnCanvas) this.#distance = distance;
    else if (!this.#pressed || this.#distance <= IN_AIR) this.#distance = Math.min(IN_AIR, distance - HOVER);
    ray.at(isOnCanvas ? distance : Math.min(this.#distance, distance - HOVER), tip);
    if (isOnCanvas && !isDown) tip.addScaledVector(normal, HOVER);

    // It leans towards its own shoulder, so that the hand does not hide the line.
    way.set(-arm.side, 1, 0).applyQuaternion(body.facing).add(ray.direction);
    if (isOnCanvas) way.sub(normal);
    rotation.copy(body.facing);
    if (offset.fromArray(end).lengthSq() > 0)
      rotation.premultiply(turn.setFromUnitVectors(offset.normalize().applyQuaternion(rotation), way.normalize()));
    tip.addScaledVector(offset.fromArray(end).applyQuaternion(rotation), -tool.scale);
    // From the tool's pose to the hand's.
    rotation.multiply(turn.fromArray(grip.offset.rotation).invert());
    arm.moveTo(tip.sub(offset.fromArray(grip.offset.position).applyQuaternion(rotation)));
    arm.turnTo(rotation);
  }
}
