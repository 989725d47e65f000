import * as vec3 from 'gl-matrix/esm/vec3.js';
import { Box3, Group, Matrix4, type Mesh, type Object3D, type SkinnedMesh, Sphere, Vector3 } from 'three';
import { newVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Build, buildOf, type SideJoints } from '../body/build.ts';
import type { Marks } from './names.ts';

/** A model that is ready to be copied. It stands on y = 0 and faces -Z, in its own units and its own rest pose. */
export interface Model {
  readonly scene: Object3D;
  readonly marks: Marks;
  readonly build: Build;
  /** The bones above the hips, up to the one that the arms hang from. `chest` is the one that is nearest half way. */
  readonly spine: readonly Object3D[];
  readonly chest: Object3D;
  readonly neck: readonly Object3D[];
  readonly collars: readonly (Object3D | undefined)[];
  readonly height: number;
}

export const SIDE_NAMES = ['left', 'right'] as const;
const CHAINS = [
  ['UpperArm', 'LowerArm', 'Hand'],
  ['UpperLeg', 'LowerLeg', 'Foot'],
];
/** Enough of each mesh's vertices to find the soles and the crown. */
const SAMPLES = 20_000;

export const placeOf = (node: Object3D): Vec3 => newVec3(node.matrixWorld.elements.slice(12));

/** The nodes under `top`, down to `node`. Null if it is not under it. */
function pathTo(node: Object3D, top: Object3D): Object3D[] | null {
  const path: Object3D[] = [];
  for (let at: Object3D | null = node; at !== top; at = at.parent) {
    if (!at) return null;
    path.unshift(at);
  }
  return path;
}

function checkBones({ bone }: Marks, scene: Object3D): void {
  const chains = SIDE_NAMES.flatMap((side) => CHAINS.map((chain) => ['hips', ...chain.map((part) => side + part)]));
  const names = new Set(['head', ...chains.flat()]);
  const missing = [...names].filter((name) => !bone(name) || !pathTo(bone(name) as Object3D, scene));
  if (missing.length > 0)
    throw new Error(`it has no bone, by VRM's, Mixamo's or Unreal's names, for ${missing.join(', ')}`);
  for (const chain of [['hips', 'head'], ...chains]) {
    for (const [i, name] of chain.slice(1).entries()) {
      const [above, below] = [bone(chain[i] as string), bone(name)] as [Object3D, Object3D];
      if (!pathTo(below, above)) throw new Error(`its ${name} is not under its ${chain[i]}`);
      const length = vec3.distance(placeOf(above), placeOf(below));
      if (!(length > 1e-9 && length < Infinity)) throw new Error(`its ${chain[i]} has no length`);
    }
  }
}

function boundsOf(meshes: readonly Mesh[]): Box3 {
  const box = new Box3();
  const vertex = new Vector3();
  const total = meshes.reduce((sum, { geometry }) => sum + (geometry.attributes.position?.count ?? 0), 0);
  for (const mesh of meshes) {
    for (let i = 0; i < (mesh.geometry.attributes.position?.count ?? 0); i += Math.ceil(total / SAMPLES))
      box.expandByPoint(mesh.getVertexPosition(i, vertex).applyMatrix4(mesh.matrixWorld));
  }
  return box;
}

/** Stands a model up, and measures it. */
export function modelOf(loaded: Object3D, marks: Marks): Model {
  const stand = new Group().add(loaded);
  const scene = new Group().add(stand);
  const bone = (name: string): Object3D => marks.bone(name) as Object3D;
  const at = (name: string): Vector3 => new Vector3().fromArray(placeOf(bone(name)));
  scene.updateMatrixWorld(true);
  checkBones(marks, scene);

  // Up is one of the file's axes, and the shoulders show which way it faces.
  const rise = at('head')
    .sub(at('leftFoot').lerp(at('rightFoot'), 0.5))
    .toArray();
  const most = rise.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  const up = new Vector3().setComponent(rise.indexOf(most), Math.sign(most));
  const right = at('rightUpperArm').sub(at('leftUpperArm')).projectOnPlane(up).normalize();
  stand.quaternion.setFromRotationMatrix(new Matrix4().makeBasis(right, up, right.clone().cross(up))).invert();
  scene.updateMatrixWorld(true);
  const meshes = scene.getObjectsByProperty('isMesh', true) as Mesh[];
  const { min, max } = boundsOf(meshes);
  const floor = Math.min(min.y, at('leftFoot').y, at('rightFoot').y);
  const height = Math.max(max.y, at('head').y) - floor;
  if (!Number.isFinite(max.y + height)) throw new Error('it has no mesh, or one whose points are not numbers');
  const middle = at('leftUpperLeg').lerp(at('rightUpperLeg'), 0.5);
  stand.position.set(-middle.x, -floor, -middle.z);
  scene.updateMatrixWorld(true);
  for (const mesh of meshes) {
    mesh.castShadow = true;
    // Otherwise three.js would skin every vertex to find one, and keep it as the limbs move. A copy's origin is at its hips.
    if ((mesh as SkinnedMesh).isSkinnedMesh)
      (mesh as SkinnedMesh).boundingSphere = new Sphere(
        new Vector3(),
        1.5 * Math.max(height, max.x - min.x),
      ).applyMatrix4(mesh.matrixWorld.clone().invert());
  }

  const toHead = pathTo(bone('head'), bone('hips')) as Object3D[];
  const spine = toHead.filter((node) => SIDE_NAMES.every((side) => pathTo(bone(`${side}UpperArm`), node)));
  const neck = toHead.slice(spine.length, -1);
  const top = spine.at(-1) ?? bone('hips');
  const collars = SIDE_NAMES.map((side) => pathTo(bone(`${side}UpperArm`), top)?.slice(0, -1)[0]);
  const neckAt = placeOf(neck[0] ?? bone('head'));
  const offMiddle = (node: Object3D): number => Math.abs(placeOf(node)[1] - (neckAt[1] + middle.y - floor) / 2);
  const chest = spine.toSorted((a, b) => offMiddle(a) - offMiddle(b))[0] ?? top;
  const sideOf = (side: string, collar: Object3D | undefined): SideJoints => {
    const joint = (part: string): Vec3 => placeOf(bone(side + part));
    const ankle = joint('Foot');
    return {
      collar: collar ? placeOf(collar) : joint('UpperArm'),
      shoulder: joint('UpperArm'),
      elbow: joint('LowerArm'),
      wrist: joint('Hand'),
      hip: joint('UpperLeg'),
      knee: joint('LowerLeg'),
      ankle,
      toes: marks.bone(`${side}Toes`) ? joint('Toes') : [ankle[0], 0, ankle[2] - 0.075 * height],
    };
  };
  const build = buildOf({
    eyes: eyesOf(marks, height),
    head: placeOf(bone('head')),
    neck: neckAt,
    chest: placeOf(chest),
    sides: [sideOf('left', collars[0]), sideOf('right', collars[1])],
  });
  if (!(build.eyeHeight > build.hips[1] && build.hips[1] > 0 && right.lengthSq() > 0))
    throw new Error('its rest pose does not stand upright');
  return { scene, marks, build, spine, chest, neck, collars, height };
}

function eyesOf({ bone, eyes }: Marks, height: number): Vec3 {
  const [head, left, right] = [bone('head') as Object3D, bone('leftEye'), bone('rightEye')];
  if (left && right) return vec3.lerp(newVec3(), placeOf(left), placeOf(right), 0.5) as Vec3;
  if (eyes) return head.localToWorld(eyes.clone()).toArray();
  // A person's are nearly half way from the top of the neck to the crown. Hats and ears count for little.
  const [x, y, z] = placeOf(head);
  return [x, y + Math.min(0.42 * (height - y), 0.12 * y), z - 0.058 * y];
}
