import type { Vec3 } from '../../../shared/math/vectors.ts';

// Few levels are wider or narrower than these, in metres.
const LARGEST = 500;
const SMALLEST = 1;
/** Beyond this, a room in millimetres is likelier than a town in centimetres. */
const MILLIMETRES_FROM = 5000;

/** A warning if scenery of this size is probably in other units. `scale` is the one that it was imported with. */
export function checkUnits(size: Vec3, scale: number): string | null {
  const across = Math.max(...size);
  const flag = (factor: number): string => `--scale ${Number((scale * factor).toPrecision(6))}`;
  if (across > LARGEST) {
    const units = [`centimetres, use ${flag(0.01)}`, `millimetres, use ${flag(0.001)}`];
    if (across > MILLIMETRES_FROM) units.reverse();
    return (
      `The scenery is ${across.toFixed(0)} m across. If its units are ${units[0]}; if ${units[1]}. ` +
      'If a sky or a backdrop makes it so large, find that with --list and leave it out with --exclude.'
    );
  }
  if (across === 0 || across >= SMALLEST) return null;
  const factor = 10 ** Math.ceil(Math.log10(3 / across));
  const enlarged = (across * factor).toFixed(1);
  return `The scenery is only ${across.toPrecision(2)} m across. With ${flag(factor)} it would be ${enlarged} m.`;
}
