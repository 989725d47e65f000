import { quat, vec3 } from 'gl-matrix';
import { newPose, pointToRoom, poseToLocal } from '../../../../shared/math/pose.ts';
import { clamp, newVec3, RADIANS_PER_DEGREE, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Embed } from '../../../../shared/mechanics/impacts/definition.ts';
import { firstHit } from '../../../../shared/scene/rays.ts';
import type { Mount } from '../../../../shared/scene/state.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { matchesTags } from '../../../../shared/world/tags.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Room } from '../../core.ts';
import { destroy } from '../../objects/lifetime.ts';
import { attach, attachEvent } from '../../objects/mounting.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import { isThroughWall } from './through-walls.ts';

/** Gentler touches are not impacts. */
const MIN_SPEED = 0.5;
/** A collapsing pile makes more impacts than anyone can hear. Clients get the hardest; rules get them all. */
const MAX_SENT_PER_TICK = 8;
/** A shaft that flies within this angle of its point turns into its flight, at this rate. */
const VANE_ANGLE = 60 * RADIANS_PER_DEGREE;
const VANE_RATE = 8;

export function reportImpacts(room: Room, touches: readonly Touch<LiveObject>[]): void {
  const seen = new Set<string>();
  let sent = 0;
  for (const touch of touches.filter(({ speed }) => speed >= MIN_SPEED).sort((a, b) => b.speed - a.speed)) {
    // A compound touches with several pieces at once.
    const pair = [touch.item.index, touch.other.index].sort().join();
    if (seen.has(pair) || isThroughWall(room.scene, touch)) continue;
    seen.add(pair);
    room.provisional.after([touch.item, touch.other], touch.timeMs ?? room.tickMs, () => {
      if (allowImpact(room, touch)) applyImpact(room, touch, sent++ < MAX_SENT_PER_TICK);
    });
  }
}

function allowImpact(room: Room, { item, other, position, speed }: Touch<LiveObject>): boolean {
  const exist = (): boolean => !item.destroyed && !other.destroyed;
  return exist() && room.rules.ask('canImpact', { object: item.view, other: other.view, position, speed }) && exist();
}

function applyImpact(room: Room, { item, other, position, speed }: Touch<LiveObject>, send: boolean): void {
  if (send) room.changes.event({ type: 'impact', object: item.index, other: other.index, position, speed });
  room.rules.notify('onImpact', { object: item.view, other: other.view, position, speed });
  for (const object of [item, other]) {
    const settings = object.kind.damage;
    if (settings && speed > settings.minSpeed) damage(room, object, (speed - settings.minSpeed) * settings.perSpeed);
  }
}

/** Looks one tick ahead of each flying point, because after the engine has bounced it the angle is lost. */
export function embedPoints(room: Room): void {
  for (const object of [...room.awake.keys()]) {
    const { embed } = object.kind;
    const speed = vec3.length(object.linear);
    if (!embed || speed < embed.minSpeed || !room.awake.has(object)) continue;
    const heading = vec3.scale(newVec3(), object.linear, 1 / speed) as Vec3;
    const pointing = vec3.transformQuat(newVec3(), vec3.normalize(newVec3(), embed.tip), object.rotation) as Vec3;
    const angle = vec3.angle(pointing, heading);
    if (angle <= embed.maxAngleDeg * RADIANS_PER_DEGREE && stick(room, object, heading, speed)) continue;
    if (angle > VANE_ANGLE || !room.awake.get(object)?.flying) continue;
    vec3.scale(object.angular, vec3.cross(object.angular, pointing, heading), VANE_RATE);
    room.simulation.wake(object);
  }
}

/** Where a point would go in. */
interface Entry {
  readonly touch: Touch<LiveObject>;
  readonly mount: Mount;
}

function findEntry({ scene, awake }: Room, object: LiveObject, heading: Vec3, speed: number): Entry | null {
  const embed = object.kind.embed as Embed;
  const tip = pointToRoom(newVec3(), object, embed.tip, object.scale);
  // The margin covers gravity, and a target that is coming to meet it.
  const reach = (speed * TICK_MS) / 1000 + 0.1;
  const skip = (other: LiveObject): boolean => {
    const root = scene.rootOf(other);
    return root === object || isHeld(root) || !!root.mount?.player;
  };
  const hit = awake.has(object) ? firstHit(scene.shapes, tip, heading, reach, skip) : null;
  if (!hit || !matchesTags(hit.object.kind, embed.into)) return null;

  const touch = { item: object, other: hit.object, position: hit.position, speed };
  if (isThroughWall(scene, touch)) return null;
  const offset = newPose(object);
  vec3.scaleAndAdd(offset.position, offset.position, heading, hit.distance + embed.depth);
  poseToLocal(offset, hit.object, offset, hit.object.scale);
  quat.normalize(offset.rotation, offset.rotation);
  return { touch, mount: { object: hit.object.index, player: null, socket: null, offset } };
}

function stick(room: Room, object: LiveObject, heading: Vec3, speed: number): boolean {
  const entry = room.rules.approve<Entry>(
    (approved) => {
      const found = findEntry(room, object, heading, speed);
      return found && (!approved || found.touch.other === approved.touch.other) ? found : 'NotReachable';
    },
    ({ touch, mount }) => room.rules.ask('canAttach', attachEvent(room, object, mount)) && allowImpact(room, touch),
  );
  if (typeof entry === 'string') return false;
  const { touch, mount } = entry;
  const { body } = touch.other.kind;
  const mass = object.kind.body?.mass ?? 0;
  if (body) vec3.scaleAndAdd(touch.other.linear, touch.other.linear, object.linear, mass / (mass + body.mass));
  room.simulation.wake(touch.other);
  attach(room, object, mount);
  applyImpact(room, touch, true);
  return true;
}

function damage(room: Room, object: LiveObject, amount: number): void {
  const full = object.kind.damage?.health;
  if (full === undefined || object.health === null || object.destroyed) return;
  room.setObjectField(object, 'health', clamp(Math.round((object.health - amount) * 1000) / 1000, 0, full));
  if (object.health === 0) destroy(room, object, 'damage');
}

export function createImpacts(room: Room): ServerMechanic {
  return {
    objectApi: {
      damage(object, amount): void {
        settingsOf(object, 'damage', 'damage');
        damage(room, object, field.finite(amount, 'amount'));
      },
    },
  };
}
