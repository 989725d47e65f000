import type { Joint, JointChanges, JointDefinition, ServerJoint } from '../../../../shared/api/joints.ts';
import {
  changesField,
  checkJoint,
  jointField,
  MAX_ASSEMBLY,
  MAX_JOINTS_EACH,
} from '../../../../shared/mechanics/joints/checks.ts';
import { makeJoint, ROOM_END, withChanges } from '../../../../shared/mechanics/joints/joint.ts';
import { objectId } from '../../../../shared/scene/scene.ts';
import { jointsOf, NONE } from '../../../../shared/scene/state.ts';
import { MAX_JOINTS } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { assemblyOf } from '../../motion/assemblies.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { UndoMap, UndoSet } from '../../state/undo.ts';
import { jointView } from './view.ts';

type JointParts = Parts<
  | 'world'
  | 'scene'
  | 'players'
  | 'counts'
  | 'simulation'
  | 'saver'
  | 'rules'
  | 'undo'
  | 'setObjectField'
  | 'mechanicsWith'
  | 'beforeChange'
>;

/** Makes, changes and ends joints. Each is kept by its `to`, and its `from` keeps the way back. */
export class Joints implements ServerMechanic {
  readonly roomApi: ServerMechanic['roomApi'];
  readonly objectGetters: ServerMechanic['objectGetters'] = {
    joints: (object) => jointsOf(this.#room.scene, object).map((joint) => this.#viewOf(joint)),
  };
  readonly #room: JointParts;
  readonly #byId: Map<string, Joint>;
  readonly #views: Map<string, ServerJoint>;
  /** Those whose motors have a speed. */
  readonly #running: Set<Joint>;
  /** When the motors were last set going by a player's activity. */
  #activeMs = -Infinity;

  constructor(room: JointParts) {
    this.#room = room;
    this.#byId = new UndoMap(room.undo);
    this.#views = new UndoMap(room.undo);
    this.#running = new UndoSet(room.undo);
    const all = (): Map<string, ServerJoint> =>
      new Map([...this.#byId].map(([id, joint]) => [id, this.#viewOf(joint)]));
    this.roomApi = {
      addJoint: (definition) => this.#add(definition),
      get joints(): Map<string, ServerJoint> {
        return all();
      },
    };
  }

  onLoad(): void {
    for (const { joints } of this.#room.scene.objects.values()) for (const joint of joints) this.#enter(joint);
  }

  /** For an object that has come with its joints. */
  tie(to: LiveObject, joints: readonly Joint[]): void {
    this.#write(to, joints);
  }

  onReset(object: LiveObject): void {
    this.#write(object, object.start.ownJoints ?? NONE);
  }

  onDestroy(object: LiveObject): void {
    const { scene } = this.#room;
    for (const id of object.jointedTo) {
      const other = scene.byId.get(id) as LiveObject;
      this.#write(
        other,
        other.joints.filter(({ from }) => from !== object.id),
      );
    }
    this.#write(object, NONE);
  }

  needsTicks(): boolean {
    return this.#running.size > 0 && this.#lastActiveMs() > this.#activeMs;
  }

  /** A motor counts as being pushed whenever a player is active, so that it runs in play and lets a still room sleep. */
  driveMotors(): void {
    if (this.#running.size === 0) return;
    const { scene, simulation } = this.#room;
    const activeMs = this.#lastActiveMs();
    for (const { from, to } of this.#running) {
      for (const id of [from ?? to, to])
        simulation.keepGoing(scene.byId.get(id) as LiveObject, activeMs > this.#activeMs);
    }
    this.#activeMs = activeMs;
  }

  /** Call after the physics has run. */
  breakStrained(): void {
    for (const joint of this.#room.simulation.broken.splice(0)) {
      const view = this.#viewOf(joint);
      this.#replace(joint, null, false);
      this.#room.rules.notify('onJointBreak', { joint: view });
    }
  }

  #lastActiveMs(): number {
    let activeMs = this.#activeMs;
    for (const player of this.#room.players.values())
      if (player.connection) activeMs = Math.max(activeMs, player.activeMs);
    return activeMs;
  }

  #add(definition: JointDefinition): ServerJoint {
    const { world, scene, counts, saver, undo } = this.#room;
    jointField(definition, 'addJoint');
    checkJoint(definition, 'addJoint', (id) => scene.byId.get(id)?.kind);
    const from = scene.byId.get(definition.from ?? '');
    const to = scene.byId.get(definition.to) as LiveObject;
    const ends = (from ? [from, to] : [to]).flatMap((end) => [end, scene.rootOf(end)]);
    const hasBody = ({ kind }: LiveObject): boolean => !!kind.body;
    const bodies = new Set(ends.filter(hasBody).flatMap((end) => [...assemblyOf(scene, end, hasBody).members]));
    if (this.#byId.size >= MAX_JOINTS) throw new RangeError(`TooManyJoints: the limit is ${MAX_JOINTS}`);
    if (ends.some((end) => hasBody(end) && jointsOf(scene, end).length >= MAX_JOINTS_EACH))
      throw new RangeError(`TooManyJoints: the limit for one body is ${MAX_JOINTS_EACH}`);
    if (bodies.size > MAX_ASSEMBLY)
      throw new RangeError(`TooManyJoints: an assembly has at most ${MAX_ASSEMBLY} bodies`);
    const joint = makeJoint(objectId(world, world.starts.length + counts.nextObject), definition, from ?? ROOM_END, to);
    undo.keep(counts);
    counts.nextObject++;
    saver.meta();
    this.#write(to, [...to.joints, joint]);
    return this.#viewOf(joint);
  }

  #change(joint: Joint, changes: JointChanges): void {
    const { byId } = this.#room.scene;
    changesField(joint)(changes, 'joint.set');
    const next = withChanges(joint, changes, byId.get(joint.from ?? '') ?? ROOM_END, byId.get(joint.to) as LiveObject);
    if (JSON.stringify(next) !== JSON.stringify(joint)) this.#replace(joint, next);
  }

  #replace(joint: Joint, next: Joint | null, isInput = true): void {
    const to = this.#room.scene.byId.get(joint.to) as LiveObject;
    this.#write(
      to,
      to.joints.flatMap((each) => (each === joint ? (next ?? []) : each)),
      isInput,
    );
  }

  /** The one place where an object's joints change. A break is no input, so it does not put off the room's rest. */
  #write(to: LiveObject, joints: readonly Joint[], isInput = true): void {
    const room = this.#room;
    const gone = to.joints.filter((joint) => !joints.includes(joint));
    const come = joints.filter((joint) => this.#byId.get(joint.id) !== joint);
    if (gone.length + come.length === 0) return;
    room.setObjectField(to, 'joints', Object.freeze(joints));
    // A reset may bring it back.
    if (to.destroyed) {
      room.undo.keep(to);
      to.joints = NONE;
    }
    for (const joint of gone) {
      this.#running.delete(joint);
      if (joints.some(({ id }) => id === joint.id) || this.#byId.get(joint.id) !== joint) continue;
      this.#byId.delete(joint.id);
      this.#views.delete(joint.id);
    }
    for (const joint of come) this.#enter(joint);
    const others = new Set([...gone, ...come].flatMap(({ from }) => room.scene.byId.get(from ?? '') ?? []));
    for (const from of others) {
      const isTied = joints.some((joint) => joint.from === from.id);
      if (isTied === from.jointedTo.includes(to.id)) continue;
      room.setObjectField(
        from,
        'jointedTo',
        isTied ? [...from.jointedTo, to.id] : from.jointedTo.filter((id) => id !== to.id),
      );
    }
    const isOnlySet = gone.length === 1 && come.length === 1 && gone[0]?.id === come[0]?.id;
    for (const end of new Set([to, ...others].flatMap((each) => [each, room.scene.rootOf(each)]))) {
      if (end.destroyed || !end.kind.body) continue;
      for (const mechanic of isOnlySet ? [] : room.mechanicsWith('onJointsChange')) mechanic.onJointsChange?.(end);
      room.simulation.refresh(end);
      room.simulation.keepGoing(end, isInput);
      room.saver.poseChanged(end);
    }
    // A restart must not leave asleep in mid-air what has been cut loose, or bring back poses from before a joint.
    room.saver.checkpoint();
  }

  #enter(joint: Joint): void {
    this.#byId.set(joint.id, joint);
    if (joint.motor?.speed) this.#running.add(joint);
  }

  #viewOf(joint: Joint): ServerJoint {
    const view =
      this.#views.get(joint.id) ??
      jointView(joint, {
        find: () => this.#byId.get(joint.id),
        beforeChange: () => this.#room.beforeChange(),
        change: (current, changes) => this.#change(current, changes),
        destroy: (current) => this.#replace(current, null),
      });
    if (!this.#views.has(joint.id)) this.#views.set(joint.id, view);
    return view;
  }
}
