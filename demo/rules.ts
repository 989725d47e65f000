import { combineRules } from 'handhold';
import { bow } from './stations/bow/rules.ts';
import { cards } from './stations/cards/rules.ts';
import { coin } from './stations/coin/rules.ts';
import { courtyard } from './stations/courtyard/rules.ts';
import { crag } from './stations/crag/rules.ts';
import { crate } from './stations/crate/rules.ts';
import { door } from './stations/door/rules.ts';
import { doorway } from './stations/doorway/rules.ts';
import { drones } from './stations/drones/rules.ts';
import { lift } from './stations/lift/rules.ts';
import { panel } from './stations/panel/rules.ts';
import { rifle } from './stations/rifle/rules.ts';
import { robot } from './stations/robot/rules.ts';
import { safe } from './stations/safe/rules.ts';
import { scanner } from './stations/scanner/rules.ts';
import { signpost } from './stations/signpost/rules.ts';
import { target } from './stations/target/rules.ts';
import { tennis } from './stations/tennis/rules.ts';
import { whiteboard } from './stations/whiteboard/rules.ts';

export const rules = combineRules(
  bow,
  cards,
  coin,
  courtyard,
  crag,
  crate,
  door,
  doorway,
  drones,
  lift,
  panel,
  rifle,
  robot,
  safe,
  scanner,
  signpost,
  target,
  tennis,
  whiteboard,
);
