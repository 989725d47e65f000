import { defineWorld, type Json } from 'handhold';
import type { Room } from 'handhold/client';
import type { RoomView, showRoom, ViewOptions } from 'handhold/three';
import { expectTypeOf, test } from 'vitest';

test('data whose first value is `any` is read as JSON', () => {
  const world = defineWorld({ kinds: {}, objects: {}, data: { level: JSON.parse('1') } });
  expectTypeOf<Room<typeof world>['data']['level']>().toExtend<Json>();
});

test('the types read off showRoom are those of a joined room', () => {
  expectTypeOf<ReturnType<typeof showRoom>>().toEqualTypeOf<RoomView>();
  expectTypeOf<Parameters<typeof showRoom>[1]>().toEqualTypeOf<ViewOptions>();
});
