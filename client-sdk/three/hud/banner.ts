import { type Camera, CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from 'three';
import type { Lines } from './lines.ts';
import { KEY } from './words.ts';

const WIDTH = 1024;
const HEIGHT = 512;
const ROW = 56;
const PADDING = 22;
const METRES_WIDE = 0.9;
const ON_TOP = { transparent: true, depthTest: false, depthWrite: false, toneMapped: false, fog: false };

/** The HUD as a panel a little below the line of sight, since a headset shows none of the page. */
export class Banner {
  readonly #pen: CanvasRenderingContext2D;
  readonly #texture: CanvasTexture;
  readonly #panel: Mesh<PlaneGeometry, MeshBasicMaterial>;
  // Meshes of their own, so that a hold does not upload the texture on every frame.
  readonly #track = bar('#1b2130', 1);
  readonly #fill = bar('#ffc233', 2);
  #shown = '';

  constructor(camera: Camera) {
    const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
    const height = (METRES_WIDE * HEIGHT) / WIDTH;
    this.#pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#texture = new CanvasTexture(canvas);
    this.#texture.colorSpace = SRGBColorSpace;
    this.#panel = new Mesh(
      new PlaneGeometry(METRES_WIDE, height).translate(0, -height / 2, 0),
      new MeshBasicMaterial({ ...ON_TOP, map: this.#texture }),
    );
    Object.assign(this.#panel, { name: 'handhold-hud', renderOrder: 1e5 }).position.set(0, -0.24, -1);
    camera.add(this.#panel.add(this.#track, this.#fill));
  }

  show({ caption, prompt, notices, progress }: Lines): void {
    const texts = [...notices, prompt.replace(KEY, '$1'), caption].filter(Boolean);
    const shown = texts.join('\n');
    this.#panel.visible = shown !== '' || progress !== null;
    this.#track.visible = this.#fill.visible = progress !== null;
    this.#fill.scale.x = Math.max(progress ?? 0, 1e-3);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#paint(texts);
  }

  dispose(): void {
    this.#panel.removeFromParent();
    this.#texture.dispose();
    for (const { geometry, material } of [this.#panel, this.#track, this.#fill]) {
      geometry.dispose();
      material.dispose();
    }
  }

  #paint(texts: readonly string[]): void {
    const pen = this.#pen;
    let top = 0;
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    Object.assign(pen, { font: '500 38px system-ui, sans-serif', textAlign: 'center', textBaseline: 'middle' });
    for (const text of texts) {
      const rows = text.split('\n').flatMap((line) => this.#wrap(line));
      const width = Math.min(WIDTH, Math.max(...rows.map((row) => pen.measureText(row).width)) + 2 * PADDING);
      pen.fillStyle = '#1b2130e6';
      pen.beginPath();
      pen.roundRect((WIDTH - width) / 2, top, width, rows.length * ROW + 8, 20);
      pen.fill();
      pen.fillStyle = '#fff';
      for (const [i, row] of rows.entries()) pen.fillText(row, WIDTH / 2, top + (i + 0.6) * ROW, WIDTH - 2 * PADDING);
      top += rows.length * ROW + 16;
    }
    this.#texture.needsUpdate = true;
  }

  /** Breaks at spaces, and anywhere in the scripts that have none. */
  #wrap(line: string): string[] {
    const rows: string[] = [];
    let row = '';
    for (const word of line.split(/(?<=[ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/u)) {
      if (row && this.#pen.measureText(row + word).width > WIDTH - 2 * PADDING) {
        rows.push(row.trim());
        row = '';
      }
      row += word;
    }
    return [...rows, row];
  }
}

/** It grows from its left end. */
function bar(color: string, order: number): Mesh<PlaneGeometry, MeshBasicMaterial> {
  const mesh = new Mesh(
    new PlaneGeometry(0.3, 0.014).translate(0.15, 0, 0),
    new MeshBasicMaterial({ ...ON_TOP, color }),
  );
  mesh.position.set(-0.15, 0.02, 0);
  mesh.renderOrder = 1e5 + order;
  return mesh;
}
