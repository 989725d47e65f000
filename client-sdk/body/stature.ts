import { EYE_HEIGHT } from '../../shared/world/limits.ts';
import { ease } from './limb.ts';

/** Eyes outside this range are crouching or off the ground. */
const LOWEST = 0.95;
const HIGHEST = 2.1;
/** A height counts once it has been kept to within `STEADY` for this long, which no jump is. */
const STEADY_SECONDS = 0.8;
const STEADY = 0.06;
/** Someone who stays within this share of their height is standing, and was measured on tiptoe. */
const STANDING = 0.9;
/** A mouse's eyes are at exactly `EYE_HEIGHT`. If they drop faster than anyone ducks, a shorter player has put a headset on. */
const HEADSET_SPEED = 3.5;
const HEADSET_SECONDS = 5;

/** Works out how high a player's eyes are when they stand. */
export class Stature {
  /** Eased, so that a body never changes size at once. */
  eyeHeight: number = EYE_HEIGHT;
  #measured = 0;
  #steady = 0;
  #steadySeconds = 0;
  #last = Number.NaN;
  #hasLeftDesk = false;

  /** `height` is of the eyes above the ground, or NaN when that says nothing about the player. */
  update(height: number, seconds: number, mayShrink: boolean): void {
    const counts = height > LOWEST && height < HIGHEST;
    if (counts && Math.abs(height - this.#steady) < STEADY) this.#steadySeconds += seconds;
    else this.#steadySeconds = 0;
    if (counts) this.#steady += (height - this.#steady) * (this.#steadySeconds > 0 ? ease(seconds, 0.5) : 1);
    if (Math.abs(height - EYE_HEIGHT) < 0.003) this.#hasLeftDesk = false;
    else if (this.#last - height > 0.02 + HEADSET_SPEED * seconds) this.#hasLeftDesk = true;
    this.#last = height;
    const steady = this.#steady;
    const measured = this.#measured;
    if (this.#steadySeconds > STEADY_SECONDS) {
      const wasAtDesk =
        this.#hasLeftDesk && Math.abs(measured - EYE_HEIGHT) < 0.003 && this.#steadySeconds > HEADSET_SECONDS;
      if (steady > measured || (wasAtDesk && mayShrink)) this.#measured = steady;
      else if (steady > STANDING * measured) this.#measured += (steady - measured) * ease(seconds, 5);
    }
    this.eyeHeight += ((this.#measured || EYE_HEIGHT) - this.eyeHeight) * ease(seconds, 0.3);
  }
}
