import { type Camera, CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from 'three';

/** A line of text that hangs in front of the eyes, since a headset shows none of the page's HTML. */
export function createCaption(camera: Camera): (parts: (string | null | undefined)[]) => void {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1024, height: 64 });
  const pen = canvas.getContext('2d')!;
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  const material = new MeshBasicMaterial({ map, transparent: true, depthTest: false });
  const panel = new Mesh(new PlaneGeometry(1.2, 0.075), material);
  panel.position.set(0, -0.45, -1);
  camera.add(panel);

  let shown = '';
  return (parts) => {
    const text = parts.filter(Boolean).join(' · ');
    if (text === shown) return;
    shown = text;
    pen.reset();
    Object.assign(pen, { font: '40px sans-serif', textAlign: 'center', fillStyle: 'white', lineWidth: 6 });
    pen.strokeText(text, 512, 46);
    pen.fillText(text, 512, 46);
    map.needsUpdate = true;
  };
}
