import { Color } from 'three';
import type { Room } from '../core/api.ts';

type Kinds = Room['world']['definition']['kinds'];

const CALM = ['#a3b899', '#c9a97c', '#d9d0bf', '#9fb0bd', '#b99580', '#858f99'];
/** Neighbours differ in brightness too, for players who confuse hues. */
const BRIGHT = ['#f2622e', '#2f7fe0', '#f7c531', '#2a9d5c', '#d8352f', '#3cc8d4', '#27408f'];

function isLively(kind: Kinds[string] | undefined): boolean {
  return !!(kind?.body ?? kind?.grab ?? kind?.handle ?? kind?.use);
}

/** A plain mesh's colour. It follows from the world alone, so that players can name a thing by it. */
export function plainColor(kinds: Kinds, name: string, state: string | null): Color {
  const lively = isLively(kinds[name]);
  const palette = lively ? BRIGHT : CALM;
  const alike = Object.keys(kinds).filter((other) => isLively(kinds[other]) === lively);
  const use = kinds[name]?.use;
  const named = Object.entries(use?.actions ?? {}).flatMap(([from, action]) => [from, action?.next ?? from]);
  const states = [...new Set([use?.state ?? null, ...named, ...Object.keys(use?.shapes ?? {}), state])];
  const turn = alike.indexOf(name) + states.indexOf(state);
  // Each time round the palette is darker.
  return new Color(palette[turn % palette.length]).multiplyScalar(0.6 ** (Math.floor(turn / palette.length) % 3));
}
