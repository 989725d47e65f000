import { CanvasTexture, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

const SIZE = 96;

/** A round badge with a microphone on it: green, or red and struck through. Dispose of its material and map. */
export function microphoneIcon(on: boolean, metres: number): Sprite {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = on ? '#1f9d55' : '#d9342b';
  context.arc(48, 48, 47, 0, 2 * Math.PI);
  context.fill();
  Object.assign(context, { strokeStyle: '#fff', lineCap: 'round', lineWidth: 18 });
  context.stroke(new Path2D('M48 28v18'));
  context.lineWidth = 5;
  context.stroke(new Path2D(`M30 46a18 18 0 0 0 36 0M48 64v11${on ? '' : 'M26 22l44 52'}`));
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  const icon = new Sprite(new SpriteMaterial({ map, toneMapped: false, depthWrite: false }));
  icon.scale.setScalar(metres);
  return icon;
}

export function disposeIcon(icon: Sprite): void {
  icon.removeFromParent();
  icon.material.map?.dispose();
  icon.material.dispose();
}
