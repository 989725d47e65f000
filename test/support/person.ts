// A low-poly person with Mixamo's bone names, as a GLB. To write one:
//   node tools/launcher.js test/support/person.ts person.glb [SHIRT_COLOUR]
import { writeFileSync } from 'node:fs';
import { Color, Euler, Matrix4, Quaternion, Vector3 } from 'three';

export interface PersonOptions {
  readonly names?: 'mixamo' | 'bare' | 'unreal';
  readonly pose?: 'T' | 'A';
  readonly facing?: '+Z' | '-Z';
  /** As an FBX leaves it: bones in centimetres and turned every way, under an armature that undoes both. */
  readonly centimetres?: boolean;
  readonly vrm?: 0 | 1;
  readonly shirt?: string;
  /** Changes the JSON before it is packed. */
  readonly edit?: (json) => void;
}

type Point = [number, number, number];
/** A centre, two radii, the colour from here on, and one bone, or two that share it. */
type Ring = [Point, number, number, string, string, string?];

const [SKIN, HAIR, TROUSERS, SHOE, WHITE, INK] = ['#d9a47c', '#3b2a22', '#35425e', '#f2f0ea', '#ffffff', '#231d26'];
const SHOULDER: Point = [0.18, 1.39, 0];
/** Mixamo's name, VRM's, and how far forward it is in a T. */
const FINGERS = [
  ['Index', 'Index', 0.03],
  ['Middle', 'Middle', 0.01],
  ['Ring', 'Ring', -0.01],
  ['Pinky', 'Little', -0.03],
] as const;
const PHALANGES = ['Proximal', 'Intermediate', 'Distal'];
const knuckle = (i: number, z: number): Point => [0.81 + i * (0.029 - Math.abs(z - 0.008) * 0.16), 1.39, z];
const thumb = (i: number): Point => [0.74 + 0.024 * i, 1.382 - 0.004 * i, 0.022 + 0.022 * i];

/** Mixamo's name, the parent, the place, Unreal's name and VRM 1's. It faces +Z, so +X is its left. */
type BoneRow = [string, string, Point, string, string];
const MIDDLE: BoneRow[] = [
  ['Hips', '', [0, 0.95, 0], 'pelvis', 'hips'],
  ['Spine', 'Hips', [0, 1.05, 0], 'spine_01', 'spine'],
  ['Spine1', 'Spine', [0, 1.17, 0], 'spine_02', 'chest'],
  ['Spine2', 'Spine1', [0, 1.29, 0], 'spine_03', 'upperChest'],
  ['Neck', 'Spine2', [0, 1.45, 0], 'neck_01', 'neck'],
  ['Head', 'Neck', [0, 1.52, 0], 'head', 'head'],
];
const SIDED: BoneRow[] = [
  ['Shoulder', 'Spine2', [0.04, 1.39, 0], 'clavicle', 'Shoulder'],
  ['Arm', 'Shoulder', SHOULDER, 'upperarm', 'UpperArm'],
  ['ForeArm', 'Arm', [0.47, 1.39, 0], 'lowerarm', 'LowerArm'],
  ['Hand', 'ForeArm', [0.72, 1.39, 0], 'hand', 'Hand'],
  ...[0, 1, 2].flatMap((i): BoneRow[] => {
    const row = (finger: string, at: Point, vrm: string): BoneRow => [
      `Hand${finger}${i + 1}`,
      i ? `Hand${finger}${i}` : 'Hand',
      at,
      `${finger.toLowerCase()}_0${i + 1}`,
      vrm,
    ];
    return [
      row('Thumb', thumb(i), `Thumb${['Metacarpal', 'Proximal', 'Distal'][i]}`),
      ...FINGERS.map(([finger, vrm, z]) => row(finger, knuckle(i, z), vrm + PHALANGES[i])),
    ];
  }),
  ['UpLeg', 'Hips', [0.09, 0.9, 0], 'thigh', 'UpperLeg'],
  ['Leg', 'UpLeg', [0.09, 0.49, 0], 'calf', 'LowerLeg'],
  ['Foot', 'Leg', [0.09, 0.08, 0], 'foot', 'Foot'],
  ['ToeBase', 'Foot', [0.09, 0.02, 0.13], 'ball', 'Toes'],
];

/** Each is the axis that it runs along, its number of sides, and its rings. */
type Tube = ['x' | 'y' | 'z', number, Ring[]];

const patch = ([x, y, z]: Point, width: number, height: number, color: string, depth = 0.012): Tube => [
  'z',
  6,
  [
    [[x, y, z - 0.02], width, height, color, 'Head'],
    [[x, y, z + depth - 0.008], width * 0.85, height * 0.85, color, 'Head'],
  ],
];
const MOUTH = patch([0, 1.552, 0.098], 0.026, 0.005, '#8a3b35');

const middleTubes = (shirt: string): Tube[] => [
  [
    'y',
    10,
    [
      [[0, 0.83, 0], 0.09, 0.06, TROUSERS, 'Hips'],
      [[0, 0.91, -0.005], 0.172, 0.112, TROUSERS, 'Hips'],
      [[0, 0.99, 0], 0.158, 0.105, shirt, 'Hips'],
      [[0, 1.1, 0], 0.148, 0.1, shirt, 'Spine'],
      [[0, 1.22, 0.005], 0.162, 0.112, shirt, 'Spine1'],
      [[0, 1.34, 0.005], 0.18, 0.112, shirt, 'Spine2'],
      [[0, 1.425, 0], 0.165, 0.08, shirt, 'Spine2'],
      [[0, 1.455, 0], 0.075, 0.065, WHITE, 'Spine2'],
      [[0, 1.478, 0], 0.056, 0.056, SKIN, 'Neck'],
      [[0, 1.54, 0], 0.044, 0.046, SKIN, 'Head'],
    ],
  ],
  [
    'y',
    10,
    [
      [[0, 1.505, 0.035], 0.04, 0.045, SKIN, 'Head'],
      [[0, 1.54, 0.016], 0.076, 0.086, SKIN, 'Head'],
      [[0, 1.6, 0.008], 0.09, 0.1, SKIN, 'Head'],
      [[0, 1.68, 0.005], 0.088, 0.1, SKIN, 'Head'],
    ],
  ],
  [
    'y',
    10,
    [
      [[0, 1.555, -0.04], 0.066, 0.055, HAIR, 'Head'],
      [[0, 1.62, -0.03], 0.098, 0.082, HAIR, 'Head'],
      [[0, 1.662, -0.015], 0.098, 0.1, HAIR, 'Head'],
      [[0, 1.672, 0.004], 0.1, 0.118, HAIR, 'Head'],
      [[0, 1.715, 0.002], 0.086, 0.104, HAIR, 'Head'],
      [[0, 1.742, 0], 0.045, 0.058, HAIR, 'Head'],
    ],
  ],
  patch([0, 1.587, 0.102], 0.012, 0.016, '#cc936b', 0.026),
  MOUTH,
];

const leftTubes = (shirt: string): Tube[] => [
  patch([0.036, 1.617, 0.1], 0.01, 0.014, INK),
  patch([0.038, 1.645, 0.1], 0.02, 0.004, HAIR),
  patch([0.092, 1.6, 0.018], 0.012, 0.022, SKIN),
  [
    'x',
    8,
    [
      [[0.11, 1.38, 0], 0.06, 0.06, shirt, 'Shoulder'],
      [[0.19, 1.385, 0], 0.058, 0.06, shirt, 'Arm', 'Shoulder'],
      [[0.25, 1.39, 0], 0.054, 0.056, shirt, 'Arm'],
      [[0.35, 1.39, 0], 0.05, 0.052, SKIN, 'Arm'],
      [[0.352, 1.39, 0], 0.042, 0.044, SKIN, 'Arm'],
      [[0.47, 1.39, 0], 0.038, 0.04, SKIN, 'Arm', 'ForeArm'],
      [[0.53, 1.39, 0], 0.04, 0.041, SKIN, 'ForeArm'],
      [[0.715, 1.39, 0], 0.022, 0.028, SKIN, 'ForeArm', 'Hand'],
      [[0.755, 1.39, 0], 0.019, 0.044, SKIN, 'Hand'],
      [[0.815, 1.39, 0], 0.013, 0.045, SKIN, 'Hand'],
    ],
  ],
  ...[...FINGERS, ['Thumb'] as const].map(([finger, , z]): Tube => {
    const bone = (i: number): string => (i ? `Hand${finger}${Math.min(i, 3)}` : 'Hand');
    const radius = (i: number): number => (z ? 0.0115 : 0.017) - i * (z ? 0.001 : 0.0025);
    return [
      'x',
      4,
      [0, 1, 2, 3].map((i) => [z ? knuckle(i, z) : thumb(i), radius(i), radius(i), SKIN, bone(i), bone(i + 1)]),
    ];
  }),
  [
    'y',
    8,
    [
      [[0.09, 0.09, 0], 0.046, 0.05, TROUSERS, 'Leg'],
      [[0.09, 0.38, -0.005], 0.058, 0.064, TROUSERS, 'Leg'],
      [[0.09, 0.49, 0], 0.06, 0.066, TROUSERS, 'Leg', 'UpLeg'],
      [[0.09, 0.58, 0], 0.067, 0.073, TROUSERS, 'UpLeg'],
      [[0.088, 0.82, 0], 0.086, 0.096, TROUSERS, 'UpLeg'],
      [[0.08, 0.93, 0], 0.082, 0.095, TROUSERS, 'UpLeg', 'Hips'],
    ],
  ],
  [
    'z',
    6,
    [
      [[0.09, 0.039, -0.07], 0.034, 0.045, shirt, 'Foot'],
      [[0.09, 0.052, -0.04], 0.05, 0.06, SHOE, 'Foot'],
      [[0.09, 0.048, 0.04], 0.054, 0.055, SHOE, 'Foot'],
      [[0.09, 0.028, 0.13], 0.056, 0.032, SHOE, 'Foot', 'ToeBase'],
      [[0.09, 0.017, 0.2], 0.036, 0.019, SHOE, 'ToeBase'],
    ],
  ],
];

export function personGlb(options: PersonOptions = {}): Uint8Array<ArrayBuffer> {
  const { names = 'mixamo', pose = 'T', centimetres = false, vrm, shirt = '#e4573d' } = options;
  const { facing = vrm === 0 ? '-Z' : '+Z' } = options;
  /** From the left side of a T that faces +Z. */
  function place(point: Point, bone: string, side: number): Vector3 {
    const at = new Vector3(...point);
    const shoulder = new Vector3(...SHOULDER);
    if (pose === 'A' && /Arm|Hand/.test(bone))
      at.sub(shoulder)
        .applyEuler(new Euler(0, 0, -0.8))
        .add(shoulder);
    return at.multiply(facing === '+Z' ? new Vector3(side, 1, 1) : new Vector3(-side, 1, -1));
  }
  const idOf = (bone: string, side: number): string =>
    !bone || MIDDLE.some(([name]) => name === bone) ? bone : (side > 0 ? 'Left' : 'Right') + bone;
  const turned = (i: number): Quaternion =>
    new Quaternion().setFromEuler(new Euler(...(centimetres ? [i, 2 * i, 3 * i] : [])));
  const unit = new Vector3().setScalar(centimetres ? 0.01 : 1);
  const armature = new Matrix4().compose(new Vector3(), turned(0.5), unit);
  const rows = [
    ...MIDDLE.map((row) => [row, 0] as const),
    ...[1, -1].flatMap((side) => SIDED.map((row) => [row, side] as const)),
  ];
  const bones = rows.map(([[bone, parent, at, unreal, human], side], i) => ({
    id: idOf(bone, side),
    parent: idOf(parent, side),
    world: new Matrix4().compose(place(at, bone, side || 1), turned(i), unit),
    unreal: unreal + (side ? `_${side > 0 ? 'l' : 'r'}` : ''),
    human: (side ? (side > 0 ? 'left' : 'right') : '') + human,
  }));
  const indexOf = (id: string): number => bones.findIndex((bone) => bone.id === id);

  const [positions, colors, joints, weights, opened, indices] = Array.from({ length: 6 }, (): number[] => []);
  function addTube(tube: Tube, side: number): void {
    const [axis, sides, rings] = tube;
    const addRing = ([[x, y, z], a, b, , first, second = first]: Ring, color: string): number => {
      for (let i = 0; i < sides; i++) {
        const [u, v] = [a * Math.cos((2 * Math.PI * i) / sides), b * Math.sin((2 * Math.PI * i) / sides)];
        const point = { x: [x, y + u, z + v], y: [x + u, y, z - v], z: [x + u, y + v, z] }[axis] as Point;
        positions.push(...place(point, first, side).toArray());
        colors.push(...new Color(color).toArray().map((part) => Math.round(255 * part)), 255);
        const [one, other] = [first, second].map((bone) => indexOf(idOf(bone, side)));
        joints.push(one, one === other ? 0 : other, 0, 0);
        weights.push(...(one === other ? [255, 0] : [128, 127]), 0, 0);
        opened.push(0, tube === MOUTH ? 2.5 * v - 0.008 : 0, 0);
      }
      return positions.length / 3 - sides;
    };
    const triangle = (a: number, b: number, c: number) => indices.push(...(side > 0 ? [a, b, c] : [a, c, b]));
    let from = addRing(rings[0], rings[0][3]);
    for (let i = 1; i < sides - 1; i++) triangle(from, from + i + 1, from + i);
    for (const [r, ring] of rings.slice(1).entries()) {
      const to = addRing(ring, rings[r][3]);
      for (let i = 0; i < sides; i++) {
        triangle(from + i, from + ((i + 1) % sides), to + ((i + 1) % sides));
        triangle(from + i, to + ((i + 1) % sides), to + i);
      }
      from = ring[3] === rings[r][3] ? to : addRing(ring, ring[3]);
    }
    for (let i = 1; i < sides - 1; i++) triangle(from, from + i, from + i + 1);
  }
  for (const tube of middleTubes(shirt)) addTube(tube, 1);
  for (const side of [1, -1]) for (const tube of leftTubes(shirt)) addTube(tube, side);

  const [chunks, bufferViews, accessors] = [[], [], []];
  let byteLength = 0;
  function accessor(array: Float32Array | Uint16Array | Uint8Array, type: string, more = {}): number {
    const size = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    const along = (axis: number) => [...array].filter((_, i) => i % 3 === axis);
    const bounds = size === 3 && {
      min: [0, 1, 2].map((axis) => Math.min(...along(axis))),
      max: [0, 1, 2].map((axis) => Math.max(...along(axis))),
    };
    const componentType = { 4: 5126, 2: 5123, 1: 5121 }[array.BYTES_PER_ELEMENT];
    const bufferView = bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: array.byteLength }) - 1;
    chunks.push(padded(Buffer.from(array.buffer), 0));
    byteLength += chunks.at(-1).length;
    return accessors.push({ bufferView, componentType, count: array.length / size, type, ...bounds, ...more }) - 1;
  }
  const primitive = {
    attributes: {
      POSITION: accessor(new Float32Array(positions), 'VEC3'),
      COLOR_0: accessor(new Uint8Array(colors), 'VEC4', { normalized: true }),
      JOINTS_0: accessor(new Uint8Array(joints), 'VEC4'),
      WEIGHTS_0: accessor(new Uint8Array(weights), 'VEC4', { normalized: true }),
    },
    indices: accessor(new Uint16Array(indices), 'SCALAR'),
    targets: [{ POSITION: accessor(new Float32Array(opened), 'VEC3') }],
    material: 0,
  };
  const inverses = new Float32Array(bones.flatMap(({ world }) => world.clone().invert().elements));
  const nodes = bones.map(({ id, parent, world, unreal }, i) => {
    const [translation, rotation] = [new Vector3(), new Quaternion()];
    const above = (parent ? bones[indexOf(parent)].world : armature).clone();
    above.invert().multiply(world).decompose(translation, rotation, new Vector3());
    const children = bones.flatMap((bone, child) => (bone.parent === id ? child : []));
    return {
      // A VRM names its bones in its own table, so the nodes' names must not matter.
      name: vrm === undefined ? { mixamo: `mixamorig:${id}`, bare: id, unreal }[names] : `node${i}`,
      translation: translation.toArray().map((value) => Number(value.toFixed(6))),
      ...(centimetres && { rotation: rotation.toArray() }),
      ...(children.length > 0 && { children }),
    };
  });
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [bones.length, bones.length + 1] }],
    nodes: [
      ...nodes,
      { name: 'Armature', rotation: turned(0.5).toArray(), scale: unit.toArray(), children: [0] },
      { name: 'Person', mesh: 0, skin: 0 },
    ],
    skins: [{ joints: bones.map((_, i) => i), inverseBindMatrices: accessor(inverses, 'MAT4') }],
    meshes: [{ primitives: [primitive], extras: { targetNames: [vrm === undefined ? 'mouthOpen' : 'shape0'] } }],
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.8 } }],
    accessors,
    bufferViews,
    buffers: [{ byteLength }],
    ...(vrm !== undefined &&
      vrmParts(
        vrm,
        bones.map(({ human }) => human),
      )),
  };
  options.edit?.(json);
  const [text, binary] = [padded(Buffer.from(JSON.stringify(json)), 32), Buffer.concat(chunks)];
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  const header = words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a);
  return new Uint8Array(Buffer.concat([header, text, words(binary.length, 0x004e4942), binary]));
}

function padded(bytes: Buffer, filler: number): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

function vrmParts(version: 0 | 1, bones: string[]) {
  if (version === 1) {
    const VRMC_vrm = {
      specVersion: '1.0',
      meta: { name: 'Person', authors: ['Handhold'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
      humanoid: { humanBones: Object.fromEntries(bones.map((bone, node) => [bone, { node }])) },
      expressions: { preset: { aa: { morphTargetBinds: [{ node: bones.length + 1, index: 0, weight: 1 }] } } },
    };
    return { extensionsUsed: ['VRMC_vrm'], extensions: { VRMC_vrm } };
  }
  const older = (bone: string) => bone.replace('ThumbProximal', 'ThumbIntermediate').replace('Metacarpal', 'Proximal');
  const VRM = {
    meta: { title: 'Person' },
    humanoid: { humanBones: bones.map((bone, node) => ({ bone: older(bone), node })) },
    blendShapeMaster: {
      blendShapeGroups: [{ name: 'A', presetName: 'a', binds: [{ mesh: 0, index: 0, weight: 100 }] }],
    },
  };
  return { extensionsUsed: ['VRM'], extensions: { VRM } };
}

if (process.argv[1] === import.meta.filename) writeFileSync(process.argv[2], personGlb({ shirt: process.argv[3] }));
