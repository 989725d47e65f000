import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Mesh, Object3D, Skeleton, SkinnedMesh } from 'three';
import * as quat from '../../shared/math/quat.ts';
import { FORWARD, newQuat, newVec3, type Quat, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Arm } from '../body/arm.ts';
import { arc, pointing } from '../body/axes.ts';
import type { Body } from '../body/body.ts';
import type { Pair } from '../body/build.ts';
import type { Limb } from '../body/limb.ts';
import { Hand } from './hand.ts';
import { Joint } from './joint.ts';
import { type Model, placeOf, SIDE_NAMES } from './model.ts';
import { FINGER_BONES } from './names.ts';
import { keepForearms } from './own-arms.ts';

/** The rotations of one side's long bones. */
type Turns = Record<'collar' | 'upperArm' | 'forearm' | 'thigh' | 'shin', Quat>;

const BACK: ReadonlyVec3 = [0, 0, 1];
/** The share of a hand's roll that its forearm takes, so that neither end of it is wrung. */
const FOREARM_ROLL = 0.5;
/** In radians. */
const JAW_OPEN = 0.3;

const from = newVec3();
const to = newVec3();
const turn = newQuat();

const newTurns = (): Turns => ({
  collar: newQuat(),
  upperArm: newQuat(),
  forearm: newQuat(),
  thigh: newQuat(),
  shin: newQuat(),
});

/** Each bone's -Z runs along it, and its +Y is on the side that the hinge points to. */
function turnLimb(upper: Quat, lower: Quat, { root, middle, end, bend }: Limb): void {
  vec3.cross(from, vec3.subtract(from, end, root), bend);
  pointing(upper, root, middle, vec3.cross(to, from, vec3.subtract(to, middle, root)) as Vec3);
  pointing(lower, middle, end, vec3.cross(to, from, vec3.subtract(to, end, middle)) as Vec3);
}

/** One player's copy of a model. It has its own bones, and shares everything else. */
export class Rig {
  readonly root: Object3D;
  readonly hands: Pair<Hand>;
  /** From the head's joint to the top, in the model's units. */
  readonly aboveHead: number;
  readonly isEmpty: boolean = false;
  readonly #copies = new Map<Object3D, Object3D>();
  readonly #body: Body;
  readonly #top: Joint;
  readonly #all = new Map<Object3D, Joint>();
  /** Parents first, and without the fingers. */
  readonly #joints: Joint[] = [];
  readonly #turns: Pair<Turns> = [newTurns(), newTurns()];
  /** A model's hips bone is seldom exactly between its hip joints. */
  readonly #toPelvis = newVec3();
  readonly #pelvis = newVec3();
  readonly #waist = newQuat();
  readonly #jaw = newQuat();
  readonly #mouth: { readonly weights: number[]; readonly index: number; readonly weight: number }[];
  readonly #owned: { dispose(): void }[];

  constructor(model: Model, body: Body, isOwn: boolean) {
    const { scene, marks, spine, chest } = model;
    const bone = (name: string): Object3D => marks.bone(name) as Object3D;
    this.#body = body;
    this.root = scene.clone();
    this.aboveHead = model.height - placeOf(bone('head'))[1];
    this.#pair(scene, this.root);
    this.#owned = this.#copySkeletons();
    this.root.updateMatrixWorld(true);
    this.#top = new Joint(this.root, null);
    this.#all.set(scene, this.#top);

    this.#joint(bone('hips')).follow(body.hips.rotation, this.#pelvis);
    vec3.subtract(this.#toPelvis, placeOf(bone('hips')), model.build.hips);
    for (const [i, node] of spine.entries()) {
      const isLow = i < spine.indexOf(chest);
      this.#joint(node).follow(isLow ? this.#waist : body.chest.rotation, node === chest ? body.chest.position : null);
    }
    for (const [i, node] of model.neck.entries())
      this.#joint(node).follow(body.neck.rotation, i ? null : body.neck.position);
    this.#joint(bone('head')).follow(body.head.rotation, body.head.position);
    if (marks.bone('jaw') && marks.mouth.length === 0) this.#joint(bone('jaw')).follow(this.#jaw);
    this.hands = [this.#addSide(model, 0), this.#addSide(model, 1)];
    this.#mouth = marks.mouth.flatMap(({ mesh, index, weight }) => {
      const weights = (this.#copies.get(mesh) as Mesh | undefined)?.morphTargetInfluences;
      return weights && index < weights.length ? { weights, index, weight } : [];
    });
    if (!isOwn) return;
    const elbows = SIDE_NAMES.map((side) => this.#copies.get(bone(`${side}LowerArm`)) as Object3D);
    const { made, isEmpty } = keepForearms(this.root, elbows);
    this.#owned.push(...made);
    this.isEmpty = isEmpty;
  }

  /** Follows the body as it was last solved. `mouth` is from 0 to 1. */
  pose(scale: number, mouth: number): void {
    const { hips, chest, head, arms, legs } = this.#body;
    this.root.position.fromArray(vec3.copy(this.#top.position, hips.position));
    this.root.scale.setScalar(scale);
    vec3.scaleAndAdd(this.#pelvis, hips.position, vec3.transformQuat(from, this.#toPelvis, hips.rotation), scale);
    quat.slerp(this.#waist, hips.rotation, chest.rotation, 0.3);
    const half = (mouth * JAW_OPEN) / 2;
    quat.multiply(this.#jaw, head.rotation, quat.set(turn, -Math.sin(half), 0, 0, Math.cos(half)));
    for (let i = 0 as 0 | 1; i < 2; i++) {
      const turns = this.#turns[i];
      this.#turnArm(turns, arms[i], i);
      turnLimb(turns.thigh, turns.shin, legs[i]);
    }
    for (const joint of this.#joints) joint.pose(scale);
    for (const { weights, index, weight } of this.#mouth) weights[index] = weight * mouth;
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const resource of this.#owned) resource.dispose();
  }

  #turnArm({ collar, upperArm, forearm }: Turns, arm: Arm, i: 0 | 1): void {
    const { chest, build } = this.#body;
    vec3.subtract(from, build.arms[i].shoulder, build.arms[i].collar);
    vec3.normalize(from, vec3.transformQuat(from, from, chest.rotation));
    vec3.normalize(to, vec3.subtract(to, arm.root, arm.collar));
    quat.multiply(collar, arc(turn, from, to), chest.rotation);
    turnLimb(upperArm, forearm, arm);
    // With no roll, the thumb is on the inside of the elbow.
    quat.multiply(turn, quat.conjugate(turn, forearm), arm.hand);
    vec3.transformQuat(to, vec3.set(to, 0, 1, 0), turn);
    // It fades towards half a turn, where it would otherwise flip.
    const roll = Math.atan2(to[0], -to[1]);
    const half = (FOREARM_ROLL * roll * Math.min(1, Math.PI - Math.abs(roll))) / 2;
    quat.multiply(forearm, forearm, quat.set(turn, 0, 0, Math.sin(half), Math.cos(half)));
  }

  #addSide({ marks, collars }: Model, i: 0 | 1): Hand {
    const find = (part: string): Object3D | undefined => marks.bone(SIDE_NAMES[i] + part);
    const bone = (part: string): Object3D => find(part) as Object3D;
    const at = (part: string): Vec3 => placeOf(bone(part));
    const [arm, leg, turns, collar] = [this.#body.arms[i], this.#body.legs[i], this.#turns[i], collars[i]];
    const long = (part: string, next: string, bend: ReadonlyVec3, turned: Quat, pin: ReadonlyVec3): void =>
      this.#joint(bone(part)).follow(turned, pin, pointing(newQuat(), at(part), at(next), bend));
    if (collar) this.#joint(collar).follow(turns.collar, arm.collar);
    // In a T or an A, elbows point back, and knees and thumbs forward.
    long('UpperArm', 'LowerArm', BACK, turns.upperArm, arm.root);
    long('LowerArm', 'Hand', BACK, turns.forearm, arm.middle);
    long('UpperLeg', 'LowerLeg', FORWARD, turns.thigh, leg.root);
    long('LowerLeg', 'Foot', FORWARD, turns.shin, leg.middle);
    this.#joint(bone('Foot')).follow(leg.foot, leg.end);
    if (find('Toes')) this.#joint(bone('Toes')).follow(leg.sole.rotation);

    const knuckles = FINGER_BONES.slice(1)
      .flatMap(([base]) => find(base as string) ?? [])
      .map(placeOf);
    const [first, last] = [knuckles[0], knuckles.at(-1)] as [Vec3, Vec3];
    const rest =
      knuckles.length > 1
        ? pointing(
            newQuat(),
            at('Hand'),
            vec3.lerp(newVec3(), first, last, 0.35) as Vec3,
            vec3.subtract(newVec3(), first, last) as Vec3,
          )
        : pointing(newQuat(), at('LowerArm'), at('Hand'), FORWARD);
    this.#joint(bone('Hand')).follow(arm.hand, arm.end, rest);
    const hand = new Hand(arm.side, arm.hand, rest);
    for (const [finger, names] of FINGER_BONES.entries()) {
      const bones = names.flatMap((name) => find(name) ?? []).filter((node) => this.#copies.has(node));
      hand.addFinger(finger, bones, (node) => this.#joint(node, hand.joints));
    }
    return hand;
  }

  /** Makes the joint for one of the model's nodes, after those of its ancestors. */
  #joint(node: Object3D, list = this.#joints): Joint {
    const known = this.#all.get(node);
    if (known) return known;
    const joint = new Joint(this.#copies.get(node) as Object3D, this.#joint(node.parent as Object3D, list));
    this.#all.set(node, joint);
    list.push(joint);
    return joint;
  }

  #pair(node: Object3D, copy: Object3D): void {
    this.#copies.set(node, copy);
    for (const [i, child] of node.children.entries()) this.#pair(child, copy.children[i] as Object3D);
  }

  /** Meshes that shared a skeleton still do, so its bones go to the GPU once. */
  #copySkeletons(): Skeleton[] {
    const skeletons = new Map<Skeleton, Skeleton>();
    for (const mesh of this.root.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[]) {
      const skeleton = skeletons.get(mesh.skeleton) ?? mesh.skeleton.clone();
      skeleton.bones = mesh.skeleton.bones.map((bone) => (this.#copies.get(bone) ?? bone) as typeof bone);
      skeletons.set(mesh.skeleton, skeleton);
      mesh.skeleton = skeleton;
    }
    return [...skeletons.values()];
  }
}
