import * as iwer from 'iwer';
import { vi } from 'vitest';

const ORIGIN = { x: 0, y: 0, z: 0, w: 1 };

function stubPage(schedule) {
  vi.stubGlobal('document', { createElement: () => ({ dataset: {}, style: {} }), hidden: false });
  vi.stubGlobal('localStorage', { getItem: () => null });
  vi.stubGlobal('requestAnimationFrame', schedule);
  vi.stubGlobal('cancelAnimationFrame', () => schedule(null));
  vi.stubGlobal(
    'DOMPointReadOnly',
    class {
      constructor(x = 0, y = 0, z = 0, w = 1) {
        Object.assign(this, { x, y, z, w });
      }
    },
  );
}

/** Makes presses follow the spec: `select` comes on release, and a press that is cut short gets only its end event. */
function shimPresses(session) {
  const dispatch = session.dispatchEvent.bind(session);
  const pressed = new Set<{ action: string; inputSource: unknown }>();
  const fire = (type, inputSource) => dispatch(new iwer.XRInputSourceEvent(type, { frame: {} as never, inputSource }));

  function cut(sources?) {
    for (const press of pressed) {
      if (sources && !sources.includes(press.inputSource)) continue;
      pressed.delete(press);
      fire(`${press.action}end`, press.inputSource);
    }
  }

  session.dispatchEvent = (event) => {
    const [, action, phase] = /^(select|squeeze)(start|end)?$/.exec(event.type) ?? [];
    if (event.type === 'inputsourceschange') cut(event.removed);
    if (action && !phase) return true;
    if (phase === 'start') pressed.add({ action, inputSource: event.inputSource });
    if (phase === 'end') {
      const press = [...pressed].find((other) => other.action === action && other.inputSource === event.inputSource);
      if (!press) return true;
      pressed.delete(press);
      fire(action, event.inputSource);
    }
    return dispatch(event);
  };
  return cut;
}

/** An emulated Quest 3 whose frames are stepped by hand, corrected where iwer departs from the WebXR spec. */
export async function putOnHeadset({ endEvents = true } = {}) {
  let deviceFrame = null;
  let clockMs = 0;
  // The window's own frames never fire, as in a real session. Only the emulator's clock gets through.
  stubPage((callback) => {
    if (!callback || callback.name === 'onDeviceFrame') deviceFrame = callback;
  });
  vi.spyOn(performance, 'now').mockImplementation(() => clockMs);
  const device = new iwer.XRDevice(iwer.metaQuest3);
  const inner = device[iwer.P_DEVICE];
  inner.onBaseLayerSet = inner.onSessionEnd = () => {};
  const session = new iwer.XRSession(device, 'immersive-vr', ['viewer', 'local', 'local-floor', 'hand-tracking']);
  const context = new Proxy({ canvas: { width: 2, height: 1 } }, { get: (gl, key) => gl[key] ?? (() => [0, 0, 0, 0]) });
  session.updateRenderState({ baseLayer: new iwer.XRWebGLLayer(session, context as never) });
  const space = await session.requestReferenceSpace('local-floor' as never);
  const cutPresses = shimPresses(session);
  const faults = new Map<string, 'null' | 'zeros' | 'emulated'>();
  const pointers = [];
  let reversed = false;

  // Sources stay listed while the session is blurred.
  Object.defineProperty(device, 'inputSources', {
    get() {
      const inputs = Object.values(device.primaryInputMode === 'hand' ? device.hands : device.controllers);
      const sources = [...inputs.filter((input) => input.connected).map((input) => input.inputSource), ...pointers];
      return reversed ? sources.reverse() : sources;
    },
  });

  function shimPoses(frame) {
    const getPose = frame.getPose.bind(frame);
    frame.getPose = (of, base) => {
      const source = device.inputSources.find((input) => input.gripSpace === of || input.targetRaySpace === of);
      const fault = source ? faults.get(source.handedness) : of === device.viewerSpace ? faults.get('head') : undefined;
      if (fault === 'null' || (source && device.visibilityState !== 'visible')) return null;
      const transform = fault === 'zeros' ? { position: ORIGIN, orientation: ORIGIN } : getPose(of, base).transform;
      return { transform, emulatedPosition: fault === 'emulated' };
    };
    if (faults.get('head') === 'null') frame.getViewerPose = () => null;
  }

  return {
    device,
    session,
    faults,
    /** Runs one frame, if the session would. What `onFrame` throws is passed on, which iwer does not do. */
    step(nowMs, onFrame) {
      clockMs = nowMs;
      if (!deviceFrame || device.visibilityState === 'hidden') return;
      let failure: unknown;
      session.requestAnimationFrame((_time, frame) => {
        shimPoses(frame);
        try {
          onFrame(frame, space);
        } catch (error) {
          failure = error;
        }
      });
      deviceFrame();
      if (failure) throw failure;
    },
    setVisibility(state) {
      if (state !== 'visible' && endEvents) cutPresses();
      inner.visibilityState = state;
      session.dispatchEvent(new iwer.XRSessionEvent('visibilitychange', { session }));
    },
    async end() {
      if (endEvents) cutPresses();
      await session.end();
    },
    reverseSources() {
      reversed = !reversed;
    },
    /** A pinch on Vision Pro: a source with no gamepad appears, aimed from the eyes, with its grip at the fingers. */
    pinch(handedness, gaze, fingers) {
      const ray = new iwer.XRSpace(inner.globalSpace, gaze);
      const grip = new iwer.XRSpace(inner.globalSpace);
      const inputSource = new iwer.XRInputSource(handedness, 'transient-pointer' as never, [], ray, undefined, grip);
      const fire = (type) =>
        session.dispatchEvent(new iwer.XRInputSourceEvent(type, { frame: {} as never, inputSource }));
      const move = (position) => (grip[iwer.P_SPACE].offsetMatrix as Float32Array).set(position, 12);
      move(fingers);
      pointers.push(inputSource);
      session[iwer.P_SESSION].updateActiveInputSources();
      fire('selectstart');
      return {
        move,
        open() {
          fire('selectend');
          pointers.splice(pointers.indexOf(inputSource), 1);
          session[iwer.P_SESSION].updateActiveInputSources();
        },
      };
    },
  };
}
