import type { KindName, RoomObject } from 'handhold';
import type { Room } from 'handhold/client';
import { type HudWords, hudWords } from 'handhold/three';
import { STOPS, type Stop } from '../stations/signpost/world.ts';
import type { DemoWorld } from '../world.ts';

type ByKind = { readonly [Kind in KindName<DemoWorld>]?: string };

/** What else to do with each kind once it is in the hand. */
const ADVICE: ByKind = {
  die: '[R] adds your other hand, then the wheel of a mouse stretches it',
  crate: '[R] adds your other hand · hold [Click] to smash it',
  lantern: 'Pull it aside and let it swing',
  cart: 'Walk to wheel it along',
  sofa: 'Drag it, or point higher to lift it with a friend',
  spear: 'Hold [Click] to throw it at the target',
  bow: '[Q] changes hands, so that you can draw the string',
  arrow: 'Point at the orange knot on the bow to nock it',
  piston: 'Take it to the cylinder',
  key: 'Take it to the strong door, on the right of the vault',
  marker: 'Point at the whiteboard to draw',
  sponge: 'Point at the whiteboard to erase',
  mallet: '[H] puts it in your holster, and takes it out again',
};

const DRAGGING: ByKind = {
  string: 'Draw it back, turn to aim, and let go',
  valve: 'Turn it clockwise',
  drawer: 'Pull it out or push it in',
};

/** The phrases in which the demo knows better than the library. */
export function demoWords(room: Room<DemoWorld>): HudWords<DemoWorld> {
  const hasBow = (): boolean => room.objects.get('bow')?.heldBy === room.me.id;
  function drawing(): string {
    const nocked = [...room.objects.values()].some(({ attachedTo }) => attachedTo === 'string');
    return `${nocked ? '[Drag] the orange knot back and let go' : 'Take an arrow to the string'} · [X] lets go of the bow`;
  }

  function adviceOn(object: RoomObject<DemoWorld> | undefined): string | undefined {
    if (object?.kind !== 'card') return object && ADVICE[object.kind];
    return object.data.played ? 'Everyone can see this card' : 'Only you can see this card until [E] plays it';
  }

  function ifAnothersCard(object: RoomObject<DemoWorld> | undefined): string | undefined {
    const isAnothers = object?.kind === 'card' && !object.data.played && object.data.owner !== room.me.id;
    return isAnothers ? 'That is another player’s card' : undefined;
  }

  function dealing(): string {
    const cards = [...room.objects.values()].filter((object) => object.kind === 'card');
    const mine = cards.filter(({ data }) => data.owner === room.me.id);
    const unplayed = mine.filter(({ data }) => !data.played).length;
    if (unplayed === 0) return '[Click] deals you three cards';
    return unplayed < mine.length
      ? '[Click] replaces the cards that you have played'
      : '[Click] lays your cards out again';
  }

  return {
    take: ({ object }) => ifAnothersCard(object),
    press({ object }): string | undefined {
      if (object?.kind === 'slat') return `[Click] takes you to the ${STOPS[object.id as Stop].name.toLowerCase()}`;
      return object?.kind === 'deck' ? dealing() : undefined;
    },
    put({ object }): string | undefined {
      const advice = adviceOn(object);
      return advice && `${advice} · [Click] puts it down`;
    },
    toss: ({ object }) => adviceOn(object),
    climb: ({ object }) =>
      object?.kind === 'trolley' ? '[Click] takes hold, and rides the zip line' : '[Click] climbs the wall',
    tooFarToClimb: ({ object }) =>
      object?.kind === 'trolley' ? 'Take the trolley from the top of the wall' : undefined,
    fire: `${hudWords.fire} · [R] adds your other hand`,
    swing: '[E] serves to you · hold [Click] to return the ball · [X] lets go',
    drag: ({ object }) => (object?.kind === 'string' && hasBow() ? drawing() : undefined),
    dragging: ({ object }) => object && DRAGGING[object.kind],
    otherHand: ({ object }) => (object?.kind === 'bow' ? drawing() : undefined),
    ConditionFailed: ({ object }) =>
      object?.kind === 'strongDoor' && object.state === 'locked'
        ? 'This door needs the key from the glass case.'
        : 'Something is between you and {object}.',
    NoActionForState: ({ object }) => (object?.kind === 'door' ? 'The door is open. The lever shuts it.' : undefined),
    Unavailable: ({ object, request }) =>
      object?.kind === 'door' && request === 'use' ? 'The door is bolted. Push the lever up.' : ifAnothersCard(object),
    NoTarget: 'There is no drone in sight.',
    useEnded: ({ object }) => (object?.kind === 'safe' ? 'You left the safe, so its keypad closed.' : undefined),
  };
}
