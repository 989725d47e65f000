import type { MechanicDefinition } from '../../mechanic.ts';
import {
  direction,
  expected,
  listOf,
  nonNegative,
  numberFrom,
  optional,
  orElse,
  positive,
  record,
  text,
  vector,
} from '../../world/fields.ts';

const embedField = record({
  tip: vector,
  minSpeed: orElse(positive, 3),
  maxAngleDeg: orElse(numberFrom(0, 180), 40),
  depth: orElse(nonNegative, 0.04),
  into: optional(listOf(text)),
});
export type Embed = ReturnType<typeof embedField>;

const damageField = record({ health: positive, minSpeed: orElse(nonNegative, 3), perSpeed: orElse(nonNegative, 1) });

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly embed: Embed | null;
    readonly damage: ReturnType<typeof damageField> | null;
  }
}

export const impactsDefinition: MechanicDefinition = {
  kind: { embed: optional(embedField), damage: optional(damageField) },
  traits({ embed, body }, path): undefined {
    if (embed && !body) expected(`${path}.body`, 'a body, for something that sticks', undefined);
    if (embed) direction(embed.tip, `${path}.embed.tip`);
  },
};
