import { MathUtils, type Object3D, type PerspectiveCamera, Vector3 } from 'three';

const RADIANS_PER_PIXEL = 0.004;
const TURN_SPEED = 2;
const MAX_PITCH = 1.4;
const wish = new Vector3();

/** Flies a camera from mouse and keyboard, through anything. */
export class Flight {
  readonly #rig: Object3D;
  readonly #camera: PerspectiveCamera;
  readonly #keys = new Set<string>();
  readonly #velocity = new Vector3();
  readonly #listening = new AbortController();
  #drag: { x: number; y: number } | null = null;

  constructor(rig: Object3D, camera: PerspectiveCamera, canvas: HTMLElement) {
    this.#rig = rig;
    this.#camera = camera;
    const page = canvas.ownerDocument.defaultView as Window;
    const until = { signal: this.#listening.signal };
    const endDrag = (): void => {
      this.#drag = null;
    };
    canvas.style.touchAction = 'none';
    canvas.addEventListener('pointerdown', (event) => this.#onDrag(event), until);
    page.addEventListener('pointermove', (event) => this.#drag && this.#onDrag(event), until);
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
    wish.set(axis('KeyA', 'KeyD'), axis('KeyQ', 'KeyE'), axis('KeyW', 'KeyS')).setLength(speed);
    this.#velocity.lerp(wish.applyQuaternion(this.#rig.quaternion), 1 - Math.exp(-14 * seconds));
    this.#rig.position.addScaledVector(this.#velocity, seconds);
    return wish.lengthSq() > 0;
  }

  dispose(): void {
    this.#listening.abort();
  }

  #look(right: number, down: number): void {
    this.#rig.rotation.y -= right;
    this.#camera.rotation.x = MathUtils.clamp(this.#camera.rotation.x - down, -MAX_PITCH, MAX_PITCH);
  }

  #onDrag({ clientX: x, clientY: y }: PointerEvent): void {
    const last = this.#drag ?? { x, y };
    this.#look((x - last.x) * RADIANS_PER_PIXEL, (y - last.y) * RADIANS_PER_PIXEL);
    this.#drag = { x, y };
  }

  #onKeyDown(event: KeyboardEvent): void {
    const typing = (event.target as Element | null)?.closest?.('input, textarea, select, [contenteditable], dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code.startsWith('Arrow')) event.preventDefault();
    this.#keys.add(event.code);
  }
}
