import type { Ink, Stroke } from '../../../../shared/api/strokes.ts';
import { cellOf, MAX_STROKE_POINTS, pack } from '../../../../shared/mechanics/pens/grid.ts';
import { DEFAULT_INK, inkWith } from '../../../../shared/mechanics/pens/ink.ts';
import { finished, wholeDrawing } from '../../../../shared/mechanics/pens/replica.ts';
import { KEY_BITS, MAX_STROKES, SCALE_STEPS } from '../../../../shared/mechanics/pens/schema.ts';
import { strokeDigests, strokeNumber, strokeView } from '../../../../shared/mechanics/pens/stroke.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { hashData } from '../../../../shared/world/hash.ts';
import type { Parts } from '../../core.ts';
import type { Rows } from '../../host/storage-format.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { RequestHandler, ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import { Book, type BookParts, MAX_POINTS } from './book.ts';
import { Drawing, type DrawingParts } from './drawing.ts';
import { eraseHandler } from './erasing.ts';
import { type LuggageParts, luggageHooks, unpackLuggage } from './luggage.ts';

type PensParts = BookParts & DrawingParts & LuggageParts & Parts<'counts'>;

const asGiven = (value: unknown): unknown => value;
const strokeOptions = field.record({
  points: field.listOf(field.vector, 1, MAX_STROKE_POINTS),
  object: field.optional(field.orNull(field.text)),
  onCanvas: field.optional(field.flag),
  player: field.optional(field.orNull(field.text)),
  color: asGiven,
  width: asGiven,
});

/** Pens, erasers and the strokes that they leave. A world with none keeps any stored strokes unread. */
export function createPens(room: PensParts): ServerMechanic & { restore(rows: Rows): void } {
  const { world, scene, players, rules, changes } = room;
  const isUsed = world.mechanics.includes('pens');
  const book = new Book(room);
  const drawing = new Drawing(room, book);

  function setInk(pen: LiveObject, ink: Ink): void {
    const { color, width } = pen.view.ink as Ink;
    if (ink.color !== color || ink.width !== width) room.setObjectField(pen, 'ink', ink);
  }

  const inkHandler: RequestHandler<'setInk', { pen: LiveObject }> = {
    check({ player, request }) {
      const pen = scene.get(request.object);
      if (!pen?.kind.pen) return 'InvalidTarget';
      return isHeld(pen) && shareOf(pen.claim, player.number) ? { pen } : 'NotOwner';
    },
    allowed: ({ player, request }, { pen }) =>
      rules.ask('canSetInk', { object: pen.view, player: player.view, ink: request.ink }),
    apply: ({ request }, { pen }): undefined => void setInk(pen, request.ink),
  };

  function addStroke(options: unknown): Stroke {
    if (!isUsed) throw new TypeError('addStroke: the world has no kind with `pen`, `eraser` or `canvas`');
    const given = strokeOptions(options, 'addStroke');
    const frame = given.object === null ? null : scene.byId.get(given.object);
    if (frame === undefined) return field.expected('addStroke.object', 'the id of an object', given.object);
    const player = playerNumber(given.player);
    if (given.player !== null && !(player > 0 && player < room.counts.nextPlayer))
      field.expected('addStroke.player', 'the id of a player who has been in this room', given.player);
    const onCanvas = given.onCanvas ?? !!frame?.kind.canvas;
    if (onCanvas && !frame) field.expected('addStroke.onCanvas', 'false, since there is no object', onCanvas);
    const scale = Math.round((frame?.scale ?? 1) * SCALE_STEPS) / SCALE_STEPS;
    const width = typeof given.width === 'number' ? given.width * scale : given.width;
    const ink = inkWith(DEFAULT_INK, { color: given.color, width }, 'addStroke');
    for (const point of given.points)
      field.vector(
        point.map((part) => part * scale),
        'addStroke.points',
      );
    const count = given.points.length;
    const refusal = book.refusal({ player, address: null, count }, drawing.promised);
    if (refusal)
      throw new RangeError(
        `${refusal}: a room holds ${MAX_STROKES} strokes and ${MAX_POINTS} points, and a player a quarter of each`,
      );
    const packed = pack(given.points.map((point) => cellOf(point, scale)));
    const key = hashData(`${ink.color} ${ink.width} ${packed}`) % 2 ** KEY_BITS;
    const header = { player, key, object: frame?.index ?? null, onCanvas, scale, ink };
    const entry = book.add((number) => ({ ...header, number, count, packed }), null);
    changes.event({ type: 'strokes', strokes: [entry] });
    return entry.view;
  }

  function eraseOn({ index }: LiveObject): void {
    if (book.hasStrokesOn(index)) book.eraseWhere(({ object }) => object === index);
  }

  const cutShort = ({ number }: LivePlayer): void => drawing.cutShort(({ start }) => start.player === number);

  const api: ServerMechanic = {
    ...luggageHooks(room, book, drawing),
    requests: { draw: drawing.handler, erase: eraseHandler(room, book), setInk: inkHandler },
    roomApi: {
      strokes: book.views,
      addStroke,
      erase(id): void {
        const entry = book.entries.get(strokeNumber(field.text(id, 'erase')));
        if (entry) book.erase([entry]);
      },
      clearStrokes(filter): void {
        if (filter === undefined) book.discardKeptAside();
        else field.callback()(filter, 'clearStrokes');
        const chosen = [...book.entries.values()].filter(({ view }) => !filter || filter(view));
        const open = [...drawing.drafts.values()].filter(
          (draft) => !filter || filter(strokeView(world, finished(draft, 0))),
        );
        book.erase(chosen.filter(({ number }) => book.entries.has(number)));
        drawing.discard(open);
      },
    },
    objectApi: {
      setInk(pen, ink): void {
        settingsOf(pen, 'pen', 'setInk');
        setInk(pen, inkWith(pen.view.ink as Ink, ink, 'setInk'));
      },
    },
  };
  if (!isUsed) return { ...api, restore(): void {} };

  return {
    ...api,
    restore: (rows) => book.restore(rows),
    digests: () => strokeDigests(book.entries.values()),
    snapshot: (kept) => wholeDrawing(book.entries.values(), drawing.drafts.values(), kept),
    onSpawn: (object) => object.luggage && unpackLuggage(room, book, object, drawing.promised),
    onConnect(player): void {
      cutShort(player);
      drawing.allowResends(player);
      for (const object of scene.objects.values())
        if (object.luggage) unpackLuggage(room, book, object, drawing.promised);
    },
    onDrop: cutShort,
    onLeave: cutShort,
    onPoses: (player) => drawing.followPoses(player),
    onClaimChange: (pen) =>
      drawing.cutShort(
        ({ start, hand }) => start.pen === pen.index && players.get(start.player)?.sources[hand]?.held !== pen,
      ),
    onDestroy(object): void {
      for (const [slot, { start }] of drawing.drafts) if (start.object === object.index) drawing.drafts.delete(slot);
      eraseOn(object);
    },
    beforeReset(): readonly LiveObject[] {
      drawing.discard([...drawing.drafts.values()]);
      book.eraseWhere(({ object }) => object === null);
      return [];
    },
    onReset: eraseOn,
    beforeSleep: () => drawing.cutShort(() => true),
  };
}
