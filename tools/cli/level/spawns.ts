import type { Node } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import { newQuat, newVec3, type Vec3, yawOf } from '../../../shared/math/vectors.ts';
import type { Extensions } from './extensions.ts';
import { matrixOf, rotationOf, rounded } from './geometry.ts';

export interface Spawn {
  readonly node: Node;
  /** Which way along the node's Z players face. */
  readonly facing: -1 | 1;
}

/** A spawn point as OMI, Hubs or Spoke marks one. */
export function spawnOf(file: Extensions, node: Node): Spawn | null {
  const extensions = file.of(node);
  const omi = extensions.child('OMI_spawn_point');
  omi?.skip('title');
  const components = extensions.child('MOZ_hubs_components') ?? extensions.child('HUBS_components');
  const waypoint = components?.child('waypoint');
  const isSpawn = !!waypoint?.flag('canBeSpawnPoint');
  // The add-on writes every switch, and one that is off asks for nothing.
  const switches = waypoint?.keys.filter((key) => /^(can|will|snap)/.test(key) && key !== 'canBeSpawnPoint') ?? [];
  const on = switches.filter((key) => waypoint?.flag(key));
  if (isSpawn) for (const key of on) file.leaveOut(`a waypoint's ${key}`, node);
  else if (waypoint) file.leaveOut('a waypoint that is not a spawn point', node);
  waypoint?.skip('isOccupied');
  if (components?.child('spawn-point') || isSpawn) return { node, facing: 1 };
  return omi ? { node, facing: -1 } : null;
}

/** One that faces along the room's -Z leaves players facing as they were. */
export function placeOf({ node, facing }: Spawn, toRoom: mat4): number[] | { position: number[]; rotation: number[] } {
  const matrix = matrixOf(node, toRoom);
  if (facing > 0) mat4.rotateY(matrix, matrix, Math.PI);
  const position = (mat4.getTranslation(newVec3(), matrix) as Vec3).map((value) => rounded(value));
  const rotation = yawOf(newQuat(), rotationOf(matrix)).map((value) => rounded(value, 1e6));
  return rotation[1] === 0 && facing < 0 ? position : { position, rotation };
}
