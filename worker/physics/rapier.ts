import type * as Module from '@dimforge/rapier3d-simd-compat';

/** The loaded engine. Each host loads it in the way that its runtime allows. */
export type Rapier = Pick<
  typeof Module,
  'World' | 'RigidBodyDesc' | 'ColliderDesc' | 'EventQueue' | 'RigidBodyType' | 'ActiveEvents' | 'TriMeshFlags' | 'CoefficientCombineRule'
>;
