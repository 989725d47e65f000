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

const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization];
const ONLY_LOOKS = /material|texture|light|animation|visibility|xmp|audio/i;

/** The scene that a viewer would show, without its looks. */
export async function readScene(path: string): Promise<Scene> {
  let scene: Scene | undefined;
  try {
    const container = readContainer(path);
    keepGeometry(path, container.json);
    const usesDraco = container.json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME);
    await MeshoptDecoder.ready;
    const io = new NodeIO()
      .setLogger(new Logger(Logger.Verbosity.SILENT))
      .registerExtensions(EXTENSIONS)
      .registerDependencies({
        'draco3d.decoder': usesDraco ? await draco.createDecoderModule() : null,
        'meshopt.decoder': MeshoptDecoder,
      });
    const root = (await io.readJSON(container)).getRoot();
    scene = root.getDefaultScene() ?? root.listScenes()[0];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path} is damaged, and cannot be read as glTF: ${(error as Error).message}`);
  }
  if (!scene) throw new InputError(`${path} has no scene.`);
  return scene;
}

function keepGeometry(path: string, json: GLTF.IGLTF): void {
  const isKnown = (name: string): boolean => EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const unknown = json.extensionsRequired?.find((name) => !isKnown(name) && !ONLY_LOOKS.test(name));
  if (unknown) throw new InputError(`${path} needs the extension ${unknown}. Export it without that.`);
  json.extensionsRequired = json.extensionsRequired?.filter(isKnown);
  json.extensionsUsed = json.extensionsUsed?.filter(isKnown);
  for (const part of ['images', 'textures', 'samplers', 'materials', 'animations'] as const) delete json[part];
  for (const mesh of json.meshes ?? []) for (const primitive of mesh.primitives) delete primitive.material;
}
