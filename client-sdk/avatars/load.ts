import {
  type Camera,
  type Light,
  LoadingManager,
  type Material,
  type Mesh,
  type Object3D,
  type Scene,
  type ShaderMaterial,
  type SkinnedMesh,
  type Texture,
  type WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { AvatarFrame } from '../three/avatars.ts';
import { type Contents, checkContents, readContents } from './contents.ts';
import { type Model, modelOf } from './model.ts';
import { markByName } from './names.ts';
import { pause } from './turns.ts';
import { modelUrl, partUrl } from './urls.ts';
import { markVrm, vrmPlugin } from './vrm.ts';

export interface HumanoidSettings {
  readonly maxBytes: number;
  readonly maxTriangles: number;
  readonly timeoutMs: number;
  readonly configure: ((loader: GLTFLoader) => void) | undefined;
}

export type Stage = Pick<AvatarFrame, 'renderer' | 'scene' | 'camera'>;

interface Files {
  readonly bytes: ArrayBuffer;
  /** What the model names, by the name that it uses. */
  readonly parts: ReadonlyMap<string, Blob>;
  readonly plugin: Awaited<ReturnType<typeof vrmPlugin>> | null;
}

const MAX_PARTS = 64;
const MAX_TEXTURE_SIDE = 4096;
/** Six of the largest. */
const MAX_TEXTURE_PIXELS = 6 * MAX_TEXTURE_SIDE ** 2;

const isVrm = ({ extensions }: Contents): boolean => !!(extensions?.VRM ?? extensions?.VRMC_vrm);

export async function download(text: string, settings: HumanoidSettings, signal: AbortSignal): Promise<Files> {
  let left = settings.maxBytes;
  async function read(url: URL, what: string): Promise<Blob> {
    const tooLarge = new Error(`it has over ${settings.maxBytes} bytes (maxBytes)`);
    const response = await fetch(url, { signal }).catch((error) => {
      throw new Error(`${what} could not be fetched: ${error.message}`);
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${what}`);
    if (Number(response.headers.get('content-length')) > left) throw tooLarge;
    const reader = response.body?.getReader();
    const chunks: BlobPart[] = [];
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      left -= chunk.value.length;
      if (left < 0) throw tooLarge;
      chunks.push(chunk.value);
    }
    return new Blob(chunks);
  }

  const url = modelUrl(text);
  const bytes = await (await read(url, 'it')).arrayBuffer();
  const contents = readContents(bytes);
  checkContents(contents, settings.maxTriangles);
  const named = [...(contents.buffers ?? []), ...(contents.images ?? [])].flatMap(({ uri }) => uri ?? []);
  const uris = [...new Set(named.filter((uri) => !uri.startsWith('data:')))];
  if (uris.length > MAX_PARTS) throw new Error(`it names ${uris.length} files, and the limit is ${MAX_PARTS}`);
  const urls = uris.map((uri) => [uri, partUrl(uri, url)] as const);
  const parts = await Promise.all(urls.map(async ([uri, at]) => [uri, await read(at, JSON.stringify(uri))] as const));
  return { bytes, parts: new Map(parts), plugin: isVrm(contents) ? await vrmPlugin() : null };
}

/** Does beforehand, and a piece at a time, what would otherwise stall the first frame that draws the model. */
export async function prepare(
  files: Files,
  settings: HumanoidSettings,
  stage: Stage,
  signal: AbortSignal,
): Promise<Model> {
  const next = async (): Promise<void> => {
    await pause();
    signal.throwIfAborted();
  };
  const parts = new Map([...files.parts].map(([uri, blob]) => [uri, URL.createObjectURL(blob)]));
  const loader = new GLTFLoader(new LoadingManager().setURLModifier((uri) => parts.get(uri) ?? uri));
  if (files.plugin) loader.register(files.plugin);
  settings.configure?.(loader);
  const gltf = await loader
    .parseAsync(files.bytes, '')
    .catch((error) => {
      throw new Error(`the file is broken: ${error?.message ?? error}`);
    })
    .finally(() => parts.forEach((url) => void URL.revokeObjectURL(url)));
  const { scene } = gltf;
  if (!scene) throw new Error('it has no scene');
  try {
    await next();
    // One more light would have every material in the room compiled again.
    for (const light of scene.getObjectsByProperty('isLight', true) as Light[]) light.visible = false;
    const textures = texturesOf(scene);
    checkTextures(textures);
    const model = modelOf(scene, files.plugin ? markVrm(gltf) : markByName(scene));
    const renderer = stage.renderer as Partial<WebGLRenderer>;
    for (const texture of renderer.initTexture ? textures : []) {
      await next();
      renderer.initTexture?.(texture);
    }
    await next();
    let top = stage.scene;
    while (top.parent) top = top.parent;
    await renderer.compileAsync?.(model.scene, stage.camera as Camera, top as Scene);
    signal.throwIfAborted();
    return model;
  } catch (error) {
    disposeOf(scene);
    throw error;
  }
}

function checkTextures(textures: readonly Texture[]): void {
  let pixels = 0;
  for (const image of new Set(textures.map((texture) => texture.image))) {
    const { width = 0, height = 0 } = (image ?? {}) as Partial<ImageBitmap>;
    if (Math.max(width, height) > MAX_TEXTURE_SIDE)
      throw new Error(`it has a texture of ${width} by ${height}, and the limit is ${MAX_TEXTURE_SIDE} a side`);
    pixels += width * height;
  }
  if (pixels > MAX_TEXTURE_PIXELS)
    throw new Error(`its textures have ${pixels} pixels, and the limit is ${MAX_TEXTURE_PIXELS}`);
}

function materialsOf(scene: Object3D): Material[] {
  const materials = new Set<Material>();
  scene.traverse((node) => {
    for (const material of [(node as Mesh).material ?? []].flat()) materials.add(material);
  });
  return [...materials];
}

function texturesOf(scene: Object3D): Texture[] {
  const values = materialsOf(scene).flatMap((material) => [
    ...Object.values(material),
    ...Object.values((material as ShaderMaterial).uniforms ?? {}).map(({ value }) => value),
  ]);
  return [...new Set<Texture>(values.filter((value) => value?.isTexture))];
}

export function disposeOf(scene: Object3D): void {
  for (const texture of texturesOf(scene)) {
    texture.dispose();
    (texture.image as Partial<ImageBitmap> | null)?.close?.();
  }
  for (const material of materialsOf(scene)) material.dispose();
  scene.traverse((node) => {
    (node as Mesh).geometry?.dispose();
    (node as SkinnedMesh).skeleton?.dispose();
  });
}
