import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { BoxGeometry, BufferAttribute, BufferGeometry, Matrix4, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { vi } from 'vitest';

/** Builds a small level. `add` makes a node, with a box for a mesh if it is given a size. */
export function newLevel() {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);

  function add(name, { size, geometry, at = [0, 0, 0], turn = [0, 0, 0, 1], scale = [1, 1, 1], extras, parent } = {}) {
    const node = document
      .createNode(name)
      .setTranslation(at)
      .setRotation(turn)
      .setScale(scale)
      .setExtras(extras ?? {});
    const shape = geometry ?? (size && new BoxGeometry(...size));
    if (shape) {
      const primitive = document
        .createPrimitive()
        .setAttribute('POSITION', accessor('VEC3', shape.attributes.position.array));
      if (shape.index) primitive.setIndices(accessor('SCALAR', shape.index.array));
      node.setMesh(document.createMesh().addPrimitive(primitive));
    }
    (parent ?? scene).addChild(node);
    return node;
  }

  async function save(path: string) {
    await MeshoptEncoder.ready;
    const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
    await new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders).write(path, document);
    return path;
  }

  add('Floor', { size: [10, 0.2, 10], at: [0, -0.1, 0] });
  return { document, accessor, add, save };
}

/** three.js decodes Draco in a Web Worker, which Node does not have. */
const dracoLoader = {
  preload() {},
  async decodeDracoFile(bytes, done, attributeIds) {
    const module = await draco.createDecoderModule();
    const [decoder, mesh] = [new module.Decoder(), new module.Mesh()];
    const [face, values] = [new module.DracoInt32Array(), new module.DracoFloat32Array()];
    decoder.DecodeArrayToMesh(new Int8Array(bytes), bytes.byteLength, mesh);
    decoder.GetAttributeFloatForAllPoints(mesh, decoder.GetAttributeByUniqueId(mesh, attributeIds.position), values);
    const positions = Float32Array.from({ length: values.size() }, (_, i) => values.GetValue(i));
    const indices = Array.from({ length: mesh.num_faces() }, (_, i) => {
      decoder.GetFaceFromMesh(mesh, i, face);
      return [0, 1, 2].map((corner) => face.GetValue(corner));
    });
    done(new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3)).setIndex(indices.flat()));
  },
};

/** Every triangle that three.js would draw, in room space and facing the way it would be drawn. */
export async function trianglesByThree(path: string): Promise<number[][][]> {
  vi.stubGlobal('ProgressEvent', Event);
  const loader = new GLTFLoader().setDRACOLoader(dracoLoader).setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'no-textures', loadTexture: async () => null }));
  loader.manager.setURLModifier((uri) =>
    uri.startsWith('data:') ? uri : `data:;base64,${readFileSync(join(dirname(path), uri)).toString('base64')}`,
  );
  const { scene } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  const triangles: number[][][] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!object.isMesh) return;
    const { index, attributes } = object.geometry;
    for (let copy = 0; copy < (object.isInstancedMesh ? object.count : 1); copy++) {
      const matrix = new Matrix4();
      if (object.isInstancedMesh) object.getMatrixAt(copy, matrix);
      matrix.premultiply(object.matrixWorld);
      const corner = (at) => object.getVertexPosition(index ? index.getX(at) : at, new Vector3());
      for (let at = 0; at < (index ?? attributes.position).count; at += 3) {
        const order = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
        triangles.push(
          order.map((i) =>
            corner(at + i)
              .applyMatrix4(matrix)
              .toArray(),
          ),
        );
      }
    }
  });
  return triangles;
}
