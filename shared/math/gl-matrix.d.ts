// Bundlers keep the whole of a namespace that comes from gl-matrix's root, so this is imported by file, which has no types.
declare module 'gl-matrix/esm/vec3.js' {
  import { vec3 } from 'gl-matrix';
  export = vec3;
}
declare module 'gl-matrix/esm/mat3.js' {
  import { mat3 } from 'gl-matrix';
  export = mat3;
}
