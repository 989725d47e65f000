import { Canvas, useFrame } from '@react-three/fiber';
import { createXRStore, XR, XROrigin } from '@react-three/xr';
import type { Pose } from 'handhold';
import { joinRoom } from 'handhold/client';
import { connectXR } from 'handhold/webxr';
import { type ReactNode, useEffect, useReducer, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import type { Group } from 'three';
import { world } from './world.ts';

const room = await joinRoom(world, '/rooms/lobby', { name: 'react-three' });
const xr = connectXR(room);
const store = createXRStore({
  // The default controllers and hands bring pointers and grabbing of their own.
  controller: false,
  hand: false,
  transientPointer: false,
  // Without this, button layouts are fetched from a CDN even so.
  baseAssetPath: `${location.origin}/profiles/`,
  emulate: false,
});

function Rig(): ReactNode {
  const origin = useRef<Group>(null);
  // A negative priority runs before the meshes read their poses.
  useFrame(({ gl }, _seconds, frame) => {
    const [rig, space] = [origin.current, gl.xr.getReferenceSpace()];
    if (!frame || !rig || !space) return room.update();
    rig.updateMatrix();
    xr.update(frame, space, rig.matrix.elements);
    rig.matrix.decompose(rig.position, rig.quaternion, rig.scale);
  }, -1);
  return <XROrigin ref={origin} />;
}

/** Poses change on every frame, so they go round React's state. */
function Posed({ name, pose, children }: { name?: string; pose: () => Pose | null; children: ReactNode }): ReactNode {
  const group = useRef<Group>(null);
  useFrame(() => {
    const at = pose();
    if (group.current) group.current.visible = at !== null;
    if (at) group.current?.position.fromArray(at.position);
    if (at) group.current?.quaternion.fromArray(at.rotation);
  });
  return (
    <group ref={group} name={name}>
      <mesh>
        {children}
        <meshStandardMaterial />
      </mesh>
    </group>
  );
}

function Contents(): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const changes = ['spawned', 'destroyed', 'playerJoined', 'playerLeft', 'resumed'] as const;
    const subscriptions = changes.map((name) => room.on(name, redraw));
    redraw();
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
    };
  }, []);

  const objects = [...room.objects.values()].map((object) => {
    const { shape } = world.definition.kinds[object.kind];
    return (
      <Posed key={object.id} name={object.id} pose={() => object}>
        {shape.type === 'box' && <boxGeometry args={[shape.width, shape.height, shape.depth]} />}
        {shape.type === 'sphere' && <sphereGeometry args={[shape.radius]} />}
      </Posed>
    );
  });
  const players = [...room.players.values()].flatMap((player) =>
    (['head', 'left', 'right'] as const).map((part) => (
      <Posed key={player.id + part} pose={() => (part === 'head' && player.id === room.me.id ? null : player[part])}>
        <sphereGeometry args={[part === 'head' ? 0.11 : 0.035]} />
      </Posed>
    )),
  );
  return [...objects, ...players];
}

document.querySelector('button')?.addEventListener('click', () => store.enterVR());
createRoot(document.body.appendChild(document.createElement('main'))).render(
  // `room` and `scene` go on the window, for the console.
  <Canvas camera={{ position: [0, 1.6, 2] }} onCreated={({ scene }) => Object.assign(globalThis, { room, scene })}>
    <ambientLight intensity={0.3} />
    <pointLight position={[1, 2.5, 1]} intensity={15} />
    <XR store={store}>
      <Rig />
      <Contents />
    </XR>
  </Canvas>,
);
