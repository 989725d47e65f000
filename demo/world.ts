import { defineWorld, type Place } from 'handhold';
import { bow } from './stations/bow/world.ts';
import { cards } from './stations/cards/world.ts';
import { coin } from './stations/coin/world.ts';
import { courtyard } from './stations/courtyard/world.ts';
import { crag } from './stations/crag/world.ts';
import { crate } from './stations/crate/world.ts';
import { door } from './stations/door/world.ts';
import { doorway } from './stations/doorway/world.ts';
import { drawer } from './stations/drawer/world.ts';
import { drones } from './stations/drones/world.ts';
import { holster } from './stations/holster/world.ts';
import { lift } from './stations/lift/world.ts';
import { movers } from './stations/movers/world.ts';
import { panel } from './stations/panel/world.ts';
import { piston } from './stations/piston/world.ts';
import { rifle } from './stations/rifle/world.ts';
import { safe } from './stations/safe/world.ts';
import { scanner } from './stations/scanner/world.ts';
import { signpost } from './stations/signpost/world.ts';
import { spear } from './stations/spear/world.ts';
import { strongroom } from './stations/strongroom/world.ts';
import { target } from './stations/target/world.ts';
import { tennis } from './stations/tennis/world.ts';
import { toys } from './stations/toys/world.ts';
import { valve } from './stations/valve/world.ts';
import { vault } from './stations/vault/world.ts';
import { whiteboard } from './stations/whiteboard/world.ts';

/** So that everyone starts facing one another too. */
function facingTable(x: number, z: number): Place {
  const half = Math.atan2(x, z) / 2;
  return { position: [x, 0, z], rotation: [0, Math.sin(half), 0, Math.cos(half)] };
}

export const world = defineWorld({
  kinds: {
    ...bow.kinds,
    ...cards.kinds,
    ...coin.kinds,
    ...courtyard.kinds,
    ...crag.kinds,
    ...crate.kinds,
    ...door.kinds,
    ...doorway.kinds,
    ...drawer.kinds,
    ...drones.kinds,
    ...holster.kinds,
    ...lift.kinds,
    ...movers.kinds,
    ...panel.kinds,
    ...piston.kinds,
    ...rifle.kinds,
    ...safe.kinds,
    ...scanner.kinds,
    ...signpost.kinds,
    ...spear.kinds,
    ...strongroom.kinds,
    ...target.kinds,
    ...tennis.kinds,
    ...toys.kinds,
    ...valve.kinds,
    ...vault.kinds,
    ...whiteboard.kinds,
  },
  objects: {
    ...bow.objects,
    ...cards.objects,
    ...coin.objects,
    ...courtyard.objects,
    ...crag.objects,
    ...crate.objects,
    ...door.objects,
    ...doorway.objects,
    ...drawer.objects,
    ...drones.objects,
    ...holster.objects,
    ...lift.objects,
    ...movers.objects,
    ...panel.objects,
    ...piston.objects,
    ...rifle.objects,
    ...safe.objects,
    ...scanner.objects,
    ...signpost.objects,
    ...spear.objects,
    ...strongroom.objects,
    ...target.objects,
    ...tennis.objects,
    ...toys.objects,
    ...valve.objects,
    ...vault.objects,
    ...whiteboard.objects,
  },
  joints: movers.joints,
  holsters: holster.holsters,
  fingers: true,
  playerBody: {},
  voice: {},
  lock: drones.lock,
  playerData: coin.playerData,
  messages: {
    toServer: signpost.toServer,
    toClient: { ...doorway.toClient, ...rifle.toClient, ...safe.toClient },
    toObject: safe.toObject,
  },
  spawns: [
    facingTable(0.2, 1.5),
    facingTable(-0.3, -1.5),
    facingTable(1.9, 0.5),
    facingTable(-1.9, -0.4),
    facingTable(-1.4, 1.5),
    facingTable(1.3, -1.4),
  ],
  // What goes over a wall comes straight back.
  bounds: { min: [-7, -1, -7.5], max: [7, 40, 5.5] },
});

export type DemoWorld = typeof world;
