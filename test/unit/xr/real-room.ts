// A stand-in for a passthrough headset, with the real room's geometry known exactly. It follows the specifications
// where iwer does not: a recentre moves the reference space, and anchors stay where they really are.
import { mat4, type quat, vec3 } from 'gl-matrix';
import { connectXR } from 'handhold/webxr';
import { onTestFinished, vi } from 'vitest';
import { type Point, type Triple, yaw } from '../../scenarios/support.ts';

const blank = () => new Float64Array(16) as unknown as mat4;
export const placed = (position: Point, turn = 0) =>
  mat4.fromRotationTranslation(blank(), yaw(turn) as quat, position as vec3);
const inverse = (matrix) => mat4.invert(blank(), matrix);
const times = (a, b) => mat4.multiply(blank(), a, b);
const apply = (matrix, point: Point) => vec3.transformMat4([0, 0, 0], point as vec3, matrix) as Triple;

function transformOf(matrix) {
  const [x, y, z, w] = mat4.getRotation([0, 0, 0, 1], matrix) as number[];
  return { matrix, position: { x: matrix[12], y: matrix[13], z: matrix[14] }, orientation: { x, y, z, w } };
}

/** What a browser keeps for a site from one visit to the next. */
export function newBrowser() {
  const stored = new Map<string, string>();
  const storage = { getItem: (key) => stored.get(key) ?? null, setItem: (key, value) => void stored.set(key, value) };
  vi.stubGlobal('localStorage', storage);
  vi.stubGlobal(
    'XRRigidTransform',
    class {
      matrix: mat4;
      constructor({ x, y, z }, turn) {
        this.matrix = mat4.fromRotationTranslation(blank(), [turn.x, turn.y, turn.z, turn.w], [x, y, z]);
      }
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  return { stored, storage, handles: new Map<string, mat4>(), handlesMade: 0 };
}

interface Options {
  /** The reference space, in the real room. */
  origin?: mat4;
  /** Without one there are no anchors. */
  browser?: ReturnType<typeof newBrowser>;
  shared?: { id: string; origin: mat4 };
  /** The height of a real table that hit tests find. */
  tableHeight?: number;
  blendMode?: string;
}

/** Every position here is in the real room. */
export function realHeadset({ origin = placed([0, 0, 0]), browser, shared, tableHeight, blendMode }: Options = {}) {
  const head = apply(origin, [0, 1.6, 0]);
  const state = {
    origin,
    head,
    turn: Math.atan2(origin[8], origin[10]),
    hand: null as Triple | null,
    pitch: 0,
    tracksAnchors: true,
    refusesAnchors: false,
  };
  const headPose = () => placed(state.head, state.turn);
  const rightPose = () => {
    const pose = headPose();
    mat4.rotateX(pose, mat4.translate(pose, pose, [0.2, -0.3, -0.2]), state.pitch);
    if (state.hand) (pose as Float64Array).set(state.hand, 12);
    return pose;
  };
  const [left, right] = ['left', 'right'].map((handedness) => ({
    handedness,
    targetRayMode: 'tracked-pointer',
    profiles: [],
    targetRaySpace: { pose: handedness === 'left' ? () => times(headPose(), placed([-0.2, -0.3, -0.2])) : rightPose },
    gamepad: {
      mapping: 'xr-standard',
      axes: [0, 0, 0, 0],
      buttons: Array.from({ length: 6 }, () => ({ pressed: false })),
    },
  }));
  const space = new EventTarget();
  const sharedSpace = shared && Object.assign(new EventTarget(), { UUId: shared.id, pose: () => shared.origin });
  const anchors = new Set<unknown>();
  const hitSources = new Set<unknown>();

  function anchorAt(pose) {
    const anchor = {
      anchorSpace: { pose: () => pose },
      delete: () => anchors.delete(anchor),
      async requestPersistentHandle() {
        if (browser.handles.size >= 8) throw new Error('too many anchors');
        const handle = `handle ${++browser.handlesMade}`;
        browser.handles.set(handle, pose);
        return handle;
      },
    };
    anchors.add(anchor);
    return anchor;
  }

  const session = Object.assign(new EventTarget(), {
    visibilityState: 'visible',
    environmentBlendMode: blendMode ?? 'alpha-blend',
    inputSources: [left, right],
    enabledFeatures: shared ? ['shared'] : [],
    requestReferenceSpace: async (type) => (type === 'shared' ? sharedSpace : { pose: headPose }),
    async requestHitTestSource({ space: from }) {
      if (tableHeight === undefined) throw new Error('not supported');
      const source = { from, cancel: () => hitSources.delete(source) };
      hitSources.add(source);
      return source;
    },
    ...(browser && {
      async restorePersistentAnchor(handle) {
        if (!browser.handles.has(handle)) throw new Error('no such anchor');
        return anchorAt(browser.handles.get(handle));
      },
      deletePersistentAnchor: async (handle) => void browser.handles.delete(handle),
    }),
  });
  const seen = (pose) => ({ transform: transformOf(times(inverse(state.origin), pose)) });

  return Object.assign(state, {
    session,
    space,
    left,
    right,
    anchors,
    hitSources,
    frame: (predictedDisplayTime: number) => ({
      session,
      predictedDisplayTime,
      trackedAnchors: state.tracksAnchors ? anchors : new Set(),
      getViewerPose: () => seen(headPose()),
      getPose: (of) => seen(of.pose()),
      getHitTestResults({ from }) {
        const ray = from.pose();
        const distance = (ray[13] - tableHeight) / ray[9];
        return distance > 0 && distance < 5 ? [{ getPose: () => seen(placed(apply(ray, [0, 0, -distance]))) }] : [];
      },
      ...(browser && {
        async createAnchor({ matrix }) {
          if (state.refusesAnchors) throw new Error('refused');
          return anchorAt(times(state.origin, matrix));
        },
      }),
    }),
    toReference: (point: Point) => apply(inverse(state.origin), point),
    /** Where a point in the game's room is really drawn, with this rig. */
    drawnAt: (rig, point: Point) => apply(times(state.origin, inverse(rig)), point),
    recentre(to: mat4, { tells = false } = {}) {
      const transform = tells ? transformOf(times(inverse(state.origin), to)) : null;
      state.origin = to;
      space.dispatchEvent(Object.assign(new Event('reset'), { transform }));
    },
    /** The browser has found the true shared space. */
    share(id: string, trueOrigin: mat4) {
      Object.assign(sharedSpace, { UUId: id, pose: () => trueOrigin }).dispatchEvent(new Event('reset'));
    },
    trigger() {
      for (const type of ['selectstart', 'select', 'selectend'])
        session.dispatchEvent(Object.assign(new Event(type), { inputSource: right }));
    },
    end: () => session.dispatchEvent(new Event('end')),
  });
}

/** Players in such headsets, who all get frames from `run`. */
export function crowd(sim) {
  const frames = new Set<(nowMs: number) => void>();
  const run = (ms: number, each?: (share: number) => void) => {
    const startMs = sim.nowMs;
    return sim.run(ms, (nowMs) => {
      each?.(Math.min(1, (nowMs - startMs) / ms));
      for (const frame of frames) frame(nowMs);
    });
  };
  /** What loads on demand, and what a browser promises, take real time. */
  async function settle(ms = 400) {
    for (let i = 0; i < 4; i++) {
      await run(ms / 4);
      await vi.dynamicImportSettled();
    }
  }

  async function wear(options: Options & { room?; xrOptions?: object } = {}) {
    const room = options.room ?? (await sim.join({ latencyMs: 30 }));
    const headset = realHeadset(options);
    const xr = connectXR(room, options.xrOptions);
    const rig = mat4.create() as Float32Array;
    const frame = (nowMs) => xr.update(headset.frame(nowMs) as never, headset.space as never, rig);
    frames.add(frame);
    await settle();
    return {
      room,
      headset,
      xr,
      rig,
      get onServer() {
        return sim.server.players.get(room.me.id);
      },
      drawnAt: (point: Point) => headset.drawnAt(rig, point),
      async align(place, real: Point[], more?) {
        await xr.align(place, real.map(headset.toReference) as never, more);
        await settle();
      },
      async walkTo([x, z]: number[], ms: number) {
        const [fromX, y, fromZ] = headset.head;
        await run(ms, (share) => (headset.head = [fromX + (x - fromX) * share, y, fromZ + (z - fromZ) * share]));
        headset.head = [x, y, z];
      },
      takeOff() {
        frames.delete(frame);
        headset.end();
      },
    };
  }
  return { frames, run, settle, wear };
}
