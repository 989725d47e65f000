// What `handhold` is in a page's production bundle. It differs from index.ts only in `defineWorld`.
export { combineRules } from './api/combine.ts';
export type { KindDefinition, ObjectDefinition, World, WorldDefinition } from './api/definition.ts';
export type { Joint, JointDefinition, ServerJoint } from './api/joints.ts';
export type { KindName, ObjectId, PlayerId, SourceName, StateName, TargetId } from './api/names.ts';
export type { Npc } from './api/npc.ts';
export type {
  Answer,
  CloseReason,
  DropReason,
  LeaveReason,
  LockReason,
  Refusal,
  ReleaseReason,
} from './api/reasons.ts';
export type { RecordingInfo } from './api/recordings.ts';
export { defineRules, type Rules } from './api/rules.ts';
export type { KeptObject, ServerObject, ServerPlayer, ServerRoom } from './api/server.ts';
export type { ServerStep, Step } from './api/steps.ts';
export type { Ink, LiveStroke, Stroke } from './api/strokes.ts';
export { NonRetryableError, type TaskContext, type Tasks } from './api/tasks.ts';
export type { TransferFailure } from './api/transfers.ts';
export { typed } from './api/typed.ts';
export type { ConditionContext } from './api/use.ts';
export type { Player, RoomObject, SourcePose } from './api/views.ts';
export type { Pose } from './math/pose.ts';
export type { Quat, ReadonlyQuat, ReadonlyVec3, Vec3 } from './math/vectors.ts';
export { chain } from './world/chain.ts';
export { declareWorld as defineWorld } from './world/declare.ts';
export { hull } from './world/hull.ts';
export type { Data, Json } from './world/json.ts';
export type { Place } from './world/places.ts';
export { box, capsule, compound, cylinder, mesh, type Shape, sphere } from './world/shapes.ts';
