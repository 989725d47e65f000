import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { World, WorldDefinition } from '../api/definition.ts';
import { newVec3, type Vec3 } from '../math/vectors.ts';
import { DEFINITIONS } from '../mechanics/definitions.ts';
import { merge } from '../merge.ts';
import type { Start } from './compiled.ts';
import { compiled } from './compiled.ts';
import {
  expected,
  flag,
  integerFrom,
  listOf,
  named,
  nonNegative,
  numberFrom,
  optional,
  orElse,
  positive,
  record,
  text,
  vector,
} from './fields.ts';
import { checkFormerNames } from './former-names.ts';
import { hashData } from './hash.ts';
import { copyData } from './json.ts';
import { compileKind, holsterField, kindField } from './kinds.ts';
import { MAX_SOURCES } from './limits.ts';
import { messageField } from './messages.ts';
import { placeField, type Spot } from './places.ts';
import { compileStarts, objectsField } from './starts.ts';

const BOUNDS_MARGIN = 50;

const limitsField = record({
  maxOriginDistance: orElse(positive, 1.5),
  minActionIntervalMs: orElse(nonNegative, 80),
  poseTimeoutMs: orElse(positive, 750),
  maxThrowSpeed: orElse(nonNegative, 25),
  maxAngularSpeedDeg: orElse(nonNegative, 3600),
  trackingLossGraceMs: orElse(numberFrom(0, 10_000), 500),
  poseHz: orElse(numberFrom(5, 90), 30),
  focusHz: orElse(numberFrom(1, 240), 30),
  nearRadius: orElse(numberFrom(0, 0.3), 0.1),
  rayReach: orElse(nonNegative, 3),
  maxMoveSpeed: orElse(numberFrom(0, Infinity), 10),
  wallChecks: orElse(flag, true),
  maxTeleportDistance: orElse(nonNegative, 15),
  // A 400 ms round trip, jitter both ways and the playout delay. It is also all that a History holds at 30 Hz.
  maxRewindMs: orElse(numberFrom(0, 600), 600),
  idleTimeoutMs: orElse(positive, 60_000),
  awayTimeoutMs: orElse(nonNegative, 30_000),
  distanceToleranceScale: orElse(nonNegative, 0.5),
  distanceTolerance: orElse(nonNegative, 1),
  angleToleranceDeg: orElse(numberFrom(0, 180), 30),
  holdToleranceMs: orElse(nonNegative, 300),
  serverValidation: orElse(flag, true),
  maxPlayers: orElse(integerFrom(1, 1000), 32),
  maxObjects: orElse(integerFrom(0, 100_000), 10_000),
  maxTriangles: orElse(integerFrom(0, 10_000_000), 200_000),
  messageBudget: orElse(numberFrom(1, Infinity), 1000),
  maxMessagesPerSecond: orElse(positive, 240),
  maxBytesPerSecond: orElse(numberFrom(8192, Infinity), 65_536),
  maxRowsPerHour: orElse(positive, 36_000),
});

const messagesField = orElse(named(messageField), {});

const worldField = record({
  kinds: named(kindField),
  objects: objectsField,
  spawns: orElse(listOf(placeField, 1), [[0, 0, 0]]),
  skipOccupiedSpawns: orElse(flag, false),
  limits: orElse(limitsField, {}),
  gravity: orElse(vector, [0, -9.81, 0]),
  bounds: optional(record({ min: vector, max: vector })),
  sources: orElse(listOf(text, 0, MAX_SOURCES - 2), []),
  fingers: orElse(flag, false),
  holsters: orElse(named(holsterField), {}),
  ...merge(DEFINITIONS, 'world'),
  data: orElse(copyData, {}),
  playerData: orElse(copyData, {}),
  messages: orElse(
    record({ toServer: messagesField, toClient: messagesField, toObject: messagesField, questions: messagesField }),
    {},
  ),
});

/** Any name while `T` is unknown, as it is in the compiler's first pass over a definition with an inline callback. */
type NamesIn<T> = [keyof T] extends [never] ? string : keyof T & string;

/** Checks a world and prepares it for both sides. A mistake throws an error that gives its path. */
export function defineWorld<
  const Definition extends WorldDefinition<NamesIn<Definition['kinds']>, NamesIn<Definition['objects']>>,
>(definition: Definition): World<Definition> {
  const checked = worldField(definition, '');
  // Only the room reads that limit, so changing it outdates no page.
  const { maxRowsPerHour: _, ...sharedLimits } = checked.limits;
  const { objects, messages, ...settings } = checked;
  const { limits, spawns } = settings;
  if (objects.length > limits.maxObjects) {
    expected('objects', `at most ${limits.maxObjects} (limits.maxObjects)`, objects.length);
  }
  const kinds = checked.kinds.map(compileKind);
  checkFormerNames(checked.kinds, 'kinds');
  checkFormerNames(objects, 'objects');
  const starts = compileStarts(objects, kinds);
  const triangles = starts.reduce((sum, start) => sum + start.kind.collider.triangles, 0);
  if (triangles > limits.maxTriangles) {
    expected('objects', `at most ${limits.maxTriangles} triangles (limits.maxTriangles)`, triangles);
  }
  const sources = ['left', 'right', ...checked.sources];
  if (new Set(['head', ...sources]).size <= sources.length) {
    expected('sources', 'different names, none of them head, left or right', checked.sources);
  }
  const bounds = checked.bounds ?? boundsAround(starts, spawns);
  if (bounds.min.some((low, axis) => low >= (bounds.max[axis] as number))) {
    expected('bounds.max', 'more than bounds.min on every axis', bounds.max);
  }

  const world = {
    ...settings,
    ...messages,
    definition,
    hash: hashData({ ...checked, limits: sharedLimits }),
    kinds,
    starts,
    bounds,
    sources,
    holsters: checked.holsters.map((holster) => ({ ...holster, reserve: true })),
  };
  for (const { finish } of DEFINITIONS) finish?.(compiled(world));
  return world as World as World<Definition>;
}

function boundsAround(starts: readonly Start[], spawns: readonly Spot[]): { min: Vec3; max: Vec3 } {
  const min = newVec3(spawns[0]?.position);
  const max = newVec3(spawns[0]?.position);
  const spheres = [
    ...spawns.map(({ position }) => ({ position, radius: 0 })),
    ...starts.map(({ position, kind, scale }) => ({ position, radius: kind.collider.radius * scale })),
  ];
  for (const { position, radius } of spheres) {
    vec3.min(min, min, vec3.scaleAndAdd(newVec3(), position, [1, 1, 1], -radius - BOUNDS_MARGIN));
    vec3.max(max, max, vec3.scaleAndAdd(newVec3(), position, [1, 1, 1], radius + BOUNDS_MARGIN));
  }
  return { min, max };
}
