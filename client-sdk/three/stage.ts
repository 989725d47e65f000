import {
  CanvasTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  SRGBColorSpace,
  type Texture,
  WebGLRenderer,
} from 'three';

/** How a stage looks. */
export interface StageOptions {
  /** By default, a new one is put behind the rest of the page. */
  readonly canvas?: HTMLCanvasElement;
  /** CSS colours, overhead and at the horizon. What is over 30 m away fades into the second. Default a clear day. */
  readonly sky?: readonly [above: string, horizon: string];
  /** How far from the sun's target there are shadows, in metres. Less is sharper. Default 8. */
  readonly shadowRadius?: number;
  /** `low` has no shadows, reflections or smoothed edges. Default `high`, or `low` without a graphics card. */
  readonly quality?: 'high' | 'low' | undefined;
}

/** What `showRoom` draws with, and the two lights, to change as you like. */
export interface Stage {
  readonly renderer: WebGLRenderer;
  readonly scene: Scene;
  /** Its aspect and field of view are set whenever the window changes size. */
  readonly camera: PerspectiveCamera;
  /** Casts the shadows. Its target is the origin. */
  readonly sun: DirectionalLight;
  readonly skylight: HemisphereLight;
}

/** Makes a renderer that fills the window, a camera, and a scene with a sky, light and shadows. */
export function createStage(options: StageOptions = {}): Stage {
  const { canvas, sky: [above, horizon] = ['#4f9fee', '#dcefff'], shadowRadius: reach = 8 } = options;
  const isHigh = options.quality ? options.quality !== 'low' : !rendersInSoftware();
  const renderer = new WebGLRenderer({ canvas, antialias: isHigh });
  const camera = new PerspectiveCamera(62, 1, 0.05, 200);
  const sun = new DirectionalLight('#fff0d8', 2);
  const skylight = new HemisphereLight('#e6eeff', '#d8c4a8', isHigh ? 0.8 : 1.9);
  const scene = new Scene().add(sun, sun.target, skylight);
  scene.background = gradient(above, horizon, horizon);
  scene.fog = new Fog(horizon, 30, 200);
  if (isHigh)
    Object.assign(scene, { environment: gradient('#dfe8ff', '#fff4e4', '#8a7a66'), environmentIntensity: 0.5 });
  renderer.shadowMap.enabled = isHigh;
  sun.position.set(0.6, 1.6, 1).multiplyScalar(reach);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow, { normalBias: reach / 400, bias: -0.0003, radius: 2 });
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
  if (!canvas) {
    renderer.domElement.style.cssText = 'position: fixed; top: 0; left: 0';
    document.body.prepend(renderer.domElement);
  }

  function fit(): void {
    if (renderer.xr.isPresenting) return;
    renderer.setPixelRatio(isHigh ? Math.min(devicePixelRatio, 2) : 1);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    // A narrow window still shows both hands.
    camera.fov = camera.aspect < 0.8 ? 88 : camera.aspect < 1.2 ? 76 : 62;
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', fit);
  renderer.xr.addEventListener('sessionend', fit);
  fit();
  return { renderer, scene, camera, sun, skylight };
}

function gradient(above: string, horizon: string, below: string): Texture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 128 });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const fill = pen.createLinearGradient(0, 28, 0, 100);
  for (const [i, color] of [above, horizon, below].entries()) fill.addColorStop(i / 2, color);
  pen.fillStyle = fill;
  pen.fillRect(0, 0, 256, 128);
  const settings = { mapping: EquirectangularReflectionMapping, colorSpace: SRGBColorSpace };
  return Object.assign(new CanvasTexture(canvas), settings);
}

function rendersInSoftware(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|software/i.test(name);
}
