import { BufferGeometry, type Mesh, type Object3D, type SkinnedMesh } from 'three';

/**
 * Cuts a copy of a model down to what hangs from its elbows, which is all that its wearer sees of it. Any more could
 * be round their eyes, since a model may be any shape. Returns the geometries that it made, and whether anything is left.
 */
export function keepForearms(
  copy: Object3D,
  elbows: readonly Object3D[],
): { made: BufferGeometry[]; isEmpty: boolean } {
  const kept = new Set<Object3D>();
  for (const elbow of elbows) elbow.traverse((node) => kept.add(node));
  const made: BufferGeometry[] = [];
  let isEmpty = true;
  for (const mesh of copy.getObjectsByProperty('isMesh', true) as Mesh[]) {
    const corners = (mesh as SkinnedMesh).isSkinnedMesh ? cornersOn(mesh as SkinnedMesh, kept) : null;
    // Bones may hang from a mesh, so it is hidden without its children.
    if (corners ? corners.length === 0 : !kept.has(mesh)) mesh.layers.disableAll();
    else isEmpty = false;
    mesh.castShadow = mesh.frustumCulled = false;
    if (!corners?.length) continue;
    const part = new BufferGeometry().setIndex(corners);
    part.attributes = mesh.geometry.attributes;
    mesh.geometry = part;
    // A second material is an outline.
    mesh.material = [mesh.material].flat()[0] ?? mesh.material;
    made.push(part);
  }
  return { made, isEmpty };
}

function cornersOn({ geometry, skeleton }: SkinnedMesh, bones: ReadonlySet<Object3D>): number[] {
  const { skinIndex, skinWeight } = geometry.attributes;
  if (!skinIndex || !skinWeight) return [];
  const counts = skeleton.bones.map((bone) => bones.has(bone));
  const isOn = new Uint8Array(skinIndex.count);
  for (let vertex = 0; vertex < isOn.length; vertex++) {
    let weight = 0;
    for (let i = 0; i < 4; i++)
      if (counts[skinIndex.getComponent(vertex, i)]) weight += skinWeight.getComponent(vertex, i);
    isOn[vertex] = Number(weight > 0.4);
  }
  const corners: number[] = [];
  const { index } = geometry;
  for (let i = 0; i + 2 < (index ?? skinIndex).count; i += 3) {
    const a = index?.getX(i) ?? i;
    const b = index?.getX(i + 1) ?? i + 1;
    const c = index?.getX(i + 2) ?? i + 2;
    if (isOn[a] && isOn[b] && isOn[c]) corners.push(a, b, c);
  }
  return corners;
}
