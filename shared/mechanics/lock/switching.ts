import type { SwitchTo } from '../../api/views.ts';
import type { Pose } from '../../math/pose.ts';
import { isFiniteVector } from '../../math/vectors.ts';
import { bearingOf, type Candidate, type Target } from './candidates.ts';

/** A stick reaches candidates within about 70 degrees of where it points. */
const MIN_ALIGNMENT = 0.35;

/** The candidate to switch to, from a pool that has the best first. The `held` target need not be in it. */
export function chooseSwitch(
  pool: readonly Candidate[],
  head: Pose,
  held: Target | undefined,
  to: SwitchTo,
): Candidate | undefined {
  const current = held && { ref: held.ref, ...bearingOf(head, held.point) };
  const others = pool.filter(({ ref }) => ref !== current?.ref);
  if (!current || to === 'other') return others[0];
  if (to === 'next' || to === 'previous') {
    const sign = to === 'next' ? 1 : -1;
    const order = (a: typeof current, b: typeof current): number => sign * (a.x - b.x || a.ref - b.ref);
    others.sort(order);
    return others.find((other) => order(other, current) > 0) ?? others[0];
  }
  if (!isFiniteVector(to, 2)) return undefined;
  const [x, y] = [to[0] as number, to[1] as number];
  const ranked = others.map((other) => {
    const gap = Math.hypot(other.x - current.x, other.y - current.y);
    return {
      other,
      gap,
      alignment: ((other.x - current.x) * x + (other.y - current.y) * y) / (gap * Math.hypot(x, y)),
    };
  });
  return ranked
    .filter(({ alignment }) => alignment >= MIN_ALIGNMENT)
    .sort((a, b) => a.gap / a.alignment ** 2 - b.gap / b.alignment ** 2)[0]?.other;
}
