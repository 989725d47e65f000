import { vec3 } from 'gl-matrix';
import { ADULT, buildOf } from '../../../client-sdk/body/build.ts';
import { PlayerBody } from '../../../client-sdk/body/player-body.ts';
import { Stature } from '../../../client-sdk/body/stature.ts';
import type { Room } from '../../../client-sdk/index.ts';
import type { Player } from '../../../shared/index.ts';
import { pointToLocal, ROOM_FRAME } from '../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { Gait } from '../../support/gait.ts';
import type { Trial } from './trial.ts';

const build = buildOf(ADULT);
/** A head that goes farther in a frame may have been teleported, and then its feet go with it. */
const JUMP = 0.25;
const drawn = new WeakMap<Player, { solver: PlayerBody; gait: Gait; eyes: Vec3 }>();

/** Solves the body of everyone whom a client draws. */
export function checkBodies(room: Room, seconds: number, trial: Trial): void {
  for (const player of room.players.values()) {
    if (!drawn.has(player))
      drawn.set(player, {
        solver: new PlayerBody(room, player, build, new Stature()),
        gait: new Gait(),
        eyes: newVec3(),
      });
    const { solver, gait, eyes } = drawn.get(player);
    const carrier = room.objects.get(player.sittingOn ?? player.climbing ?? player.standingOn);
    const before = newVec3(eyes);
    if (vec3.distance(pointToLocal(eyes, carrier ?? ROOM_FRAME, player.head.position), before) > JUMP) gait.forget();
    solver.update(seconds);
    gait.watch(solver.body, solver.scale, carrier);
    if (carrier && solver.body.legs[0].planted) trial.count('foot on a carrier');
    const off = vec3.distance(solver.body.head.position, player.head.position);
    if (!(gait.strain < 0.001)) trial.fail('avatars', `a bone of ${player.id} is off its length by ${gait.strain} m`);
    if (gait.slide > 0.02)
      trial.fail('avatars', `a foot of ${player.id} slid ${gait.slide} m on ${carrier?.id ?? 'the ground'}`);
    if (off > 0.45) trial.fail('avatars', `the body of ${player.id} is ${off} m from their head`);
  }
}
