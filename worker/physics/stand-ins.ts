import type { ColliderDesc, Shape as RapierShape } from '@dimforge/rapier3d-simd-compat';
import { vec3 } from 'gl-matrix';
import type { Collider } from '../../shared/math/collider.ts';
import { AXES } from '../../shared/math/primitives.ts';
import { newQuat, newVec3, ORIGIN, type Vec3 } from '../../shared/math/vectors.ts';
import { type Body, isDynamic } from './bodies.ts';
import { piecesOf } from './colliders.ts';
import { type Rapier, toRotation, toVector } from './rapier.ts';

const EVERYTHING = 0xffff;
const MESH = 0x8000;
const STAND_IN = 0x4000;
/** Rapier's groups: what a collider is in the high half, and what it meets in the low. */
export const PATCH_GROUPS: number = ((MESH << 16) | EVERYTHING) >>> 0;
const STAND_IN_GROUPS = (STAND_IN << 16) | MESH;
/** Of a cylinder's radius and height. A box of this much lies well inside it. */
const CORE = { across: 0.67, along: 0.9 };
/** Each piece costs time on every step, so the whole hull stands for its smaller faces. */
const MAX_FACES = 64;

/**
 * Gives a loose body's cylinders and hulls a second form, which alone meets meshes. Call once for every body of an
 * engine that has a mesh, before it is given any patch.
 */
export function addStandIns(rapier: Rapier, body: Body): void {
  const { item, rigid } = body;
  const pieces = piecesOf(item.collider, item.scale).filter(({ collider }) => collider.triangles === 0);
  for (const [index, { collider, position, rotation }] of pieces.entries()) {
    const standIn = isDynamic(body) ? describeStandIn(rapier, collider, item.scale) : null;
    const original = rigid.collider(index);
    original.setCollisionGroups(original.collisionGroups() & ~(standIn ? STAND_IN | MESH : STAND_IN));
    if (!standIn) continue;
    standIn.setTranslation(...position).setRotation(toRotation(rotation));
    body.attach(standIn.setDensity(0)).setCollisionGroups(STAND_IN_GROUPS);
  }
}

function describeStandIn(rapier: Rapier, { shape, core }: Collider, scale: number): ColliderDesc | null {
  const { ColliderDesc: Desc } = rapier;
  const shapes: RapierShape[] = [];
  if (shape.type === 'cylinder') {
    // Rapier's sweep of a cylinder stalls on triangles that it only slides over. In a compound, it sweeps just the box.
    const [radius, half] = [shape.radius * scale, (shape.height * scale) / 2];
    shapes.push(Desc.cylinder(half, radius).shape);
    shapes.push(Desc.cuboid(CORE.across * radius, CORE.along * half, CORE.across * radius).shape);
  } else if (shape.type === 'hull') {
    // A smooth patch bears on four corners of one face of a hull, which need not be the lowest. So wide faces are pieces.
    const corner = (at: number): Vec3 => {
      const first = 3 * (shape.indices[at] as number);
      return newVec3(AXES.map((axis) => (shape.vertices[first + axis] as number) * scale));
    };
    const faces = Array.from({ length: shape.indices.length / 3 }, (_, i) => {
      const [a, b, c] = [corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)];
      return { corners: [...a, ...b, ...c], size: vec3.length(vec3.cross(b, vec3.sub(b, b, a), vec3.sub(c, c, a))) };
    });
    const middle = vec3.scale(newVec3(), core, scale);
    const pieces = faces
      .sort((a, b) => b.size - a.size)
      .slice(0, MAX_FACES)
      .map(({ corners }) => Float32Array.of(...corners, ...middle));
    if (faces.length > MAX_FACES) pieces.push(Float32Array.from(shape.vertices, (value) => value * scale));
    for (const points of pieces) shapes.push((Desc.convexHull(points) as ColliderDesc).shape);
  } else return null;
  const upright = toRotation(newQuat());
  return Desc.compound(
    shapes,
    shapes.map(() => toVector(ORIGIN)),
    shapes.map(() => upright),
  );
}
