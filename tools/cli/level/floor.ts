import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { boundsOf, type Triangle } from './geometry.ts';

const HEADROOM = 2;
/** The cosine of about 5 degrees. */
const LEVEL = 0.996;
/** Most levels have their ground about here, and what is higher may be a roof. */
const NEAR_ZERO = 0.5;
const MAX_TRIES = 100;
/** Surfaces this close are one, such as a rug and the boards under it. */
const SAME_HEIGHT = 0.02;
/** A spawn point this far under the ground is within a step of it. */
const SUNKEN = 0.4;
/** Round numbers lie on the edge between two triangles, where one surface would count twice. */
const OFF_EDGE = 1e-6;

interface Face {
  readonly corners: Triangle;
  readonly area: number;
  /** The Y of its normal. */
  readonly upward: number;
}

/**
 * Level ground with room to stand: over or under the origin if possible, or else on the largest face that has it.
 * Both faces of a mesh are solid, so a face that is wound downwards is a floor too, if nothing lies under it.
 */
export function findFloor(triangles: readonly Triangle[]): Vec3 | null {
  const faces = triangles.map(toFace);
  const top = boundsOf(triangles).max[1];
  const middles = [1, -1].flatMap((way) => {
    const largest = faces.filter(({ upward }) => way * upward > LEVEL).sort((a, b) => b.area - a.area);
    return largest.slice(0, MAX_TRIES).map(({ corners: [a, b, c] }) => a.map((v, i) => (v + b[i]! + c[i]!) / 3));
  });
  const first: { up?: Vec3; down?: Vec3; shutIn?: Vec3 } = {};
  for (const [x = 0, , z = 0] of [[0, 0, 0], ...middles]) {
    const crossed = faces.flatMap(({ corners, upward }) => {
      const y = heightAt(corners, x + OFF_EDGE, z + Math.PI * OFF_EDGE);
      return y === null ? [] : [{ y, upward }];
    });
    crossed.sort((a, b) => a.y - b.y);
    const floors = crossed.flatMap(({ y, upward }) => {
      const above = crossed.filter((other) => other.y > y + SAME_HEIGHT);
      if (Math.abs(upward) <= LEVEL || (above[0]?.y ?? Infinity) - y < HEADROOM) return [];
      const covered = crossed.some((other) => other.upward < 0 && Math.abs(other.y - y) <= SAME_HEIGHT);
      // With more tops than undersides overhead, the place is inside whatever stands on it.
      const inside = covered && above.reduce((sum, other) => sum + Math.sign(other.upward), 0) > 0;
      if (upward > 0) return inside ? [] : { y, way: 'up' as const };
      if (crossed[0]!.y < y) return [];
      if (!inside) return { y, way: 'down' as const };
      // A box that stands at the origin's height, with nothing on top of it, is a room seen from outside.
      const isAlone = crossed.length === above.length + 1;
      if (isAlone && Math.abs(y) <= NEAR_ZERO && above[0]!.y >= top - NEAR_ZERO) first.shutIn ??= [x, y, z];
      return [];
    });
    const [nearest] = floors.sort((a, b) => Math.abs(a.y) - Math.abs(b.y));
    if (!nearest) continue;
    if (Math.abs(nearest.y) <= NEAR_ZERO) return [x, nearest.y, z];
    first[nearest.way] ??= [x, nearest.y, z];
  }
  // What is wound downwards and higher than other ground is likelier to be a canopy.
  const { up, down, shutIn } = first;
  return shutIn ?? (up && down && down[1] < up[1] ? down : (up ?? down ?? null));
}

/** Whether any surface lies under a point, or hardly above it. */
export function hasGround(triangles: readonly Triangle[], [x = 0, y = 0, z = 0]: readonly number[]): boolean {
  return triangles.some(
    (corners) => (heightAt(corners, x + OFF_EDGE, z + Math.PI * OFF_EDGE) ?? Infinity) <= y + SUNKEN,
  );
}

function toFace(corners: Triangle): Face {
  const [a, b, c] = corners;
  const normal = vec3.cross(newVec3(), vec3.subtract(newVec3(), b, a), vec3.subtract(newVec3(), c, a));
  const length = vec3.length(normal);
  return { corners, area: length / 2, upward: normal[1] / length };
}

function heightAt([a, b, c]: Triangle, x: number, z: number): number | null {
  const across = (p: Vec3, q: Vec3): number => (p[0] - x) * (q[2] - z) - (q[0] - x) * (p[2] - z);
  const [u, v, w] = [across(b, c), across(c, a), across(a, b)];
  const sum = u + v + w;
  if (Math.abs(sum) < 1e-12 || Math.min(u / sum, v / sum, w / sum) < 0) return null;
  return (u * a[1] + v * b[1] + w * c[1]) / sum;
}
