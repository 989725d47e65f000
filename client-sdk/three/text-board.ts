import { CanvasTexture, MathUtils, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from 'three';
import { expected } from '../../shared/world/basic-fields.ts';

/** A board's size, in metres, and its look. */
export interface TextBoardOptions {
  readonly width: number;
  readonly height: number;
  /** Default none. */
  readonly text?: string;
  /** The most that one line may take. By default the text is as large as fits. */
  readonly lineHeight?: number;
  /** A CSS colour. Default white. */
  readonly color?: string;
  /** A CSS colour, which may be `transparent`. Default dark blue. */
  readonly background?: string;
  /** Default `center`. */
  readonly align?: 'left' | 'center' | 'right';
}

/** A flat mesh that faces +Z, and needs no light. Its clones show the same text. */
export interface TextBoard extends Mesh<PlaneGeometry, MeshBasicMaterial> {
  /** Painted only when it changes, so it may be set on every frame. The first 2,000 characters are shown. */
  text: string;
  /** Takes it out of the scene, and frees its texture. */
  dispose(): void;
}

const MAX_LENGTH = 2000;
/** A font's size, as a share of its line. */
const FONT_SHARE = 0.8;
const MEASURED_LINE = 100;
/** What a row cannot break within: a character of a script that has no spaces, or up to 24 others. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}] *|[^ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,24} *| +/gu;

/** Makes a board of text, which wraps and shrinks to fit. It is painted on a canvas, so it is never read as markup. */
export function textBoard(options: TextBoardOptions): TextBoard {
  const { width, height, lineHeight = height, color = '#fff', background = '#1f2a3c', align = 'center' } = options;
  for (const [name, metres] of Object.entries({ width, height, lineHeight }))
    if (!(Number.isFinite(metres) && metres > 0)) expected(name, 'a length above 0', metres);
  const longest = Math.max(width, height);
  const perMetre = MathUtils.clamp(longest * 1500, 256, 1024) / longest;
  const [across, down] = [Math.ceil(width * perMetre), Math.ceil(height * perMetre)];
  const canvas = Object.assign(document.createElement('canvas'), { width: across, height: down });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 8 });
  const material = new MeshBasicMaterial({ map, transparent: true, depthWrite: false, toneMapped: false });
  const mesh = new Mesh(new PlaneGeometry(width, height), material);
  const margin = 0.08 * Math.min(across, down);
  let shown = '';

  function setFont(line: number): void {
    pen.font = `600 ${line * FONT_SHARE}px system-ui, sans-serif`;
  }

  function paint(text: string): void {
    shown = text;
    setFont(MEASURED_LINE);
    const space = { across: across - 2 * margin, down: down - 2 * margin, line: lineHeight * perMetre };
    const { rows, line } = fit(String(text).slice(0, MAX_LENGTH), space, (word) => pen.measureText(word).width);
    pen.clearRect(0, 0, across, down);
    pen.fillStyle = background;
    pen.beginPath();
    pen.roundRect(0, 0, across, down, margin / 2);
    pen.fill();
    setFont(line);
    Object.assign(pen, { fillStyle: color, textAlign: align, textBaseline: 'middle' });
    const x = { left: margin, center: across / 2, right: across - margin }[align];
    for (const [i, row] of rows.entries())
      pen.fillText(row, x, down / 2 + (i + 0.54 - rows.length / 2) * line, space.across);
    map.needsUpdate = true;
  }

  function dispose(): void {
    mesh.removeFromParent();
    for (const part of [map, material, mesh.geometry]) part.dispose();
  }

  paint(options.text ?? '');
  return Object.defineProperties(mesh, {
    text: { get: () => shown, set: (text: string) => text === shown || paint(text) },
    dispose: { value: dispose },
  }) as TextBoard;
}

/** The tallest line, in pixels, at which the wrapped text fits. */
function fit(
  text: string,
  space: { across: number; down: number; line: number },
  measure: (word: string) => number,
): { rows: string[]; line: number } {
  const paragraphs = text
    .split('\n')
    .map((words) =>
      (words.match(WORD) ?? []).map((word) => ({ word, ink: measure(word.trim()), step: measure(word) })),
    );
  const widest = Math.max(...paragraphs.flat().map(({ ink }) => ink), 1);
  const tallest = Math.min(space.line, space.down / paragraphs.length, (space.across * MEASURED_LINE) / widest);
  for (let line = tallest; ; line *= 0.95) {
    const rows: string[] = [];
    for (const words of paragraphs) {
      let [row, used] = ['', 0];
      for (const { word, ink, step } of words) {
        if (row && (used + ink) * line > space.across * MEASURED_LINE) {
          rows.push(row.trimEnd());
          [row, used] = ['', 0];
        }
        row += word;
        used += step;
      }
      rows.push(row.trimEnd());
    }
    if (line <= space.down / rows.length) return { rows, line };
  }
}
