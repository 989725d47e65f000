import { openExample } from './example-pages.ts';

declare const room, view, overlay, device, IWER, reference, socket, putReference;

/** Runs in the page. iwer's global space stands for the real room, and its reference space is moved about in that. */
function prepare(origin) {
  overlay.visible = false;
  globalThis.putReference = ([x, z, degrees]) => {
    const [sine, cosine] = [Math.sin, Math.cos].map((part) => part((degrees * Math.PI) / 180));
    reference[IWER.P_SPACE].offsetMatrix.set([cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, x, 0, z, 1]);
  };
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    globalThis.socket = this;
    send.call(this, data);
  };
  const request = navigator.xr.requestSession.bind(navigator.xr);
  navigator.xr.requestSession = async () => {
    const session = await request('immersive-ar', { requiredFeatures: ['local-floor', 'anchors'] });
    globalThis.reference = await session.requestReferenceSpace('local-floor');
    putReference(origin);
    session.requestReferenceSpace = async () => reference;
    return session;
  };
}

/** The three.js example in passthrough. `origin` is its reference space's x, z and turn in the real room. */
export async function openInPassthrough(url, origin: number[]) {
  const visit = await openExample(url, 'table');
  const { page, frames, press, until } = visit;
  await page.evaluate(prepare, origin);
  await visit.enterVR('#VRButton');
  return {
    ...visit,
    async touch(point) {
      await page.evaluate((to) => void device.controllers.right.position.set(...to), point);
      await frames(3);
      await press('trigger', 1);
      await press('trigger', 0);
    },
    /** Where an object's mesh is drawn in the real room. */
    realPlaceOf: (id) =>
      page.evaluate((name) => {
        const drawn = view.rig.worldToLocal(view.meshOf(name).position.clone());
        return drawn.applyMatrix4(view.rig.matrix.clone().fromArray(reference[IWER.P_SPACE].offsetMatrix)).toArray();
      }, id),
    /** The player takes a real step meanwhile. */
    async drop() {
      await page.evaluate(
        () =>
          new Promise((resumed) => {
            room.on('resumed', resumed);
            socket.close();
            device.position.x += 0.6;
          }),
      );
      await until(() => room.status === 'connected');
      await frames(3);
    },
    async recentre(to: number[]) {
      await page.evaluate((moved) => {
        putReference(moved);
        device.position.z += 0.2;
        reference.dispatchEvent(new IWER.XRReferenceSpaceEvent('reset', { referenceSpace: reference }));
      }, to);
      await frames(3);
    },
  };
}
