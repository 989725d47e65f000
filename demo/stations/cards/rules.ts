import type { Rules, ServerObject, ServerPlayer, ServerRoom, Vec3 } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { TOP, turn } from '../parts.ts';
import { CARD_TABLE } from './world.ts';

type Card = ServerObject<DemoWorld, 'card'>;

const FACES = [...'♠♥♦♣'].flatMap((suit) => 'A 2 3 4 5 6 7 8 9 10 J Q K'.split(' ').map((rank) => rank + suit));
const SIDES = [0, 1, 2, 3];
/** Where the cards of one hand lie, along their side of the table. */
const HAND = [-0.17, 0, 0.17];

function dealt(room: ServerRoom<DemoWorld>): Card[] {
  return [...room.objects.values()].filter((object) => object.kind === 'card');
}

function place(side: number, along: number): Vec3 {
  const [sin, cos] = [Math.sin((side * Math.PI) / 2), Math.cos((side * Math.PI) / 2)];
  return [CARD_TABLE[0] + 0.48 * sin + along * cos, TOP + 0.005, CARD_TABLE[2] + 0.48 * cos - along * sin];
}

function discard(room: ServerRoom<DemoWorld>, isSpent: (card: Card) => boolean): void {
  for (const card of dealt(room).filter(isSpent)) card.destroy();
}

/** The side that a player's cards are on, or else the nearest one with no cards still to play. */
function sideFor(room: ServerRoom<DemoWorld>, player: ServerPlayer<DemoWorld>): number | undefined {
  const live = dealt(room).filter(({ data }) => !data.played);
  const own = live.find(({ data }) => data.owner === player.id);
  if (own) return own.data.side;
  const [x, , z] = player.head.position;
  const distance = (side: number): number => Math.hypot(place(side, 0)[0] - x, place(side, 0)[2] - z);
  const free = SIDES.filter((side) => !live.some(({ data }) => data.side === side));
  return free.sort((a, b) => distance(a) - distance(b))[0];
}

/** Makes a hand up to three cards. Those that are still to play are kept, and come back from wherever they fell. */
function deal(room: ServerRoom<DemoWorld>, player: ServerPlayer<DemoWorld>): void {
  const side = sideFor(room, player);
  if (side === undefined) return;
  discard(room, ({ data }) => data.played && (data.owner === player.id || data.side === side));
  const kept = dealt(room).filter(({ data }) => data.owner === player.id);
  const deck = FACES.filter((face) => !dealt(room).some((card) => card.private.face === face));
  for (const [i, along] of HAND.entries()) {
    const at = { position: place(side, along), rotation: turn([0, 1, 0], 90 * side) };
    const old = kept[i];
    if (old && !old.claimedBy) old.move(at);
    if (old) continue;
    const card = room.spawn('card', { ...at, data: { owner: player.id, side } });
    card.setPrivate({ face: deck.splice(Math.floor(room.random() * deck.length), 1)[0] });
    card.showTo([player.id]);
  }
}

function mayTouch({ object, player }: { object: ServerObject<DemoWorld>; player: ServerPlayer<DemoWorld> }): boolean {
  return object.kind !== 'card' || object.data.played || object.data.owner === player.id;
}

export const cards: Rules<DemoWorld> = {
  canGrab: (_room, event) => mayTouch(event),
  canInteract(room, event) {
    if (event.object.kind !== 'deck') return mayTouch(event);
    return sideFor(room, event.player) !== undefined || 'Four players have cards. Wait until one has played them all.';
  },
  onInteract(room, { object, player }) {
    if (object.kind === 'deck') deal(room, player);
    if (object.kind !== 'card') return;
    object.setData({ played: true });
    object.showTo('everyone');
  },
  onLeave: (room, { player }) => discard(room, ({ data }) => data.owner === player.id),
};
