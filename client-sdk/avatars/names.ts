import type { Bone, Mesh, Object3D, Vector3 } from 'three';

/** One of a mesh's morph targets, and its weight when the mouth is wide open. */
export interface MouthShape {
  readonly mesh: Object3D;
  readonly index: number;
  readonly weight: number;
}

/** What the parts of a model are. */
export interface Marks {
  /** By VRM 1's name for it. */
  bone(name: string): Object3D | undefined;
  readonly mouth: readonly MouthShape[];
  /** Where the file says that the eyes are, in the head bone's frame. */
  readonly eyes?: Vector3 | undefined;
}

/** From the thumb outwards, each from its base. */
export const FINGER_BONES: readonly (readonly string[])[] = [
  ['ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal'],
  ...['Index', 'Middle', 'Ring', 'Little'].map((finger) =>
    ['Proximal', 'Intermediate', 'Distal'].map((bone) => finger + bone),
  ),
];

/** Mixamo's name, and then Unreal's. Either side's is put on them later. */
const MIDDLE: Record<string, readonly string[]> = { hips: ['hips', 'pelvis'], head: ['head'], jaw: ['jaw'] };
const SIDED: Record<string, readonly string[]> = {
  UpperArm: ['arm', 'upperarm'],
  LowerArm: ['forearm', 'lowerarm'],
  Hand: ['hand', 'hand'],
  UpperLeg: ['upleg', 'thigh'],
  LowerLeg: ['leg', 'calf'],
  Foot: ['foot', 'foot'],
  Toes: ['toebase', 'ball'],
  Eye: ['eye', 'eye'],
};
const FINGERS = ['thumb', 'index', 'middle', 'ring', 'pinky'];
/** The best first. */
const MOUTH_SHAPES = ['visemeaa', 'mouthopen', 'jawopen', 'vrcvaa', 'aa', 'a'];

/** Exporters differ in prefixes, capitals and punctuation. */
function plain(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*[:|]|^mixamorig\d*/, '')
    .replace(/[^a-z\d]/g, '');
}

function spellings(name: string): readonly string[] {
  const [, side, part = ''] = /^(left|right)(.+)/.exec(name) ?? [];
  if (!side) return MIDDLE[name] ?? [];
  const finger = FINGER_BONES.findIndex((bones) => bones.includes(part));
  const number = (FINGER_BONES[finger]?.indexOf(part) ?? 0) + 1;
  const [mixamo, unreal] = SIDED[part] ?? [`hand${FINGERS[finger]}${number}`, `${FINGERS[finger]}0${number}`];
  return [side + mixamo, `${unreal}${side[0]}`];
}

export function markByName(scene: Object3D): Marks {
  const nodes = new Map<string, Object3D>();
  const mouth: MouthShape[] = [];
  scene.traverse((node) => {
    // The loader changes a name that two nodes have, and keeps the file's here.
    const name = plain(String(node.userData.name ?? node.name));
    if (!nodes.has(name) || ((node as Bone).isBone && !(nodes.get(name) as Bone).isBone)) nodes.set(name, node);
    const shapes = Object.entries((node as Mesh).morphTargetDictionary ?? {});
    const [best] = MOUTH_SHAPES.flatMap((wanted) => shapes.filter(([shape]) => plain(shape) === wanted));
    if (best) mouth.push({ mesh: node, index: best[1], weight: 1 });
  });
  return { mouth, bone: (name) => spellings(name).flatMap((spelling) => nodes.get(spelling) ?? [])[0] };
}
