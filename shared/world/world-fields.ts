import { isFiniteVector } from '../math/vectors.ts';
import { MAX_SPEED } from '../math/velocity.ts';
import { CHECKS } from '../mechanics/checks.ts';
import { merge } from '../merge.ts';
import {
  expected,
  type Field,
  finite,
  flag,
  integerFrom,
  listOf,
  named,
  nonNegative,
  numberFrom,
  oneOf,
  placeField,
  positive,
  rotation,
  scale,
  settings,
  text,
  vector,
} from './fields.ts';
import { copyData, isPlainObject } from './json.ts';
import { MAX_SOURCES } from './limits.ts';
import { COMBINES } from './materials.ts';
import { FIELD_TYPES } from './messages.ts';
import { shapeField } from './shape-fields.ts';

const limits = settings({
  maxOriginDistance: positive,
  minActionIntervalMs: nonNegative,
  poseTimeoutMs: positive,
  maxThrowSpeed: nonNegative,
  maxAngularSpeedDeg: nonNegative,
  trackingLossGraceMs: numberFrom(0, 10_000),
  poseHz: numberFrom(5, 90),
  focusHz: numberFrom(1, 240),
  nearRadius: numberFrom(0, 0.3),
  rayReach: nonNegative,
  maxMoveSpeed: numberFrom(0, Infinity),
  wallChecks: flag,
  groundChecks: flag,
  maxTeleportDistance: nonNegative,
  maxRewindMs: numberFrom(0, 600),
  idleTimeoutMs: positive,
  awayTimeoutMs: nonNegative,
  distanceToleranceScale: nonNegative,
  distanceTolerance: nonNegative,
  angleToleranceDeg: numberFrom(0, 180),
  holdToleranceMs: nonNegative,
  serverValidation: flag,
  maxPlayers: integerFrom(1, 1000),
  maxObjects: integerFrom(0, 100_000),
  maxTriangles: integerFrom(0, 10_000_000),
  messageBudget: numberFrom(1, Infinity),
  maxMessagesPerSecond: positive,
  maxBytesPerSecond: numberFrom(8192, Infinity),
  maxRowsPerHour: positive,
});

const was: Field<unknown> = (value, path) => listOf(text, 0, 64)(typeof value === 'string' ? [value] : value, path);
const holster = { position: vector, rotation, accepts: listOf(text), radius: positive, sendBack: flag };

const material = {
  friction: nonNegative,
  restitution: numberFrom(0, 1),
  frictionCombine: oneOf(...COMBINES),
  restitutionCombine: oneOf(...COMBINES),
};

const inertia: Field<unknown> = (value, path) =>
  isFiniteVector(value, 3) && Array.from(value).every((moment) => moment >= 0 && moment <= 1e12)
    ? value
    : expected(path, 'three numbers from 0 to 1e12', value);

const speed: Field<unknown> = (value, path) =>
  Math.hypot(...vector(value, path)) <= MAX_SPEED ? value : expected(path, `a length of at most ${MAX_SPEED}`, value);

const body = settings(
  {
    ...material,
    centerOfMass: vector,
    inertia,
    damping: numberFrom(0, 100),
    gravityScale: finite,
    drag: numberFrom(0, 100),
    magnus: numberFrom(0, 1),
  },
  { mass: positive },
);

const kind = settings(
  {
    was,
    tags: listOf(text),
    body,
    ignores: listOf(text),
    surface: settings({ ...material, rolling: numberFrom(0, 1) }),
    solid: flag,
    carries: flag,
    ...merge(CHECKS, 'kind'),
    sockets: named(settings({ ...holster, reserve: flag })),
    data: copyData,
  },
  { shape: shapeField },
);

const object = settings(
  {
    was,
    position: vector,
    rotation,
    scale,
    linear: speed,
    angular: speed,
    data: copyData,
    state: text,
    parent: text,
    socket: text,
    ...merge(CHECKS, 'object'),
  },
  { kind: text },
);

const messages = named((value, path) => {
  if (!isPlainObject(value)) return expected(path, 'an object of field types', value);
  for (const key of Object.keys(value)) oneOf(...Object.keys(FIELD_TYPES))(value[key], `${path}.${key}`);
  return value;
});

/** The keys of a definition, and what each may hold. */
export const worldField: Field<unknown> = settings(
  {
    spawns: listOf(placeField, 1),
    skipOccupiedSpawns: flag,
    limits,
    gravity: vector,
    bounds: settings({}, { min: vector, max: vector }),
    sources: listOf(text, 0, MAX_SOURCES - 2),
    fingers: flag,
    holsters: named(settings(holster)),
    ...merge(CHECKS, 'world'),
    data: copyData,
    playerData: copyData,
    messages: settings({ toServer: messages, toClient: messages, toObject: messages, questions: messages }),
  },
  { kinds: named(kind), objects: named(object) },
);
