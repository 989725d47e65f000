import {
  type Camera,
  CanvasTexture,
  CircleGeometry,
  Group,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  Ray,
  SRGBColorSpace,
  Vector3,
  type WebXRManager,
} from 'three';
import type { Controls } from './controls.ts';

/** In pixels. */
const [WIDTH, HEIGHT, MARGIN] = [1024, 240, 32];
const TRACK = { top: 84, height: 14 };
const BUTTONS = { top: 140, height: 76, gap: 12 };
const METRES_A_PIXEL = 0.8 / WIDTH;
/** The head may turn this far, in radians, to look along the bar before it follows. */
const SLACK = 0.7;
const ON_TOP = { transparent: true, depthTest: false, depthWrite: false, toneMapped: false, fog: false };

const matrix = new Matrix4();
const inverse = new Matrix4();
const ray = new Ray();
const point = new Vector3();

/** The timeline as a panel below the line of sight. A trigger or a pinch works what its ray is on. */
export class HeadsetBar {
  readonly #controls: Controls;
  readonly #xr: WebXRManager;
  readonly #rig: Object3D;
  readonly #camera: Camera;
  readonly #pen: CanvasRenderingContext2D;
  readonly #texture: CanvasTexture;
  readonly #arm = new Group();
  readonly #panel: Mesh<PlaneGeometry, MeshBasicMaterial>;
  // Meshes of their own, so that the texture is not uploaded on every frame.
  readonly #thumb = dot(16, '#ffc233');
  readonly #cursor = dot(8, '#fff');
  readonly #listening = new AbortController();
  #dragging: XRInputSource | null = null;
  #painted = '';

  constructor(controls: Controls, xr: WebXRManager, rig: Object3D, camera: Camera) {
    const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
    this.#controls = controls;
    this.#xr = xr;
    this.#rig = rig;
    this.#camera = camera;
    this.#pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#texture = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
    // Its own frame is in pixels, from its top left corner.
    const plane = new PlaneGeometry(WIDTH, HEIGHT).translate(WIDTH / 2, -HEIGHT / 2, 0);
    const panel = new Mesh(plane, new MeshBasicMaterial({ ...ON_TOP, map: this.#texture }));
    this.#panel = Object.assign(panel, { name: 'handhold-timeline', renderOrder: 1e5 });
    panel.scale.setScalar(METRES_A_PIXEL);
    panel.position.set((-WIDTH / 2) * METRES_A_PIXEL, -0.42, -0.95);
    panel.rotation.x = -0.45;
    rig.add(this.#arm.add(panel.add(this.#thumb, this.#cursor)));
    const until = { signal: this.#listening.signal };
    xr.getSession()?.addEventListener('selectstart', (event) => this.#onSelect(event), until);
    xr.getSession()?.addEventListener('selectend', () => this.#drag(null), until);
  }

  update(): void {
    const controls = this.#controls;
    this.#follow();
    this.#cursor.visible = false;
    const frame = this.#xr.getFrame();
    for (const source of this.#xr.getSession()?.inputSources ?? []) {
      const hit = frame && this.#hit(frame, source);
      if (!hit) continue;
      this.#cursor.visible = true;
      this.#cursor.position.set(hit.x, -hit.y, 0);
      if (source === this.#dragging) this.#seekTo(hit.x);
    }
    this.#thumb.position.set(this.#xOf(controls.timeMs), -TRACK.top - TRACK.height / 2, 0);
    const texts = controls.buttons.map(({ text }) => text());
    const painted = [controls.clock, controls.note, controls.replay.gaps.length, ...texts].join('\n');
    if (painted !== this.#painted) this.#paint(texts);
    this.#painted = painted;
  }

  dispose(): void {
    this.#listening.abort();
    this.#arm.removeFromParent();
    this.#texture.dispose();
    for (const { geometry, material } of [this.#panel, this.#thumb, this.#cursor]) {
      geometry.dispose();
      material.dispose();
    }
  }

  #follow(): void {
    const { rotation, position } = this.#arm;
    point.set(0, 0, -1).applyQuaternion(this.#camera.quaternion);
    const turn = Math.atan2(-point.x, -point.z) - rotation.y;
    const off = MathUtils.euclideanModulo(turn + Math.PI, 2 * Math.PI) - Math.PI;
    rotation.y += off - MathUtils.clamp(off, -SLACK, SLACK);
    position.copy(this.#camera.position);
    this.#panel.updateWorldMatrix(true, false);
  }

  /** Where a source points on the panel, in pixels. */
  #hit(frame: XRFrame, source: XRInputSource): { x: number; y: number } | null {
    const space = this.#xr.getReferenceSpace();
    const pose = space && frame.getPose(source.targetRaySpace, space);
    if (!pose) return null;
    matrix.fromArray(pose.transform.matrix).premultiply(this.#rig.matrixWorld);
    ray.origin.set(0, 0, 0);
    ray.direction.set(0, 0, -1);
    ray.applyMatrix4(matrix.premultiply(inverse.copy(this.#panel.matrixWorld).invert()));
    const distance = -ray.origin.z / ray.direction.z;
    const { x, y } = ray.at(distance, point);
    return distance > 0 && x >= 0 && x <= WIDTH && -y >= 0 && -y <= HEIGHT ? { x, y: -y } : null;
  }

  #onSelect({ frame, inputSource }: XRInputSourceEvent): void {
    const hit = this.#hit(frame, inputSource);
    const { buttons } = this.#controls;
    if (!hit) return;
    if (hit.y >= BUTTONS.top - BUTTONS.gap)
      return buttons[Math.floor(shareAt(hit.x) * 0.999 * buttons.length)]?.press();
    this.#drag(inputSource);
    this.#seekTo(hit.x);
  }

  #drag(source: XRInputSource | null): void {
    this.#dragging = source;
  }

  #seekTo(x: number): void {
    if (Math.abs(x - this.#xOf(this.#controls.timeMs)) > 2)
      this.#controls.seek(shareAt(x) * this.#controls.replay.durationMs);
  }

  #xOf(timeMs: number): number {
    return MARGIN + (WIDTH - 2 * MARGIN) * this.#controls.shareOf(timeMs);
  }

  #paint(texts: readonly string[]): void {
    const pen = this.#pen;
    const { clock, note, replay } = this.#controls;
    const box = (color: string, x: number, y: number, width: number, height: number, radius: number): void => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.roundRect(x, y, width, height, radius);
      pen.fill();
    };
    const write = (text: string, textAlign: CanvasTextAlign, x: number, y: number, width: number): void =>
      Object.assign(pen, { textAlign, fillStyle: '#fff' }).fillText(text, x, y, width);
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    Object.assign(pen, { font: '500 34px system-ui, sans-serif', textBaseline: 'middle' });
    box('#1b2130e6', 0, 0, WIDTH, HEIGHT, 24);
    write(clock, 'left', MARGIN, 42, 320);
    write(note, 'right', WIDTH - MARGIN, 42, 620);
    box('#ffffff59', MARGIN, TRACK.top, WIDTH - 2 * MARGIN, TRACK.height, 7);
    for (const { fromMs, toMs } of replay.gaps)
      box('#ff453a', this.#xOf(fromMs), TRACK.top, Math.max(4, this.#xOf(toMs) - this.#xOf(fromMs)), TRACK.height, 0);
    const pitch = (WIDTH - 2 * MARGIN + BUTTONS.gap) / texts.length;
    const width = pitch - BUTTONS.gap;
    for (const [index, text] of texts.entries()) {
      box('#ffffff26', MARGIN + index * pitch, BUTTONS.top, width, BUTTONS.height, 14);
      write(text, 'center', MARGIN + index * pitch + width / 2, BUTTONS.top + BUTTONS.height / 2 + 2, width - 16);
    }
    this.#texture.needsUpdate = true;
  }
}

function shareAt(x: number): number {
  return MathUtils.clamp((x - MARGIN) / (WIDTH - 2 * MARGIN), 0, 1);
}

function dot(radius: number, color: string): Mesh<CircleGeometry, MeshBasicMaterial> {
  const mesh = new Mesh(new CircleGeometry(radius), new MeshBasicMaterial({ ...ON_TOP, color }));
  return Object.assign(mesh, { renderOrder: 1e5 + 1 });
}
