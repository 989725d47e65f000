import { defineWorld, sphere } from 'handhold';
import {
  RoomScene,
  useObject,
  useObjects,
  usePlayers,
  useRoom,
  useRoomData,
  useRoomEvent,
  useWatchedRoom,
} from 'handhold/react';
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { expect, expectTypeOf, test } from 'vitest';

const world = defineWorld({
  kinds: { orb: { shape: sphere(0.1), data: { charge: 0 } }, rock: { shape: sphere(1) } },
  objects: { orb: { kind: 'orb', position: [0, 1, 0] } },
  data: { round: 1 },
  playerData: { score: 0 },
});

test('the hooks and the scene are typed from the world', () => {
  function Page(): string {
    const { room, status } = useRoom(world, '/rooms/a');
    const watched = useWatchedRoom(world, '/rooms/a').room;
    expectTypeOf(useRoomData(room)?.round).toEqualTypeOf<number | undefined>();
    expectTypeOf(usePlayers(watched)[0]?.data.score).toEqualTypeOf<number | undefined>();
    expectTypeOf(useObject(room, 'orb')?.data.charge).toEqualTypeOf<number | undefined>();
    expectTypeOf(useObjects(room, 'orb')[0]?.data.charge).toEqualTypeOf<number | undefined>();
    // @ts-expect-error There is no such object.
    useObject(room, 'obr');
    // @ts-expect-error There is no such kind.
    useObjects(room, 'obr');
    // @ts-expect-error A snapshot has no pose.
    useObject(room, 'orb')?.position;
    useRoomEvent(room, 'grabbed', ({ source }) => expectTypeOf(source).toEqualTypeOf<'left' | 'right'>());
    void (() => [
      RoomScene({ room, meshes: { orb: ({ data }) => data.charge, rock: null } }),
      RoomScene({ room: watched, ref: (view) => void view?.following }),
      // @ts-expect-error There is no such kind.
      RoomScene({ room, meshes: { obr: null } }),
    ]);
    return status;
  }
  expect(renderToString(createElement(Page))).toBe('joining');
});
