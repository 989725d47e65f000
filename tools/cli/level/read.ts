import { type GLTF, Logger, NodeIO, type Scene } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder } from 'meshoptimizer';
import { InputError } from '../arguments.ts';
import { readContainer } from './container.ts';
import { Extensions, ONLY_LOOKS } from './extensions.ts';

const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization];
/** These leave meshes as they are, and whatever of them is not read gets named. */
const ABOUT_PLAY = /^(OMI|MOZ|HUBS)_|physics|rigid_bodies|_shapes$|interactivity/;
const KHR_MESHOPT = 'KHR_meshopt_compression';
const TRANSFORM_LENGTHS = { translation: 3, rotation: 4, scale: 3, matrix: 16 };

/** The scene that a viewer would show, without its looks, and what the file says of it. */
export async function readScene(path: string): Promise<{ scene: Scene; extensions: Extensions }> {
  try {
    const container = readContainer(path);
    const whole = { ...container.json };
    renameMeshopt(container.json);
    keepGeometry(path, container.json);
    checkTransforms(path, container.json);
    const usesDraco = container.json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME);
    await MeshoptDecoder.ready;
    const io = new NodeIO()
      .setLogger(new Logger(Logger.Verbosity.SILENT))
      .registerExtensions(EXTENSIONS)
      .registerDependencies({
        'draco3d.decoder': usesDraco ? await draco.createDecoderModule() : null,
        'meshopt.decoder': MeshoptDecoder,
      });
    const document = await io.readJSON(container);
    const scene = document.getRoot().getDefaultScene() ?? document.getRoot().listScenes()[0];
    if (!scene) throw new InputError(`${path} has no scene.`);
    return { scene, extensions: new Extensions(document, whole) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path} is damaged, and cannot be read as glTF: ${(error as Error).message}`);
  }
}

/** The library knows only the older name. The JSON is the same, and the decoder reads the bytes of both. */
function renameMeshopt(json: GLTF.IGLTF): void {
  const { EXTENSION_NAME } = EXTMeshoptCompression;
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const)
    json[list] = json[list]?.map((name) => (name === KHR_MESHOPT ? EXTENSION_NAME : name));
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])])
    if (extensions?.[KHR_MESHOPT]) extensions[EXTENSION_NAME] = extensions[KHR_MESHOPT];
}

/** Exporters write NaN as null, which arithmetic would take for 0. */
function checkTransforms(path: string, json: GLTF.IGLTF): void {
  for (const [index, node] of (json.nodes ?? []).entries()) {
    // Scripts write a missing name as null, and a numbered one as a number.
    if (node.name !== undefined) node.name = String(node.name ?? '');
    for (const [key, length] of Object.entries(TRANSFORM_LENGTHS)) {
      const value: unknown = node[key as keyof typeof TRANSFORM_LENGTHS];
      if (value === undefined || (Array.isArray(value) && value.length === length && value.every(Number.isFinite)))
        continue;
      const name = node.name ? `"${node.name}"` : `number ${index}`;
      throw new InputError(
        `${path}: the ${key} of node ${name}: expected ${length} numbers, got ${JSON.stringify(value).slice(0, 200)}.`,
      );
    }
  }
}

function keepGeometry(path: string, json: GLTF.IGLTF): void {
  const isKnown = (name: string): boolean => EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const unknown = json.extensionsRequired?.find(
    (name) => !isKnown(name) && !ONLY_LOOKS.test(name) && !ABOUT_PLAY.test(name),
  );
  if (unknown) throw new InputError(`${path} needs the extension ${unknown}. Export it without that.`);
  json.extensionsRequired = json.extensionsRequired?.filter(isKnown);
  json.extensionsUsed = json.extensionsUsed?.filter(isKnown);
  for (const part of ['images', 'textures', 'samplers', 'materials', 'animations'] as const) delete json[part];
  for (const mesh of json.meshes ?? []) for (const primitive of mesh.primitives) delete primitive.material;
}
