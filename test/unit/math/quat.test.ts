import * as fc from 'fast-check';
import { mat3, mat4, quat as reference } from 'gl-matrix';
import { expect, test } from 'vitest';
import * as quat from '../../../shared/math/quat.ts';
import { angleBetween, newQuat } from '../../../shared/math/vectors.ts';

const part = fc.oneof(fc.constantFrom(0, 1, -1), fc.double({ min: -1, max: 1, noNaN: true }));
const rotation = fc
  .tuple(part, part, part, part)
  .filter((q) => Math.hypot(...q) > 0.1)
  .map((q) => quat.normalize(newQuat(), q));

test('rotations agree with gl-matrix', () => {
  fc.assert(
    fc.property(rotation, rotation, fc.double({ min: 0, max: 1, noNaN: true }), (a, b, t) => {
      const same = (ours, theirs) =>
        expect(Math.hypot(...ours.map((value, i) => value - theirs[i]))).toBeLessThan(1e-9);
      same(quat.multiply(newQuat(), a, b), reference.multiply(newQuat(), a, b));
      same(quat.slerp(newQuat(), a, b, t), reference.slerp(newQuat(), a, b, t));
      same(quat.conjugate(newQuat(), a), reference.conjugate(newQuat(), a));
      expect(angleBetween(a, quat.fromMatrix(newQuat(), mat3.fromQuat([], a), 3))).toBeLessThan(1e-6);
      expect(angleBetween(a, quat.fromMatrix(newQuat(), mat4.fromQuat([], a), 4))).toBeLessThan(1e-6);
    }),
    { seed: 1, numRuns: 300 },
  );
});
