import type { MechanicSchema } from '../../mechanic.ts';
import { fixed, index, nullable, point, struct, type Values } from '../../wire/codecs.ts';

const records = { impact: struct({ object: index, other: index, position: point, speed: fixed(100) }) };

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    health: number | null;
  }
}

export const impactsSchema: MechanicSchema = {
  records,
  objectFields: {
    health: { initial: ({ kind }) => kind.damage?.health ?? null, codec: nullable(fixed(1000)), lifetime: 'stored' },
  },
  objectView: { health: (object) => object.health },
};
