import { AnimationMixer, Group, LoopOnce, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { Body } from '../../../client-sdk/body/body.ts';
import { buildOf, type SideJoints } from '../../../client-sdk/body/build.ts';
import { Torso } from '../../../client-sdk/core/torso.ts';
import { Gait } from '../../support/gait.ts';

/** Bruce Hahne's names for the CMU skeleton, and then iClone's. `*` stands for the side. */
const NAMES = {
  chest: ['Spine', 'CC_Base_Spine01'],
  neck: ['Neck', 'CC_Base_NeckTwist01'],
  head: ['Head', 'CC_Base_Head'],
  collar: ['*Shoulder', 'CC_Base_*_Clavicle'],
  shoulder: ['*Arm', 'CC_Base_*_Upperarm'],
  elbow: ['*ForeArm', 'CC_Base_*_Forearm'],
  wrist: ['*Hand', 'CC_Base_*_Hand'],
  finger: ['*HandIndex1', 'CC_Base_*_Mid1'],
  hip: ['*UpLeg', 'CC_Base_*_Thigh'],
  knee: ['*Leg', 'CC_Base_*_Calf'],
  ankle: ['*Foot', 'CC_Base_*_Foot'],
  toes: ['*ToeBase', 'CC_Base_*_ToeBase'],
};
/** Metres, centimetres, millimetres, inches and CMU's unit. */
const UNITS = [1, 0.01, 0.001, 0.0254, 0.056444];
const [USUAL_LEG, ANKLE_HEIGHT] = [0.85, 0.08];
/** From the head's joint, as a headset is worn. */
const EYES = new Vector3(0, 0.07, -0.09);
export const JOINTS = ['shoulder', 'elbow', 'hip', 'knee'] as const;

/** The rotation whose -Z is `ahead`, and whose +Y is nearest to `up`. */
const looking = (ahead: Vector3, up: Vector3) =>
  new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), ahead, up));

/** Reads a BVH clip into metres with +Y up and the floor at 0. The build comes from its skeleton's offsets alone. */
export function readClip(text: string) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const stage = new Group().add(skeleton.bones[0]);
  const isClone = !!stage.getObjectByName('CC_Base_Head');
  const found = new Map<string, Object3D>();
  function bone(part: string, i = 0): Object3D {
    const name = (NAMES[part]?.[+isClone] ?? part).replace('*', (isClone ? ['L', 'R'] : ['Left', 'Right'])[i]);
    if (!found.has(name)) found.set(name, stage.getObjectByName(name));
    if (!found.get(name)) throw new Error(`the clip has no bone ${name}`);
    return found.get(name);
  }
  const at = (part: string, i = 0) => new Vector3().setFromMatrixPosition(bone(part, i).matrixWorld);
  const span = (from: string, to: string, i = 0) => at(to, i).sub(at(from, i));
  const turnOf = (part: string, i = 0) => bone(part, i).getWorldQuaternion(new Quaternion());
  const hips = () => at('hip', 0).lerp(at('hip', 1), 0.5);

  // With no rotations, both skeletons have an upright spine and face +Z. Only Hahne's has its limbs in a T.
  stage.updateMatrixWorld(true);
  const off = (unit: number) =>
    Math.abs(Math.log((unit * (span('hip', 'knee').length() + span('knee', 'ankle').length())) / USUAL_LEG));
  stage.scale.setScalar(UNITS.toSorted((a, b) => off(a) - off(b))[0]);
  stage.rotation.y = Math.PI;
  stage.updateMatrixWorld(true);
  const length = (from: string, to: string, i: number) => span(from, to, i).length();
  const legs = [0, 1].map((i) => length('hip', 'knee', i) + length('knee', 'ankle', i));
  const origin = hips().sub(new Vector3(0, Math.min(...legs) + ANKLE_HEIGHT, 0));
  const rest = (part: string, i = 0) => at(part, i).sub(origin);
  const sides = [0, 1].map((i): SideJoints => {
    const out = new Vector3(2 * i - 1, 0, 0);
    const down = new Vector3(0, -1, 0);
    const next = (from: Vector3, way: Vector3, by: number) => from.clone().addScaledVector(way, by);
    // The offsets do not say how a collar bone lies. In anatomy's standard pose it runs 20 degrees backwards.
    const collarWay = new Vector3(out.x * Math.cos(0.35), 0, Math.sin(0.35));
    const shoulder = isClone
      ? next(rest('collar', i), collarWay, length('collar', 'shoulder', i))
      : rest('shoulder', i);
    const elbow = next(shoulder, out, length('shoulder', 'elbow', i));
    const wrist = next(elbow, out, length('elbow', 'wrist', i));
    const hip = rest('hip', i).setY(legs[i] + ANKLE_HEIGHT);
    const knee = next(hip, down, length('hip', 'knee', i));
    const ankle = next(knee, down, length('knee', 'ankle', i));
    const toes = next(ankle, new Vector3(0, 0, -1), 0.9 * length('ankle', 'toes', i));
    const joints = { collar: rest('collar', i), shoulder, elbow, wrist, hip, knee, ankle, toes };
    return Object.fromEntries(Object.entries(joints).map(([name, point]) => [name, point.toArray()])) as never;
  });
  const [chest, neck, head] = ['chest', 'neck', 'head'].map((part) => rest(part).toArray());
  const build = buildOf({ chest, neck, head, eyes: rest('head').add(EYES).toArray(), sides: [sides[0], sides[1]] });
  const headOffset = turnOf('head').invert();
  const thumbs = [0, 1].map((i) =>
    (isClone ? span('CC_Base_*_Pinky1', 'CC_Base_*_Index1', i) : new Vector3(0, 0, -1)).applyQuaternion(
      turnOf('wrist', i).invert(),
    ),
  );

  const mixer = new AnimationMixer(skeleton.bones[0]);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.play().clampWhenFinished = true;
  // A conversion may put a T-pose first.
  const times = [...clip.tracks[0].times].slice(1, -1);
  function go(time: number): void {
    mixer.setTime(time);
    stage.updateMatrixWorld(true);
  }
  const rise = new Vector3();
  for (const time of times.filter((_, i) => i % 20 === 0)) {
    go(time);
    rise.add(span('ankle', 'head'));
  }
  const axis = rise.toArray().findIndex((value) => Math.abs(value) === Math.max(...rise.toArray().map(Math.abs)));
  const up = new Vector3().setComponent(axis, Math.sign(rise.getComponent(axis)));
  stage.quaternion.premultiply(new Quaternion().setFromUnitVectors(up, new Vector3(0, 1, 0)));

  const frames = times.map((time) => {
    go(time);
    const rotation = turnOf('head').multiply(headOffset);
    const wrist = (i: number) => ({
      position: at('wrist', i).toArray(),
      rotation: looking(span('wrist', 'finger', i), thumbs[i].clone().applyQuaternion(turnOf('wrist', i))).toArray(),
    });
    return {
      eyes: {
        position: at('head').add(EYES.clone().applyQuaternion(rotation)).toArray(),
        rotation: rotation.toArray(),
      },
      left: wrist(0),
      right: wrist(1),
      truth: Object.fromEntries([...JOINTS, 'ankle'].map((part) => [part, [at(part, 0), at(part, 1)]])),
    };
  });
  // A client knows its floor from the scene. Here it is under the lower ankle, as that is for most of the clip.
  const lows = frames.map(({ truth }) => Math.min(truth.ankle[0].y, truth.ankle[1].y)).sort((a, b) => a - b);
  return { build, frames, seconds: times[1] - times[0], floor: lows[lows.length >> 2] - ANKLE_HEIGHT };
}

/** Solves a clip from its head and wrists. Errors are means, in centimetres. */
export function scoreClip(text: string) {
  const { build, frames, seconds, floor } = readClip(text);
  const body = new Body(build, (origin, _direction, max, normal) => {
    Object.assign(normal, [0, 1, 0]);
    return origin[1] - floor > max ? Infinity : Math.max(0, origin[1] - floor);
  });
  // The heading is the one that the performer's own client would send.
  const torso = new Torso();
  const gait = new Gait();
  const errors = { shoulder: 0, elbow: 0, hip: 0, knee: 0 };
  let planted = 0;
  torso.face(frames[0].eyes.rotation);
  for (const { eyes, left, right, truth } of frames) {
    torso.follow(eyes.rotation, 1000 * seconds);
    const heading = torso.headingOn(null);
    body.solve({ eyes, left, right, heading, carrier: null, seat: null, climbing: false }, 1, seconds);
    gait.watch(body);
    if (body.legs.some((leg) => leg.planted)) planted++;
    for (const i of [0, 1]) {
      const [arm, leg] = [body.arms[i], body.legs[i]];
      const solved = { shoulder: arm.root, elbow: arm.middle, hip: leg.root, knee: leg.middle };
      for (const joint of JOINTS)
        errors[joint] += (50 * truth[joint][i].distanceTo(new Vector3(...solved[joint]))) / frames.length;
    }
  }
  const { steps, strain } = gait;
  return {
    ...errors,
    slide: 100 * gait.slide,
    planted: planted / frames.length,
    steps,
    strain,
    seconds: seconds * frames.length,
  };
}
