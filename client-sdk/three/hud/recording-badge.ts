import { type Camera, Color, type Sprite } from 'three';
import { nameLabel } from '../label.ts';
import { PageLayer } from '../page-layer.ts';

const RED = '#ff453a';
const STYLES = `
.handhold-recording p { position: absolute; top: 16px; left: 50%; translate: -50%; margin: 0; padding: 4px 14px;
  border-radius: 16px; background: #1b2130e0 }
.handhold-recording p::before { content: '● ' / ''; color: ${RED} }`;

/** Tells a player that they are being recorded, at the top of the page or a little above the line of sight. */
export class RecordingBadge {
  readonly #camera: Camera;
  readonly #canvas: HTMLElement;
  #layer: PageLayer | null = null;
  #label: Sprite | null = null;
  #text = '';

  constructor(camera: Camera, canvas: HTMLElement) {
    this.#camera = camera;
    this.#canvas = canvas;
  }

  /** Call on every frame. */
  show(text: string, inHeadset: boolean): void {
    if (text !== this.#text || (inHeadset ? this.#layer : this.#label)) this.dispose();
    this.#text = text;
    if (!text || typeof document === 'undefined') return;
    if (inHeadset) {
      this.#label ??= this.#addLabel();
    } else {
      this.#layer ??= this.#addLayer();
      this.#layer.fit();
    }
  }

  dispose(): void {
    this.#layer?.dispose();
    this.#label?.removeFromParent();
    this.#label?.material.map?.dispose();
    this.#label?.material.dispose();
    this.#layer = this.#label = null;
  }

  #addLayer(): PageLayer {
    const layer = new PageLayer(this.#canvas, 'handhold-recording', STYLES);
    Object.assign(layer.add('p', ''), { role: 'status', textContent: this.#text });
    return layer;
  }

  #addLabel(): Sprite {
    const label = Object.assign(nameLabel(this.#text, new Color(RED)), {
      name: 'handhold-recording',
      renderOrder: 1e5,
    });
    Object.assign(label.material, { depthTest: false, fog: false });
    label.scale.multiplyScalar(0.4);
    label.position.set(0, 0.3, -1);
    this.#camera.add(label);
    return label;
  }
}
