import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, pointToRoom } from '../../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import {
  byVolume,
  heightAt,
  isInside,
  MAX_HEIGHT,
  noticesObject,
  noticesPlayer,
} from '../../../../shared/mechanics/zones/volumes.ts';
import type { Parts } from '../../core.ts';
import { isPlayer, type Thing } from '../../motion/carriers.ts';
import { timeBefore } from '../../motion/clockwork.ts';
import type { LiveObject } from '../../state/live-object.ts';

type ForesightParts = Parts<'scene' | 'players' | 'history' | 'tickMs'>;

/** When clockwork next takes something over the edge of a zone, or a zone over something, if nothing else moves. */
export function nextCrossingMs(room: ForesightParts, clockwork: LiveObject, reach: number, cycleMs: number): number {
  const { scene, players, tickMs } = room;
  const zones = [...scene.indexOf(byVolume).near(clockwork.position, reach + MAX_HEIGHT)];
  if (zones.length === 0) return Infinity;
  const moves = (thing: Thing): boolean => scene.isWithin(isPlayer(thing) ? thing.frame : thing, clockwork);
  const isNear = (eyes: ReadonlyVec3): boolean => vec3.distance(eyes, clockwork.position) < reach + MAX_HEIGHT;
  const subjects = [
    ...[...players.values()].filter(({ head }) => isNear(head.position)),
    ...scene.shapes.near(clockwork.position, reach),
  ];
  const tests = zones.flatMap((zone) =>
    subjects
      .filter((subject) => moves(zone) || moves(subject))
      .filter((each) => (isPlayer(each) ? noticesPlayer(zone, each.number) : noticesObject(scene, zone, each)))
      .map((subject) => crossingTest(room, zone, subject)),
  );
  return tests.length > 0 ? timeBefore(tickMs, cycleMs, (timeMs) => tests.some((test) => test(timeMs))) : Infinity;
}

/** Whether the subject will be on the other side of the zone's edge at a time. */
function crossingTest({ scene, history, tickMs }: ForesightParts, zone: LiveObject, subject: Thing) {
  const height = isPlayer(subject) ? heightAt(scene, subject.head.position) : 0;
  const isInsideAt = (timeMs: number, was: boolean): boolean => {
    const point = isPlayer(subject)
      ? history.carry(newPose(subject.head), subject.frame, null, timeMs).position
      : pointToRoom(newVec3(), history.poseAt(subject, timeMs), subject.collider.core, subject.scale);
    return isInside({ kind: zone.kind, ...history.poseAt(zone, timeMs) }, point, height, was);
  };
  const was = isInsideAt(tickMs, subject.zones.includes(zone.index));
  return (timeMs: number): boolean => isInsideAt(timeMs, was) !== was;
}
