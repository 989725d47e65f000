// The same room on Colyseus, written to be as lean and quick as Colyseus allows. It runs in a process of its own.
import { Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { CRATE_SIZE, crateStart, FLOOR_SIZE, OBJECTS, scatteredCrates, TICK_HZ } from '../rooms/layout.ts';
import { FIELDS, PARTS, POSE_BYTES, packRotation, REACH } from './packing.ts';

const TICK_MS = 1000 / TICK_HZ;
const MAX_HAND_DISTANCE = 1.5;
const ONLY_SCENERY = RAPIER.QueryFilterFlags.EXCLUDE_DYNAMIC;

const coordinate = () => t.quantized({ min: -REACH, max: REACH, bits: 16 });
const poseFields = (x, y, z, r) => ({ [x]: coordinate(), [y]: coordinate(), [z]: coordinate(), [r]: t.uint32() });
// Flat, because each nested schema that changes would add its own two bytes to a patch.
const Player = schema(Object.assign({ tracked: t.uint8() }, ...FIELDS.map((names) => poseFields(...names))), 'Player');
const Crate = schema(poseFields(...'xyzr'), 'Crate');
const State = schema({ players: t.map(Player), crates: t.array(Crate) }, 'State');

class BenchRoom extends Room {
  state = new State();
  autoDispose = false;
  // In effect never: each step sends its own patch. Null would start a 60 Hz timer instead.
  patchRate = 2 ** 30;
  physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  ray = new RAPIER.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0 });

  onCreate() {
    const { physics } = this;
    physics.timestep = 1 / TICK_HZ;
    physics.createCollider(RAPIER.ColliderDesc.cuboid(FLOOR_SIZE / 2, 0.1, FLOOR_SIZE / 2).setTranslation(0, -0.1, 0));
    const bodies = Array.from({ length: OBJECTS }, (_, i) => {
      const body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(...crateStart(i, OBJECTS)));
      physics.createCollider(RAPIER.ColliderDesc.cuboid(CRATE_SIZE / 2, CRATE_SIZE / 2, CRATE_SIZE / 2), body);
      body.userData = new Crate();
      this.state.crates.push(body.userData);
      return body;
    });
    // So that all are asleep before the first player comes.
    for (let step = 0; step < 5 * TICK_HZ; step++) this.step();

    for (let tracked = 1; tracked < 8; tracked += 2) {
      this.onMessageBytes(tracked, (client, bytes) => this.takePoses(client.userData, tracked, bytes));
    }
    this.onMessage('scatter', () => {
      for (const [i, { position, rotation }] of scatteredCrates(OBJECTS).entries()) {
        bodies[i].setTranslation(new RAPIER.Vector3(...position), true);
        bodies[i].setRotation(new RAPIER.Quaternion(...rotation), true);
      }
    });

    // Its own fixed timestep rides on a 33 ms interval and so can skip a beat, which would spoil its p99.
    let dueMs = performance.now();
    const tick = () => {
      this.step();
      this.broadcastPatch();
      dueMs += TICK_MS;
      setTimeout(tick, Math.max(0, dueMs - performance.now()));
    };
    tick();
  }

  onJoin(client) {
    client.userData = new Player();
    this.state.players.set(client.sessionId, client.userData);
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }

  step() {
    this.physics.step();
    this.physics.forEachActiveRigidBody((body) => {
      const { x, y, z, w } = body.rotation();
      Object.assign(body.userData, body.translation(), { r: packRotation([x, y, z, w]) });
    });
  }

  /** A hand counts only within reach of the head, and with no scenery between them. */
  takePoses(player, tracked: number, bytes: Uint8Array) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const { origin, dir } = this.ray;
    let accepted = 0;
    for (let part = 0, at = -POSE_BYTES; part < PARTS.length; part++) {
      if (!(tracked & (1 << part))) continue;
      at += POSE_BYTES;
      const x = view.getInt16(at) / 1000;
      const y = view.getInt16(at + 2) / 1000;
      const z = view.getInt16(at + 4) / 1000;
      if (part === 0) {
        [origin.x, origin.y, origin.z] = [x, y, z];
      } else {
        [dir.x, dir.y, dir.z] = [x - origin.x, y - origin.y, z - origin.z];
        if (Math.hypot(dir.x, dir.y, dir.z) > MAX_HAND_DISTANCE) continue;
        if (this.physics.castRay(this.ray, 1, true, ONLY_SCENERY)) continue;
      }
      const names = FIELDS[part];
      player[names[0]] = x;
      player[names[1]] = y;
      player[names[2]] = z;
      player[names[3]] = view.getUint32(at + 6);
      accepted |= 1 << part;
    }
    player.tracked = accepted;
  }
}

await RAPIER.init();
const transport = new WebSocketTransport({ perMessageDeflate: false });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('bench', BenchRoom);
await server.listen(0, '127.0.0.1');
process.send(transport.server.address().port);
process.on('disconnect', () => process.exit());
