import type { ColliderDesc, Shape as RapierShape } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../shared/math/collider.ts';
import { newQuat, newVec3, ORIGIN } from '../../shared/math/vectors.ts';
import { type Body, isDynamic } from './bodies.ts';
import { convexPiecesOf } from './colliders.ts';
import { attach } from './pieces.ts';
import { type Rapier, toRotation, toVector } from './rapier.ts';

/** Of a cylinder's radius and height. A box of this much lies well inside it. */
const CORE = { across: 0.67, along: 0.9 };

/**
 * Gives a loose body's cylinders and hulls a second form, which alone meets meshes. Call for every body of an engine
 * that has a mesh, whenever it has been made or changed.
 */
export function addStandIns(rapier: Rapier, body: Body): void {
  const { item, pieces, standIns, groups } = body;
  for (const [index, { collider, position, rotation, ignores }] of convexPiecesOf(
    item.collider,
    item.scale,
  ).entries()) {
    const description = isDynamic(body) ? describeStandIn(rapier, collider, item.scale) : null;
    pieces[index]?.setCollisionGroups(groups.of(item.kind, ignores, description ? 'stoodInFor' : 'convex'));
    if (!description) continue;
    description.setTranslation(...position).setRotation(toRotation(rotation));
    standIns.push(attach(body, description.setDensity(0).setCollisionGroups(groups.of(item.kind, ignores, 'standIn'))));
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
    // A smooth patch bears on four corners of one face of a hull, which need not be the lowest. So each face is a piece.
    const corner = (at: number): number[] => {
      const first = 3 * (shape.indices[at] as number);
      return [0, 1, 2].map((axis) => (shape.vertices[first + axis] as number) * scale);
    };
    const middle = vec3.scale(newVec3(), core, scale);
    for (let at = 0; at < shape.indices.length; at += 3) {
      const points = Float32Array.of(...corner(at), ...corner(at + 1), ...corner(at + 2), ...middle);
      shapes.push((Desc.convexHull(points) as ColliderDesc).shape);
    }
  } else return null;
  const upright = toRotation(newQuat());
  return Desc.compound(
    shapes,
    shapes.map(() => toVector(ORIGIN)),
    shapes.map(() => upright),
  );
}
