import { MathUtils, type Object3D, type PerspectiveCamera, Vector3 } from 'three';
import { TouchPad } from '../desktop/touch-pad.ts';
import type { Say } from '../hud/words.ts';

const RADIANS_PER_PIXEL = 0.004;
const TURN_SPEED = 2;
const MAX_PITCH = 1.4;
const PAD_KEYS = { KeyE: 'flyUp', KeyQ: 'flyDown' } as const;
const wish = new Vector3();

/** Flies a camera from mouse and keyboard or by touch, through anything. */
export class Flight {
  readonly #rig: Object3D;
  readonly #camera: PerspectiveCamera;
  readonly #keys = new Set<string>();
  readonly #velocity = new Vector3();
  readonly #listening = new AbortController();
  readonly #canvas: HTMLElement;
  readonly #say: Say;
  /** The last event of the pointer that looks round. Another finger may be on the stick. */
  #drag: PointerEvent | null = null;
  #isTouched = globalThis.matchMedia?.('(pointer: coarse)').matches ?? false;
  #pad: TouchPad | null = null;

  constructor(rig: Object3D, camera: PerspectiveCamera, canvas: HTMLElement, say: Say) {
    this.#canvas = canvas;
    this.#say = say;
    this.#rig = rig;
    this.#camera = camera;
    const page = canvas.ownerDocument.defaultView as Window;
    const until = { signal: this.#listening.signal };
    const startDrag = (event: PointerEvent): void => {
      this.#isTouched = event.pointerType === 'touch';
      this.#drag = event;
    };
    const endDrag = (event: Event): void => {
      if (event.type === 'blur' || (event as PointerEvent).pointerId === this.#drag?.pointerId) this.#drag = null;
    };
    canvas.style.touchAction = 'none';
    canvas.addEventListener('pointerdown', startDrag, until);
    page.addEventListener('pointermove', (event) => this.#onDrag(event), until);
    for (const name of ['pointerup', 'pointercancel', 'blur']) page.addEventListener(name, endDrag, until);
    page.addEventListener('keydown', (event) => this.#onKeyDown(event), until);
    page.addEventListener('keyup', ({ code }) => this.#keys.delete(code), until);
    page.addEventListener('blur', () => this.#keys.clear(), until);
  }

  /** Returns whether the spectator is steering. */
  update(speed: number, seconds: number): boolean {
    const axis = (less: string, more: string): number => Number(this.#keys.has(more)) - Number(this.#keys.has(less));
    const turn = TURN_SPEED * seconds;
    this.#look(axis('ArrowLeft', 'ArrowRight') * turn, axis('ArrowUp', 'ArrowDown') * turn);
    const { x = 0, y = 0 } = this.#pad?.stick ?? {};
    wish.set(axis('KeyA', 'KeyD') + x, axis('KeyQ', 'KeyE'), axis('KeyW', 'KeyS') + y);
    wish.clampLength(0, 1).multiplyScalar(speed);
    this.#velocity.lerp(wish.applyQuaternion(this.#rig.quaternion), 1 - Math.exp(-14 * seconds));
    this.#rig.position.addScaledVector(this.#velocity, seconds);
    return wish.lengthSq() > 0;
  }

  /** Shows a stick and buttons, if they are allowed and the last pointer was a finger. */
  showPad(isAllowed: boolean): void {
    if (isAllowed && this.#isTouched && typeof document !== 'undefined') {
      const onKey = (code: string, down: boolean): unknown => (down ? this.#keys.add(code) : this.#keys.delete(code));
      this.#pad ??= new TouchPad(this.#canvas, PAD_KEYS, this.#say, onKey);
      this.#pad.update(PAD_KEYS);
    } else if (this.#pad) {
      this.#pad.dispose();
      this.#pad = null;
      this.#keys.clear();
    }
  }

  dispose(): void {
    this.showPad(false);
    this.#listening.abort();
  }

  #look(right: number, down: number): void {
    this.#rig.rotation.y -= right;
    this.#camera.rotation.x = MathUtils.clamp(this.#camera.rotation.x - down, -MAX_PITCH, MAX_PITCH);
  }

  #onDrag(event: PointerEvent): void {
    const last = this.#drag;
    if (!last || last.pointerId !== event.pointerId) return;
    this.#look((event.clientX - last.clientX) * RADIANS_PER_PIXEL, (event.clientY - last.clientY) * RADIANS_PER_PIXEL);
    this.#drag = event;
  }

  #onKeyDown(event: KeyboardEvent): void {
    const typing = (event.target as Element | null)?.closest?.('input, textarea, select, [contenteditable], dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code.startsWith('Arrow')) event.preventDefault();
    this.#keys.add(event.code);
  }
}
