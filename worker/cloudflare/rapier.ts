// Workers cannot compile WebAssembly from bytes, and the package's own loader expects a bundler that instantiates
// modules. So instantiate the uploaded module here. These are the package's internals, which is why it is pinned.
import * as engine from '@dimforge/rapier3d-simd/rapier.js';
// @ts-expect-error The glue ships without declarations.
import * as glue from '@dimforge/rapier3d-simd/rapier_wasm3d_bg.js';
import wasm from '@dimforge/rapier3d-simd/rapier_wasm3d_bg.wasm';
import type { Rapier } from '../physics/rapier.ts';

// The glue holds one instance for the isolate, so every room in it shares this one.
let loaded = false;

/** On first use, so that a Worker which only routes requests never pays for it. */
export function loadRapier(): Rapier {
  if (!loaded) {
    const module = wasm as unknown as WebAssembly.Module;
    glue.__wbg_set_wasm(new WebAssembly.Instance(module, { './rapier_wasm3d_bg.js': glue }).exports);
    loaded = true;
  }
  return engine as unknown as Rapier;
}
