import { type BufferGeometry, Group, type Material, Mesh, type Object3D } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** Joins a still model's pieces into one mesh for each material, since a headset can afford few draw calls. */
export function batched(model: Object3D): Object3D {
  const pieces = model.getObjectsByProperty('isMesh', true) as Mesh<BufferGeometry, Material>[];
  if (model.userData.animate || pieces.length < 3) return model;
  model.updateMatrixWorld(true);
  const batches = new Map<string, Mesh<BufferGeometry, Material>[]>();
  for (const piece of pieces) {
    const key = `${piece.material.uuid} ${piece.castShadow} ${piece.geometry.hasAttribute('uv')}`;
    batches.set(key, [...(batches.get(key) ?? []), piece]);
  }
  const whole = new Group();
  for (const batch of batches.values()) {
    const geometries = batch.map(({ geometry, matrixWorld }) =>
      (geometry.index ? geometry.toNonIndexed() : geometry.clone()).applyMatrix4(matrixWorld),
    );
    const mesh = new Mesh(mergeGeometries(geometries), batch[0]?.material);
    mesh.castShadow = batch[0]?.castShadow === true;
    mesh.receiveShadow = true;
    whole.add(mesh);
  }
  return whole;
}
