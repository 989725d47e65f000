import {
  BackSide,
  Color,
  DirectionalLight,
  Float32BufferAttribute,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  SphereGeometry,
  WebGLRenderer,
} from 'three';
import { highQuality } from './quality.ts';

export interface Stage {
  readonly renderer: WebGLRenderer;
  readonly scene: Scene;
  readonly camera: PerspectiveCamera;
}

function dome(below: string, horizon: string, above: string): Mesh {
  const geometry = new SphereGeometry(60, 16, 24);
  const heights = geometry.getAttribute('position');
  const colors = Array.from({ length: heights.count }, (_, i) => {
    const up = heights.getY(i) / 60;
    return new Color(horizon).lerp(new Color(up > 0 ? above : below), Math.min(1, Math.abs(up) * 1.9)).toArray();
  });
  geometry.setAttribute('color', new Float32BufferAttribute(colors.flat(), 3));
  return new Mesh(geometry, new MeshBasicMaterial({ vertexColors: true, side: BackSide, toneMapped: false }));
}

function sun(): DirectionalLight {
  const light = new DirectionalLight('#fff0d8', 2.1);
  light.position.set(4, 12, 7.5);
  light.target.position.set(0, 0, -1);
  light.castShadow = true;
  light.shadow.mapSize.set(2048, 2048);
  light.shadow.normalBias = 0.02;
  light.shadow.bias = -0.0003;
  light.shadow.radius = 2;
  Object.assign(light.shadow.camera, { left: -8.6, right: 8.6, top: 8.6, bottom: -7, near: 5, far: 24 });
  return light;
}

/** The renderer, the sky and the light. */
export function setStage(canvas: HTMLCanvasElement): Stage {
  const renderer = new WebGLRenderer({ canvas, antialias: highQuality });
  const scene = new Scene();
  const camera = new PerspectiveCamera(62, 1, 0.05, 100);
  const light = sun();
  renderer.toneMapping = NeutralToneMapping;
  renderer.shadowMap.enabled = highQuality;
  scene.add(light, light.target);
  if (highQuality) {
    const surroundings = new Scene().add(dome('#e6c29c', '#fff0dc', '#cfdfff'));
    scene.environment = new PMREMGenerator(renderer).fromScene(surroundings, 0, 0.1, 100, { size: 64 }).texture;
    scene.environmentIntensity = 0.8;
    scene.add(Object.assign(dome('#dcefff', '#dcefff', '#4f9fee'), { name: 'sky' }));
  } else {
    scene.background = new Color('#9ccbf7');
    scene.add(new HemisphereLight('#dfeaff', '#f0d8b8', 2.2));
  }

  function fit(): void {
    if (renderer.xr.isPresenting) return;
    renderer.setPixelRatio(highQuality ? Math.min(devicePixelRatio, 2) : 1);
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    // A narrow window, such as one of two side by side, still shows both hands.
    camera.fov = camera.aspect < 1.2 ? 76 : 62;
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', fit);
  renderer.xr.addEventListener('sessionend', fit);
  fit();
  return { renderer, scene, camera };
}
