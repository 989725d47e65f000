import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { box, defineWorld, mesh, sphere } from 'handhold';
import { type HumanoidOptions, humanoidAvatars } from 'handhold/avatars';
import { simulate } from 'handhold/testing';
import { type Avatar, showRoom } from 'handhold/three';
import { PerspectiveCamera, Scene, type SkinnedMesh, Vector3 } from 'three';
import { expect, onTestFinished, vi } from 'vitest';

/** Eight stairs of 0.17 by 0.3 m go up towards -Z from z = 0, and then a slope comes down. */
export const hillAt = (z: number) =>
  z > -3 ? 0.17 * Math.min(8, Math.max(0, Math.ceil(-z / 0.3))) : Math.max(0, 1.36 + (z + 3) * 0.34);
const profile = [
  ...Array.from({ length: 8 }, (_, i) => [
    [0.17 * i, -0.3 * i],
    [0.17 * (i + 1), -0.3 * i],
  ]).flat(),
  [1.36, -3],
  [0, -7],
];
const hill = mesh(
  profile.flatMap(([y, z]) => [-1, y, z, 1, y, z]),
  profile.slice(1).flatMap((_, i) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * i + corner)),
);

export const world = defineWorld({
  kinds: {
    floor: { shape: box(60, 0.2, 60) },
    hill: { shape: hill },
    ball: { shape: sphere(0.05), grab: {} },
    chair: { shape: box(0.45, 0.45, 0.45), sit: { position: [0, 0.225, 0] } },
    wall: { shape: box(3, 8, 0.4), climb: {} },
    deck: { shape: box(3, 0.2, 3), handle: { type: 'slider', axis: [0.96, 0.28, 0], range: [0, 20] }, carries: true },
    turntable: { shape: box(3, 0.2, 3), handle: { type: 'hinge', axis: [0, 1, 0], range: [0, 3] }, carries: true },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    hill: { kind: 'hill', position: [10, 0, 0] },
    ball: { kind: 'ball', position: [0.25, 1.2, -0.3] },
    chair: { kind: 'chair', position: [-3, 0.225, 0] },
    wall: { kind: 'wall', position: [-10, 4, -0.6] },
    deck: { kind: 'deck', position: [0, 0.1, 10] },
    turntable: { kind: 'turntable', position: [0, 0.1, -10] },
  },
  playerData: { look: '' },
  fingers: true,
});

export type Served = Uint8Array | string | ((response: ServerResponse) => void);

/** A room, a viewer who draws nothing, and a server on loopback for models. A player's `look` is a path on it. */
export async function openStage(files: Record<string, Served>, options: HumanoidOptions & { watch?: boolean } = {}) {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    const file = files[url.slice('/models/'.length)];
    requests.push(url);
    if (typeof file === 'function') file(response);
    else response.writeHead(file ? 200 : 404).end(file);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const pen = new Proxy({}, { get: () => () => ({ width: 10 }) });
  vi.stubGlobal('document', { baseURI: origin, createElement: () => ({ getContext: () => pen }) });
  vi.stubGlobal('ProgressEvent', class extends Event {});
  vi.stubGlobal('Path2D', class {});
  const warnings: string[] = [];
  vi.spyOn(console, 'warn').mockImplementation((text) => void (/^handhold/.test(text) && warnings.push(text)));

  const sim = await simulate(world, { frameHz: 60 });
  const viewer = options.watch ? await sim.watch() : await sim.join();
  const domElement = Object.assign(new EventTarget(), {
    style: {},
    ownerDocument: { defaultView: new EventTarget() },
    getBoundingClientRect: () => ({ left: 0, top: 0, width: 100, height: 100 }),
  });
  const renderer = { domElement, xr: { isPresenting: false }, compileAsync: vi.fn(async () => {}) };
  const [scene, camera] = [new Scene(), new PerspectiveCamera()];
  const make = humanoidAvatars<typeof world>(({ data }) => data.look && `/models/${data.look}`, options);
  const avatars = new Map<string, Avatar>();
  const avatar = (player, plain) => avatars.set(player.id, make(player, plain)).get(player.id);
  const view = showRoom(viewer as never, { renderer: renderer as never, scene, camera, avatar });
  onTestFinished(() => {
    view.dispose();
    sim.dispose();
    server.close().closeAllConnections();
    vi.unstubAllGlobals();
    vi.restoreAllMocks();
  });

  const movers: (() => void)[] = [];
  const run = (ms: number, each?: (seconds: number) => void) => {
    const startMs = sim.nowMs;
    return sim.run(ms, (nowMs) => {
      view.update(nowMs);
      each?.((nowMs - startMs) / 1000);
      for (const move of movers) move();
    });
  };
  /** Loading runs on the real clock. */
  async function until(isDone: () => unknown) {
    for (let tries = 0; tries < 3000 && !isDone(); tries++) await run(17).then(() => sleep(2));
    expect(isDone(), warnings.join('\n')).toBeTruthy();
    await run(50);
  }

  /** What the viewer draws of a player. */
  function seen(id: string) {
    const model = () => avatars.get(id)?.root.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
    const bone = (name: string) => avatars.get(id).root.getObjectByName(`mixamorig${name}`);
    return {
      model,
      bone,
      avatar: () => avatars.get(id),
      at: (name: string) => bone(name).getWorldPosition(new Vector3()),
      wear: (look: string) => sim.server.players.get(id as never).setData({ look }),
      /** Every vertex, as the GPU would skin it. */
      points() {
        scene.updateMatrixWorld(true);
        const length = model().geometry.attributes.position.count;
        return Array.from({ length }, (_, i) =>
          model().getVertexPosition(i, new Vector3()).applyMatrix4(model().matrixWorld),
        );
      },
    };
  }

  async function join(look: string, eyeHeight = 1.6) {
    const room = await sim.join({ latencyMs: 40 });
    const eyes = new Vector3(0, eyeHeight, 0);
    const rotation = [0, 0, 0, 1];
    /** From the eyes. */
    const hands = { left: [-0.25, -0.4, -0.3], right: [0.25, -0.4, -0.3], joints: null };
    const hand = (offset) => offset && { position: new Vector3(...offset).add(eyes).toArray(), rotation };
    room.on('moved', ({ position: [x, y, z] }) => eyes.set(x, y + eyeHeight, z));
    room.on('carried', ({ by }) => void eyes.add(new Vector3(...by)));
    movers.push(() => {
      const right = hands.right && { ...hand(hands.right), joints: hands.joints };
      room.setPose({ head: { position: eyes.toArray(), rotation }, left: hand(hands.left), right });
    });
    const player = {
      ...seen(room.me.id),
      room,
      eyes,
      rotation,
      hands,
      server: () => sim.server.players.get(room.me.id),
    };
    player.wear(look);
    await run(200);
    return player;
  }
  return { sim, viewer, view, renderer, run, until, join, seen, requests, warnings };
}
