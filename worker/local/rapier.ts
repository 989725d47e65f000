import type { Rapier } from '../physics/rapier.ts';

let loading: Promise<Rapier> | undefined;

/** The build with its WebAssembly inside, for pages and Node. It is imported late, so that bundlers split it off. */
export function loadRapier(): Promise<Rapier> {
  loading ??= import('@dimforge/rapier3d-simd-compat').then(async (rapier) => {
    await rapier.init();
    return rapier;
  });
  return loading;
}
