// Bundlers keep the whole of a namespace that comes from gl-matrix's root, so it is imported by file. Those have no types.
declare module 'gl-matrix/esm/vec3.js' {
  import { vec3 } from 'gl-matrix';
  export = vec3;
}

declare module 'gl-matrix/esm/quat.js' {
  import { quat } from 'gl-matrix';
  export = quat;
}

declare module 'gl-matrix/esm/mat4.js' {
  import { mat4 } from 'gl-matrix';
  export = mat4;
}
