import { box, defineRules, defineWorld } from 'handhold';

export const DECK = 2.4;
export const RISE = 2;
export const BAG = 0.1;
export const CRATE = 0.2;
const RIDE_MS = 8000;

/** Adds a lift with a crate and some bags on it, and zones up its shaft. `deck` is the middle of its top. */
export function liftGame(level, deck: number[]) {
  const on = (x: number, y: number, z: number) => [deck[0] + x, deck[1] + y, deck[2] + z];
  const bags = Array.from({ length: 16 }, (_, i) => [
    `bag${i}`,
    { kind: 'bag', position: on(0.25 * (i % 4) - 0.375, BAG / 2, 0.25 * (i >> 2) - 0.375) },
  ]);
  const world = defineWorld({
    kinds: {
      ...level.kinds,
      lift: {
        shape: box(DECK, 0.1, DECK),
        handle: { type: 'slider', axis: [0, 1, 0], range: [0, RISE] },
        carries: true,
      },
      crate: { shape: box(CRATE, CRATE, CRATE), body: { mass: 20 } },
      bag: { shape: box(BAG, BAG, BAG), body: { mass: 0.1, friction: 1, restitution: 0 }, grab: {} },
      storey: { shape: box(6, 2, 6), zone: { tags: ['crate'] } },
      hatch: { shape: box(6, 1.2, 6), zone: { tags: ['crate'], players: false } },
    },
    objects: {
      ...level.objects,
      ...Object.fromEntries(bags),
      lift: { kind: 'lift', position: on(0, -0.05, 0) },
      crate: { kind: 'crate', position: on(0.95, CRATE / 2, 0.95) },
      // Riders leave these feet last. A head that bobs at a zone's lower edge would rightly cross it many times.
      lower: { kind: 'storey', position: on(0, -0.4, 0) },
      upper: { kind: 'storey', position: on(0, 0.8, 0) },
      hatch: { kind: 'hatch', position: on(0, 1, 0) },
    },
    spawns: [on(-0.3, 0, 0), on(0.3, 0, 0)],
    data: { crossings: [], throws: {}, arrivals: 0 },
    messages: { toServer: { up: {} } },
  });
  const note =
    (verb: string) =>
    (room, { zone, player, object }) =>
      room.setData({ crossings: [...room.data.crossings, `${(player ?? object).id} ${verb} ${zone.id}`] });
  const rules = defineRules(world, {
    onEnter: note('entered'),
    onExit: note('left'),
    onRelease(room, { object, reason, linear }) {
      if (reason === 'Released') room.setData({ throws: { ...room.data.throws, [object.id]: Math.hypot(...linear) } });
    },
    onTravel(room, { travel }) {
      if (travel === RISE) room.setData({ arrivals: room.data.arrivals + 1 });
    },
    messages: { up: (room) => room.objects.get('lift').setTravel(RISE, RIDE_MS) },
  });
  return { world, rules };
}
