import type { Room } from '../../../client-sdk/index.ts';
import { box, type Rules, type ServerRoom, type Stroke } from '../../../shared/index.ts';
import type { Feature } from './features.ts';
import { UNDONE_INK } from './sabotage.ts';

const TIP = [0, 0, -0.06];

/** One on a deck may be destroyed with it. */
const isLasting = ({ object }: Stroke): boolean => object === null || object === 'easel';

/** The rules count each stroke and each erasure in a stored secret, so one that is lost or doubled shows. */
function count(room: ServerRoom, stroke: Stroke, by: number): void {
  if (isLasting(stroke)) room.setSecret('strokes', Number(room.secrets.strokes ?? 0) + by);
}

/** Its author's key for it is no part of the public view. */
function keyOf(stroke: Stroke): number {
  const [data] = Object.getOwnPropertySymbols(stroke);
  return (stroke as never as Record<symbol, { key: number }>)[data as symbol]?.key as number;
}

/** Keeps the names of the latest strokes, and of any that comes twice. */
function note(room: ServerRoom, stroke: Stroke): void {
  const name = `${stroke.player} ${keyOf(stroke)} ${stroke.points[0]}`;
  const seen = (room.secrets.strokesSeen ?? []) as string[];
  if (seen.includes(name)) room.setSecret('strokeTwice', name);
  room.setSecret('strokesSeen', [...seen.slice(-60), name]);
}

export const PENS: Feature = {
  isOn: (seed) => seed % 7 === 5,
  odds: 20,
  build({ dice, kinds, objects, roles }) {
    const tool = { shape: box(0.03, 0.03, 0.12), grab: {} };
    const ink = { color: '#2255aa', width: 0.01 };
    for (const i of [0, 1, 2]) {
      const keys = dice.some({ ...ink, air: i > 0, touch: dice.chance(0.5) });
      kinds[`quill${i}`] = { ...tool, pen: { tip: TIP, ...keys } };
    }
    for (const i of [0, 1]) {
      const keys = dice.some({ radius: 0.3, others: dice.chance(0.8), touch: dice.chance(0.5) });
      kinds[`rubber${i}`] = { ...tool, eraser: { tip: TIP, ...keys } };
    }
    for (const [i, kind] of ['quill0', 'quill1', 'quill2', 'rubber0', 'rubber1'].entries()) {
      roles[kind] = 'fixture';
      objects[kind] = { kind, position: [-1 + 0.5 * i, 1.5, 0.9] };
    }
    kinds.easel = { shape: box(3, 1, 0.3), solid: false, canvas: true };
    roles.easel = 'fixture';
    objects.easel = { kind: 'easel', position: [0, 1.4, 0.2] };
  },
  rules: (trial) =>
    ({
      onStroke(room, { stroke }) {
        note(room, stroke);
        // Some are erased at once, so that a fault often finds an author who has yet to hear of an erased stroke.
        if (keyOf(stroke) % 2 === 0) room.erase(stroke.id);
        else count(room, stroke, 1);
        trial.count(stroke.onCanvas ? 'drawn on a canvas' : 'drawn in the air');
      },
      onErase(room, { stroke }) {
        count(room, stroke, -1);
        trial.count('erased');
      },
    }) satisfies Rules as never,
  *act(bot, dice) {
    const room = bot.room as unknown as Room;
    const tool = bot.any(({ pen, eraser }) => pen ?? eraser);
    // It carries the tool about, and works the triggers meanwhile.
    for (const waitMs of bot.carry(tool)) {
      for (const side of ['left', 'right']) room.draw(side, dice.chance(0.85));
      if (tool?.ink && tool.heldBy === room.me.id && dice.chance(0.2))
        bot.track('setInk', room.setInk(tool.id, { width: dice.pick([0.002, 0.02]) }));
      yield waitMs;
    }
    for (const side of ['left', 'right']) room.draw(side, false);
    if (dice.chance(0.2)) bot.track('erase', room.erase());
  },
  check({ fail }, server) {
    const { strokes, secrets, objects } = server;
    if (secrets.strokeTwice) fail('exactly once', `the stroke ${secrets.strokeTwice} was stored twice`);
    const counted = Number(secrets.strokes ?? 0);
    const kept = [...strokes.values()].filter(isLasting).length;
    if (kept !== counted) fail('nothing lost', `there are ${kept} strokes, and the rules counted ${counted}`);
    if ([...strokes.values(), ...[...objects.values()].map(({ ink }) => ink)].some((ink) => ink?.color === UNDONE_INK))
      fail('nothing lost', 'a rule that threw has left its ink behind');
  },
};
