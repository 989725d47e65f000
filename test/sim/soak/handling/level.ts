import type { ReadonlyVec3 } from '../../../../shared/index.ts';
import { FLOOR_HALF } from '../world/floors.ts';
import { AXES, gapTo, toLocal } from '../world/geometry.ts';
import { isSolid, type Scene } from '../world/scene.ts';
import { SLOP } from './passing.ts';
import type { Fail, Step } from './samples.ts';

/** The default bounds, for a level of this size. */
const FAR = 50 + 2 * FLOOR_HALF;
/** No scenery is lower. */
const LOWEST = -0.5;

export function isOutside({ definition: { bounds } }: Scene, point: ReadonlyVec3): boolean {
  return AXES.some((i) => !(point[i] >= (bounds?.min[i] ?? -FAR) && point[i] <= (bounds?.max[i] ?? FAR)));
}

/** Whether it is where the room may send its contents home. */
export function isLost(scene: Scene, { to }: Step): boolean {
  return isOutside(scene, to.position) || to.position[1] < 0 || Math.hypot(...to.position) > 50;
}

/** A return to the start is right for what left the level, and must not hide a fall through the floor. */
export function checkReturns(steps: readonly Step[], fail: Fail): void {
  for (const step of steps) {
    const { from, returned, physical, carried } = step;
    const [x, y, z] = from.position;
    const far = Math.hypot(x - step.to.position[0], z - step.to.position[2]) > 1.5;
    const overFloor = Math.max(Math.abs(x), Math.abs(z)) < FLOOR_HALF - 2 && y > 0 && y < 5;
    if (returned && physical && !from.heldBy && far && overFloor && !carried)
      fail('in the level', `${step.id} went back to its start from the middle of the level`, step);
  }
}

/** Once the room sleeps, every object is where a player can get it. */
export function checkLevel(scene: Scene, steps: readonly Step[], fail: Fail): void {
  for (const { id, role, kind } of scene.pieces.values())
    if (role === 'thing' && !kind.damage && !steps.some((step) => step.id === id))
      fail('in the level', `${id} is gone`);
  for (const step of steps) {
    const { id, piece, to } = step;
    if (isSolid(piece)) continue;
    if (isOutside(scene, to.position)) fail('in the level', `${id} ended outside the bounds`, step);
    if (to.position[1] + piece.form.radius < LOWEST - 0.5) fail('in the level', `${id} ended under the level`, step);
    if (!step.physical) continue;
    for (const solid of steps) {
      if (!isSolid(solid.piece) || solid.piece.role === 'steered') continue;
      const { blocks } = solid.piece.form;
      if (to.cores.every((core) => blocks.some((block) => gapTo(block, toLocal(solid.to, core)) < -SLOP)))
        fail('in the level', `${id} ended buried in ${solid.id}`, step, solid);
    }
  }
}
