import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene } from '@babylonjs/core/scene.js';
import { WebXRExperienceHelper } from '@babylonjs/core/XR/webXRExperienceHelper.js';
import type { Pose } from 'handhold';
import { joinRoom } from 'handhold/client';
import { connectXR } from 'handhold/webxr';
import { world } from './world.ts';

const engine = new Engine(document.body.appendChild(document.createElement('canvas')), true);
const scene = new Scene(engine);
// The room's axes are WebXR's.
scene.useRightHandedSystem = true;
new PointLight('lamp', new Vector3(1, 2.5, 1), scene).range = 12;
new FreeCamera('preview', new Vector3(0, 1.6, 1), scene).setTarget(new Vector3(0, 1, -1));

const room = await joinRoom(world, '/rooms/lobby', { name: 'Babylon.js', remember: true });
const xr = connectXR(room);
const experience = await WebXRExperienceHelper.CreateAsync(scene);
const { camera, sessionManager } = experience;
const rig = new TransformNode('rig', scene);
const rigMatrix = new Float32Array(Matrix.Identity().m);
camera.parent = rig;
document
  .querySelector('button')
  ?.addEventListener('click', () => experience.enterXRAsync('immersive-vr', 'local-floor'));

sessionManager.onXRFrameObservable.add((frame) => {
  xr.update(frame, sessionManager.referenceSpace, rigMatrix);
  Matrix.FromArray(rigMatrix).decomposeToTransformNode(rig);
});

const nodes = new Map<string, TransformNode>();
const unseen = new Set<string>();

function show(name: string, pose: Pose | null, make: () => TransformNode): void {
  if (!pose) return;
  const node = nodes.get(name) ?? make();
  nodes.set(name, node);
  unseen.delete(name);
  node.position.fromArray(pose.position);
  node.rotationQuaternion = Quaternion.FromArray(pose.rotation);
}

engine.runRenderLoop(() => {
  if (!sessionManager.inXRSession) room.update();
  for (const name of nodes.keys()) unseen.add(name);
  for (const object of room.objects.values()) {
    const { id, kind } = object;
    const { shape } = world.definition.kinds[kind];
    if (shape.type === 'box') show(id, object, () => CreateBox(id, shape));
    if (shape.type === 'sphere') show(id, object, () => CreateSphere(id, { diameter: 2 * shape.radius }));
  }
  for (const { id, head, left, right } of room.players.values()) {
    if (id !== room.me.id) show(`${id} head`, head, () => CreateBox('head', { size: 0.2 }));
    show(`${id} left`, left, () => CreateBox('hand', { size: 0.06 }));
    show(`${id} right`, right, () => CreateBox('hand', { size: 0.06 }));
  }
  for (const name of unseen) {
    nodes.get(name)?.dispose();
    nodes.delete(name);
  }
  unseen.clear();
  scene.render();
});

// For the console.
Object.assign(globalThis, { room, scene });
