/// <reference types="vite/client" />
import { Canvas } from '@react-three/fiber';
import { createXRStore, XR } from '@react-three/xr';
import type { Room } from 'handhold/client';
import { type Meshes, RoomScene, useObject, usePlayers, useRoom } from 'handhold/react';
import { type ReactNode, StrictMode } from 'react';
import { createRoot, type Root } from 'react-dom/client';
import { world } from './world.ts';

const store = createXRStore({
  // The view draws the hands, and the room does the pointing and grabbing.
  controller: false,
  hand: false,
  transientPointer: false,
  // Without this, button layouts are fetched from a CDN even so.
  baseAssetPath: `${location.origin}/profiles/`,
  emulate: false,
  offerSession: false,
});

// The floor and the table get plain meshes.
const meshes: Meshes<typeof world> = {
  ball: ({ heldBy }) => (
    <mesh>
      <sphereGeometry args={[0.08]} />
      <meshStandardMaterial color={heldBy ? 'gold' : 'tomato'} />
    </mesh>
  ),
  brick: (
    <mesh>
      <boxGeometry args={[0.2, 0.1, 0.1]} />
      <meshStandardMaterial color="steelblue" />
    </mesh>
  ),
};

function Players({ room }: { room: Room<typeof world> | null }): ReactNode {
  const players = usePlayers(room);
  const ball = useObject(room, 'ball');
  return players.map(({ id, name }) => (
    <div key={id}>
      {name} {ball?.heldBy === id && 'has the ball'}
    </div>
  ));
}

function Game(): ReactNode {
  const { room, status, error, rejoin } = useRoom(world, '/rooms/lobby', { name: 'react-three', remember: true });
  return (
    <>
      <aside>
        <div>{error?.message ?? status}</div>
        {status === 'closed' && (
          <button type="button" onClick={rejoin}>
            Join again
          </button>
        )}
        <Players room={room} />
      </aside>
      <button id="enter" type="button" onClick={() => store.enterVR()}>
        Enter VR
      </button>
      {/* `room`, `view` and `scene` go on the window, for the console. */}
      <Canvas onCreated={({ scene }) => Object.assign(globalThis, { scene })}>
        <color attach="background" args={['lightblue']} />
        <ambientLight intensity={1} />
        <directionalLight position={[1, 3, 2]} intensity={2} />
        <XR store={store}>
          <RoomScene
            room={room}
            meshes={meshes}
            ref={(view) => void (view && Object.assign(globalThis, { room, view }))}
          />
        </XR>
      </Canvas>
    </>
  );
}

// Under Vite, an edit mounts the game again in the same root. React's own Vite plugin makes this needless.
const kept: { root?: Root } = import.meta.hot?.data ?? {};
import.meta.hot?.accept();
kept.root ??= createRoot(document.body.appendChild(document.createElement('main')));
kept.root.render(
  <StrictMode>
    <Game />
  </StrictMode>,
);
