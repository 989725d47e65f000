// Motion of our own making, as BVH with the CMU skeleton's names. It comes from joint angles, not from the solver.
type Angles = Record<string, [x: number, y: number, z: number]>;
type Joint = [name: string, offset: number[], ...children: Joint[]];

const [THIGH, SHIN] = [43, 42];
const side = (name: string, x: number): Joint[] => [
  [
    `${name}UpLeg`,
    [9 * x, -5, 0],
    [`${name}Leg`, [0, -THIGH, 0], [`${name}Foot`, [0, -SHIN, 0], [`${name}ToeBase`, [0, -6, 13]]]],
  ],
  [
    `${name}Shoulder`,
    [3 * x, 23, 0],
    [
      `${name}Arm`,
      [15 * x, 0, 0],
      [`${name}ForeArm`, [29 * x, 0, 0], [`${name}Hand`, [25 * x, 0, 0], [`${name}HandIndex1`, [9 * x, 0, 0]]]],
    ],
  ],
];
const [[leftLeg, leftArm], [rightLeg, rightArm]] = [side('Left', 1), side('Right', -1)];
const SKELETON: Joint = [
  'Hips',
  [0, 0, 0],
  leftLeg,
  rightLeg,
  ['Spine', [0, 20, 0], leftArm, rightArm, ['Neck', [0, 28, 0], ['Head', [0, 10, 0]]]],
];
const radians = (degrees: number) => (degrees * Math.PI) / 180;

/** Each gives the hips' place in centimetres, and angles in degrees. */
export const ACTS: Record<string, (t: number) => [number[], Angles]> = {
  walk(t) {
    const [swing, lift] = [Math.sin(5.8 * t), Math.cos(5.8 * t)];
    const angles: Angles = {
      LeftUpLeg: [-20 * swing - 15 * Math.max(0, lift), 0, 0],
      RightUpLeg: [20 * swing - 15 * Math.max(0, -lift), 0, 0],
      LeftLeg: [45 * Math.max(0, lift), 0, 0],
      RightLeg: [45 * Math.max(0, -lift), 0, 0],
      LeftArm: [20 * swing, 0, -80],
      RightArm: [-20 * swing, 0, 80],
      LeftForeArm: [0, -25, 0],
      RightForeArm: [0, 25, 0],
    };
    return [[0, 13 + (THIGH + SHIN) * Math.cos(radians(20 * swing)), 110 * t], angles];
  },
  squat(t) {
    const depth = (1 - Math.cos(1.5 * t)) / 2;
    const [thigh, shin, trunk] = [80 * depth, 35 * depth, 35 * depth];
    const angles: Angles = { Hips: [trunk, 0, 0], Neck: [-trunk / 3, 0, 0], Head: [-trunk / 3, 0, 0] };
    for (const [name, x] of Object.entries({ Left: 1, Right: -1 })) {
      angles[`${name}UpLeg`] = [-thigh - trunk, 0, 0];
      angles[`${name}Leg`] = [thigh + shin, 0, 0];
      angles[`${name}Arm`] = [-90 * depth, 0, -75 * x];
      angles[`${name}ForeArm`] = [0, -50 * x, 0];
    }
    const [y, z] = [Math.cos, Math.sin].map((part) => [THIGH * part(radians(thigh)), SHIN * part(radians(shin))]);
    return [[0, 13 + y[0] + y[1], z[1] - z[0]], angles];
  },
};

/** `turned` lays the whole clip over, so that +Z is up. */
export function bvhOf(act: (typeof ACTS)[string], { unit = 1, turned = false } = {}): string {
  const names: string[] = [];
  const scaled = (point: number[]) => point.map((value) => value / unit).join(' ');
  function write([name, offset, ...children]: Joint): string {
    const isRoot = names.push(name) === 1;
    const channels = `${isRoot ? '6 Xposition Yposition Zposition' : '3'} Xrotation Yrotation Zrotation`;
    const inside = children.map(write).join('\n') || 'End Site\n{\nOFFSET 0 0 0\n}';
    return `${isRoot ? 'ROOT' : 'JOINT'} ${name}\n{\nOFFSET ${scaled(offset)}\nCHANNELS ${channels}\n${inside}\n}`;
  }
  const hierarchy = write(SKELETON);
  const frames = Array.from({ length: 360 }, (_, i) => {
    const [[x, y, z], angles] = act(i / 60);
    if (turned) angles.Hips = [(angles.Hips?.[0] ?? 0) + 90, 0, 0];
    return `${scaled(turned ? [x, -z, y] : [x, y, z])} ${names.flatMap((name) => angles[name] ?? [0, 0, 0]).join(' ')}`;
  });
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: ${frames.length}\nFrame Time: ${1 / 60}\n${frames.join('\n')}\n`;
}
