import { mat4, quat, vec3 } from 'gl-matrix';
import type { JointDefinition, MotorDefinition } from '../../../shared/api/joints.ts';
import { newPose, type Pose, pointToLocal, poseToLocal } from '../../../shared/math/pose.ts';
import { clamp, newQuat, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Extensions } from './extensions.ts';
import { type Freedom, freedomOf } from './freedom.ts';
import { boundsOf, matrixOf, rotationOf, rounded } from './geometry.ts';
import type { Drive, Link } from './links.ts';
import { type Placed, unusedName } from './objects.ts';
import type { Found, Survey } from './survey.ts';

/** The most that a world's motor takes. */
const [MAX_FORCE, MAX_SPEED] = [1e7, 100];

/** One side of a joint. With no object it is the room. */
interface End {
  readonly object: Placed | undefined;
  /** In the object's frame, in metres. */
  readonly frame: Pose;
}

const tidy = (values: ArrayLike<number>, perUnit?: number): number[] =>
  Array.from(values, (value) => rounded(value, perUnit));
const unit = (axis: number, length = 1): Vec3 => newVec3([0, 1, 2].map((each) => (each === axis ? length : 0)));

export function jointsOf(
  survey: Survey,
  file: Extensions,
  placed: ReadonlyMap<Found, Placed>,
  toRoom: mat4,
): Map<string, JointDefinition> {
  const joints = new Map<string, JointDefinition>();
  for (const link of survey.links) {
    const leaveOut = (what: string): void => file.leaveOut(what, link.node);
    const objects = link.ends.map((node) => placed.get(survey.owners.get(node)!));
    const freedom = freedomOf(link, toRoom[0], leaveOut);
    if (link.ends.some((node) => file.wasExcluded(node))) leaveOut('a joint to something that was left out');
    else if (objects[0] === objects[1] || !objects.some((object) => object?.mass))
      leaveOut('a joint that has nothing to move');
    else if (!freedom) leaveOut('a joint that is free to slide in more than one direction');
    else {
      const ends = link.frames.map((node, i): End => {
        const matrix = matrixOf(node, toRoom);
        const frame = { position: mat4.getTranslation(newVec3(), matrix) as Vec3, rotation: rotationOf(matrix) };
        if (i === 0) moveToLocks(frame, freedom);
        const object = objects[i];
        const local = newPose(frame);
        if (object) poseToLocal(local, object, frame);
        return { object, frame: local };
      });
      const id = unusedName(link.node.getName() || 'joint', joints);
      joints.set(id, jointOf(link, freedom, ends as [End, End], toRoom[0], leaveOut));
    }
  }
  return joints;
}

/** The world's joints lock an axis only at 0, so the first frame goes to where the second is held. */
function moveToLocks({ position, rotation }: ReturnType<typeof newPose>, { shift, twist }: Freedom): void {
  vec3.add(position, position, vec3.transformQuat(newVec3(), newVec3(shift), rotation));
  for (const [axis, angle] of twist.entries())
    quat.multiply(rotation, rotation, quat.setAxisAngle(newQuat(), unit(axis), angle));
}

function jointOf(
  link: Link,
  freedom: Freedom,
  ends: [End, End],
  scale: number,
  leaveOut: (what: string) => void,
): JointDefinition {
  const { type, axis, range, cone, length, stiffness, damping } = freedom;
  // `to` is always a body. If that turns the joint round, so does its axis, and travel keeps its sign.
  const sign = ends[1].object?.mass ? 1 : -1;
  const [from, to] = sign > 0 ? ends : [ends[1], ends[0]];
  const anchorOf = ({ frame, object }: End): number[] =>
    tidy(frame.position.map((part) => part / (object?.scale ?? 1)));
  const rotation = quat.multiply(newQuat(), from.frame.rotation, quat.conjugate(newQuat(), to.frame.rotation));
  const drives = link.drives.filter((drive) => (drive.stiffness > 0 || drive.damping > 0) && drive.maxForce !== 0);
  const drive = drives.find((each) => each.axis === axis && type === (each.turns ? 'hinge' : 'slider'));
  if (drives.some((each) => each !== drive)) leaveOut('a drive that is not on the axis of a hinge or a slider');
  const isLoose = type === 'rope' || type === 'spring';
  const definition = {
    type,
    from: from.object?.id,
    to: to.object!.id,
    fromAnchor: anchorOf(from),
    toAnchor: anchorOf(to),
    axis:
      axis === undefined ? undefined : tidy(vec3.transformQuat(newVec3(), unit(axis, sign), from.frame.rotation), 1e6),
    rotation: type === 'fixed' || axis !== undefined ? tidy(rotation, 1e6) : undefined,
    range:
      range &&
      (range.map((end) => (type === 'slider' ? rounded(end) : Math.trunc(end * 1e6) / 1e6 + 0)) as [number, number]),
    cone: cone && Math.trunc(cone * 1e6) / 1e6,
    length: length && rounded(length),
    stiffness,
    damping,
    motor: drive && motorOf(drive, ends, scale, leaveOut),
    collide: link.collide === isLoose ? undefined : link.collide,
  };
  return Object.fromEntries(Object.entries(definition).filter(([, value]) => value !== undefined)) as never;
}

function motorOf(drive: Drive, ends: readonly End[], scale: number, leaveOut: (what: string) => void): MotorDefinition {
  // The world's motors give accelerations, so a force is shared out over what it has to move.
  const ease = drive.isForce ? ends.reduce((sum, end) => sum + 1 / inertiaOf(end, drive), 0) : 1;
  const limited = (value: number, most: number): number => {
    if (Math.abs(value) > most + 1e-4) leaveOut("the part of a drive's settings that is past a motor's limits");
    return Math.trunc(clamp(value, -most, most) * 1e6) / 1e6;
  };
  const perUnit = drive.turns ? 1 : scale;
  return {
    speed: limited(drive.speed * perUnit, MAX_SPEED),
    ...(drive.stiffness > 0 && {
      target: limited(drive.target * perUnit, drive.turns ? Math.PI : 1000),
      stiffness: limited(drive.stiffness * ease, MAX_FORCE),
    }),
    damping: limited(drive.damping * ease, MAX_FORCE),
    maxForce: clamp(drive.maxForce ?? MAX_FORCE, 0.001, MAX_FORCE),
  };
}

/** How hard an end is to move along a drive's axis, or to turn about it. For turning, its bounding box stands for it. */
function inertiaOf({ object, frame }: End, { turns, axis }: Drive): number {
  if (!object?.mass || !turns) return object?.mass || Infinity;
  const inFrame = object.triangles.map((corners) => corners.map((corner) => pointToLocal(newVec3(), frame, corner)));
  const { min, max, size } = boundsOf(inFrame as never);
  const spread = (each: number): number => size[each]! ** 2 / 12 + ((min[each]! + max[each]!) / 2) ** 2;
  return object.mass * (spread((axis + 1) % 3) + spread((axis + 2) % 3));
}
