import { defineRules, type Rules } from 'handhold';
import { bow } from './stations/bow/rules.ts';
import { courtyard } from './stations/courtyard/rules.ts';
import { crate } from './stations/crate/rules.ts';
import { panel } from './stations/panel/rules.ts';
import { rifle } from './stations/rifle/rules.ts';
import { target } from './stations/target/rules.ts';
import { type DemoWorld, world } from './world.ts';

type Rule = (room: unknown, event: unknown) => unknown;

/** Every station hears each event, and any one of them can refuse. */
function combine(stations: readonly Rules<DemoWorld>[]): Rules<DemoWorld> {
  const combined: Record<string, Rule> = {};
  const messages = {};
  for (const { messages: handlers, ...station } of stations) {
    Object.assign(messages, handlers);
    for (const [name, rule] of Object.entries(station as Record<string, Rule>)) {
      const earlier = combined[name];
      combined[name] = earlier ? (room, event): unknown => earlier(room, event) !== false && rule(room, event) : rule;
    }
  }
  return { ...combined, messages };
}

export const rules = defineRules(world, combine([bow, courtyard, crate, panel, rifle, target]));
