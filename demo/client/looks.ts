import { bow } from '../stations/bow/look.ts';
import { cards } from '../stations/cards/look.ts';
import { coin } from '../stations/coin/look.ts';
import { courtyard } from '../stations/courtyard/look.ts';
import { crag } from '../stations/crag/look.ts';
import { crate } from '../stations/crate/look.ts';
import { door } from '../stations/door/look.ts';
import { doorway } from '../stations/doorway/look.ts';
import { drawer } from '../stations/drawer/look.ts';
import { drones } from '../stations/drones/look.ts';
import { holster } from '../stations/holster/look.ts';
import { lift } from '../stations/lift/look.ts';
import { movers } from '../stations/movers/look.ts';
import { panel } from '../stations/panel/look.ts';
import { piston } from '../stations/piston/look.ts';
import { rifle } from '../stations/rifle/look.ts';
import { safe } from '../stations/safe/look.ts';
import { scanner } from '../stations/scanner/look.ts';
import { signpost } from '../stations/signpost/look.ts';
import { spear } from '../stations/spear/look.ts';
import { strongroom } from '../stations/strongroom/look.ts';
import { target } from '../stations/target/look.ts';
import { tennis } from '../stations/tennis/look.ts';
import { toys } from '../stations/toys/look.ts';
import { valve } from '../stations/valve/look.ts';
import { vault } from '../stations/vault/look.ts';
import { whiteboard } from '../stations/whiteboard/look.ts';
import type { Looks } from './paint.ts';

/** A kind that is missing here is drawn plain. */
export const looks: Looks = {
  ...bow,
  ...cards,
  ...coin,
  ...courtyard,
  ...crag,
  ...crate,
  ...door,
  ...doorway,
  ...drawer,
  ...drones,
  ...holster,
  ...lift,
  ...movers,
  ...panel,
  ...piston,
  ...rifle,
  ...safe,
  ...scanner,
  ...signpost,
  ...spear,
  ...strongroom,
  ...target,
  ...tennis,
  ...toys,
  ...valve,
  ...vault,
  ...whiteboard,
};
