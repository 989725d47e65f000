import { CanvasTexture, type Color, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

const FONT = '600 56px system-ui, sans-serif';
const HEIGHT = 96;
const MAX_TEXT_WIDTH = 720;
const METRES_HIGH = 0.13;

/** A name tag. The name is painted on a canvas, so it can never be read as markup. */
export function nameLabel(name: string, color: Color): Sprite {
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.font = FONT;
  canvas.width = Math.ceil(Math.min(context.measureText(name).width, MAX_TEXT_WIDTH)) + 112;
  canvas.height = HEIGHT;
  context.fillStyle = '#1b2130e0';
  context.roundRect(0, 0, canvas.width, HEIGHT, HEIGHT / 2);
  context.fill();
  context.beginPath();
  context.fillStyle = color.getStyle();
  context.arc(44, HEIGHT / 2, 14, 0, 2 * Math.PI);
  context.fill();
  context.font = FONT;
  context.fillStyle = '#fff';
  context.textBaseline = 'middle';
  context.fillText(name, 74, HEIGHT / 2 + 3, MAX_TEXT_WIDTH);
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  const label = new Sprite(new SpriteMaterial({ map, toneMapped: false, depthWrite: false }));
  label.scale.set((METRES_HIGH * canvas.width) / HEIGHT, METRES_HIGH, 1);
  return label;
}
