import type { VRM, VRMExpressionMorphTargetBind, VRMHumanBoneName } from '@pixiv/three-vrm';
import type { GLTF, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { type Marks, markByName } from './names.ts';

const NOTHING = { afterRoot: async (): Promise<void> => {} } as never;

export async function vrmPlugin(): Promise<(parser: GLTFParser) => GLTFLoaderPlugin> {
  let cause = '';
  // Bundlers let a missing package pass only if its import is in a `try`. Vite then puts an empty one in its place.
  try {
    const { VRMLoaderPlugin } = await import('@pixiv/three-vrm');
    // Springs and constraints belong to one skeleton, and a model is shared by many.
    const options = { springBonePlugin: NOTHING, nodeConstraintPlugin: NOTHING };
    if (VRMLoaderPlugin) return (parser) => new VRMLoaderPlugin(parser, options);
  } catch (error) {
    cause = ` (${(error as Error).message})`;
  }
  throw new Error(`a VRM needs the package @pixiv/three-vrm, which is not installed or did not load${cause}`);
}

export function markVrm({ userData, scene }: GLTF): Marks {
  const vrm: VRM | undefined = userData.vrm;
  if (!vrm) throw new Error('its VRM data has no humanoid or no meta');
  const { humanoid, expressionManager, lookAt, materials = [] } = vrm;
  humanoid.normalizedHumanBonesRoot.removeFromParent();
  for (const expression of expressionManager?.expressions ?? []) expression.removeFromParent();
  // A toon material gives some of its settings to its shader only here.
  for (const material of materials) (material as { update?(seconds: number): void }).update?.(0);
  const binds = (expressionManager?.getExpression('aa')?.binds ?? []) as Partial<VRMExpressionMorphTargetBind>[];
  const mouth = binds.flatMap(({ primitives = [], index = 0, weight = 1 }) =>
    primitives.map((mesh) => ({ mesh, index, weight })),
  );
  return {
    bone: (name) => humanoid.getRawBoneNode(name as VRMHumanBoneName) ?? undefined,
    mouth: mouth.length > 0 ? mouth : markByName(scene).mouth,
    eyes: lookAt?.offsetFromHeadBone.lengthSq() ? lookAt.offsetFromHeadBone : undefined,
  };
}
