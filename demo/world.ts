import { defineWorld } from 'handhold';
import { bow } from './stations/bow/world.ts';
import { courtyard } from './stations/courtyard/world.ts';
import { crate } from './stations/crate/world.ts';
import { drawer } from './stations/drawer/world.ts';
import { holster } from './stations/holster/world.ts';
import { panel } from './stations/panel/world.ts';
import { piston } from './stations/piston/world.ts';
import { rifle } from './stations/rifle/world.ts';
import { spear } from './stations/spear/world.ts';
import { target } from './stations/target/world.ts';
import { toys } from './stations/toys/world.ts';
import { valve } from './stations/valve/world.ts';

export const world = defineWorld({
  kinds: {
    ...bow.kinds,
    ...courtyard.kinds,
    ...crate.kinds,
    ...drawer.kinds,
    ...holster.kinds,
    ...panel.kinds,
    ...piston.kinds,
    ...rifle.kinds,
    ...spear.kinds,
    ...target.kinds,
    ...toys.kinds,
    ...valve.kinds,
  },
  objects: {
    ...bow.objects,
    ...courtyard.objects,
    ...crate.objects,
    ...drawer.objects,
    ...holster.objects,
    ...panel.objects,
    ...piston.objects,
    ...rifle.objects,
    ...spear.objects,
    ...target.objects,
    ...toys.objects,
    ...valve.objects,
  },
  holsters: holster.holsters,
  messages: { toClient: rifle.toClient },
  spawns: [
    [0.2, 0, 1.5],
    [-0.3, 0, -1.5],
    [1.9, 0, 0.5],
    [-1.9, 0, -0.4],
    [-1.4, 0, 1.5],
    [1.3, 0, -1.4],
  ],
  // What goes over a wall comes straight back.
  bounds: { min: [-7, -1, -7.5], max: [7, 40, 5.5] },
});

export type DemoWorld = typeof world;
