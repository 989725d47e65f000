import { combineRules } from 'handhold';
import { bow } from './stations/bow/rules.ts';
import { courtyard } from './stations/courtyard/rules.ts';
import { crate } from './stations/crate/rules.ts';
import { panel } from './stations/panel/rules.ts';
import { rifle } from './stations/rifle/rules.ts';
import { target } from './stations/target/rules.ts';

export const rules = combineRules(bow, courtyard, crate, panel, rifle, target);
