/// <reference types="webxr" preserve="true" />
import {
  CanvasTexture,
  CircleGeometry,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Plane,
  PlaneGeometry,
  Ray,
  SRGBColorSpace,
  Vector3,
} from 'three';
import type { Overlay } from '../overlay.ts';

const WIDTH = 0.34;
/** From the eyes, when looking along -Z. */
const OFFSET = new Vector3(-0.3, -0.08, -0.66);
/** It stands still while the player reads it or aims at it, and follows once the head has turned or gone this far. */
const SLACK_ANGLE = MathUtils.degToRad(55);
const SLACK_DISTANCE = 0.3;
const UP = new Vector3(0, 1, 0);
const FACE = new Plane(new Vector3(0, 0, 1));
const ON_TOP = { transparent: true, depthTest: false, depthWrite: false, toneMapped: false, fog: false };

const matrix = new Matrix4();
const toPanel = new Matrix4();
const ray = new Ray();
const point = new Vector3();

/** The overlay's canvas, floating beside the view. It lives in the reference space, so it travels with the rig. */
export class HeadsetPanel {
  readonly texture: CanvasTexture;
  readonly #overlay: Overlay;
  readonly #height: number;
  readonly #mesh: Mesh<PlaneGeometry, MeshBasicMaterial>;
  readonly #cursor = new Mesh(new CircleGeometry(0.005, 16), new MeshBasicMaterial(ON_TOP));
  readonly #eyes = new Vector3();
  /** An event's frame cannot be relied on, so a press waits for the next one. */
  readonly #pressed = new Set<XRInputSource>();
  #yaw = 0;
  #session: XRSession | null = null;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    this.#height = (WIDTH * overlay.canvas.height) / overlay.canvas.width;
    this.texture = new CanvasTexture(overlay.canvas);
    this.texture.colorSpace = SRGBColorSpace;
    this.texture.anisotropy = 4;
    this.#mesh = new Mesh(
      new PlaneGeometry(WIDTH, this.#height),
      new MeshBasicMaterial({ ...ON_TOP, map: this.texture }),
    );
    this.#mesh.name = 'handhold-panel';
    this.#mesh.rotation.order = 'YXZ';
    this.#mesh.renderOrder = 1e6;
    this.#cursor.renderOrder = 1e6 + 1;
    this.#mesh.add(this.#cursor);
  }

  show(rig: Object3D, frame: XRFrame, space: XRReferenceSpace): void {
    const viewer = frame.getViewerPose(space);
    if (!viewer) return;
    const fresh = frame.session !== this.#session;
    if (fresh) {
      this.hide();
      this.#session = frame.session;
      frame.session.addEventListener('selectstart', this.#onSelect);
    }
    if (this.#mesh.parent !== rig) rig.add(this.#mesh);
    this.#follow(matrix.fromArray(viewer.transform.matrix), fresh);
    toPanel.copy(this.#mesh.matrix).invert();
    this.#cursor.visible = false;
    for (const source of frame.session.inputSources) {
      const pose = frame.getPose(source.targetRaySpace, space);
      if (pose) this.#aim(matrix.fromArray(pose.transform.matrix), this.#pressed.has(source));
    }
    this.#pressed.clear();
  }

  hide(): void {
    this.#session?.removeEventListener('selectstart', this.#onSelect);
    this.#session = null;
    this.#pressed.clear();
    this.#mesh.removeFromParent();
  }

  dispose(): void {
    this.hide();
    this.texture.dispose();
    for (const { geometry, material } of [this.#mesh, this.#cursor]) {
      geometry.dispose();
      material.dispose();
    }
  }

  readonly #onSelect = ({ inputSource }: XRInputSourceEvent): void => void this.#pressed.add(inputSource);

  #follow(head: Matrix4, atOnce: boolean): void {
    point.setFromMatrixColumn(head, 2);
    const turn = MathUtils.euclideanModulo(Math.atan2(point.x, point.z) - this.#yaw + Math.PI, 2 * Math.PI) - Math.PI;
    this.#yaw += atOnce ? turn : turn - MathUtils.clamp(turn, -SLACK_ANGLE / 3, SLACK_ANGLE);
    const distance = point.setFromMatrixPosition(head).distanceTo(this.#eyes);
    if (atOnce || distance > SLACK_DISTANCE) this.#eyes.lerp(point, atOnce ? 1 : 1 - SLACK_DISTANCE / distance);
    this.#mesh.position.copy(OFFSET).applyAxisAngle(UP, this.#yaw).add(this.#eyes);
    this.#mesh.rotation.y = this.#yaw + Math.atan2(-OFFSET.x, -OFFSET.z);
    this.#mesh.updateMatrix();
  }

  #aim(pointer: Matrix4, pressed: boolean): void {
    ray.origin.set(0, 0, 0);
    ray.direction.set(0, 0, -1);
    if (!ray.applyMatrix4(pointer.premultiply(toPanel)).intersectPlane(FACE, point)) return;
    const [u, v] = [0.5 + point.x / WIDTH, 0.5 - point.y / this.#height];
    if (u < 0 || u > 1 || v < 0 || v > 1) return;
    this.#cursor.visible = true;
    this.#cursor.position.copy(point);
    if (pressed) this.#overlay.press(u, v);
  }
}
