import type { Player } from '../../api/views.ts';
import { type Placement, pointToRoom } from '../../math/pose.ts';
import { newVec3 } from '../../math/vectors.ts';
import { objectRef, playerRef, refParts } from '../../scene/refs.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { byShape } from '../../scene/scene.ts';
import type { SceneObject } from '../../scene/state.ts';
import type { Target } from './candidates.ts';

interface Person {
  readonly number: number;
  readonly view: Player;
}

const byTarget: Measure = (kind) => kind.target && byShape(kind);

export function objectTarget(object: SceneObject, at: Placement = object): Target {
  const point = pointToRoom(newVec3(), at, object.kind.target?.point ?? [0, 0, 0], at.scale);
  return { ref: objectRef(object.index), view: object.view, object, point, at, targetable: object.targetable };
}

export function allTargets(scene: Scene, players: Iterable<Person>): Target[] {
  const targets = [...scene.indexOf(byTarget)].map((object) => objectTarget(object));
  for (const { number, view } of scene.world.lock?.players ? players : []) {
    targets.push({
      ref: playerRef(number),
      view,
      object: null,
      point: view.head.position,
      targetable: view.targetable && !view.away,
    });
  }
  return targets;
}

export function findTarget(scene: Scene, players: Iterable<Person>, ref: number | null): Target | undefined {
  const object = ref === null ? null : scene.get(refParts(ref).object);
  if (object) return object.kind.target ? objectTarget(object) : undefined;
  return allTargets(scene, players).find((target) => target.ref === ref);
}
