import type { World } from '../../../shared/api/definition.ts';
import type { KindName } from '../../../shared/api/names.ts';
import type { CloseReason, Refusal } from '../../../shared/api/reasons.ts';
import type { Player, RoomObject } from '../../../shared/api/views.ts';
import type { RoomEvents } from '../../core/api-events.ts';

const REFUSALS = {
  Cooldown: '',
  InvalidTarget: 'There is nothing there.',
  InvalidPose: 'Your hand is behind a wall, or out of sight.',
  HandBusy: 'That hand is full.',
  Claimed: '{player} has {object}.',
  NotReachable: 'You can’t reach {object} from here.',
  Unavailable: 'You can’t do that with {object} now.',
  Disconnected: 'You are offline.',
  ObjectInvalid: 'There is nothing to use here.',
  NotUsable: 'You can’t use {object} now.',
  Occupied: '{player} is using {object}.',
  NoActionForState: 'There is nothing to do with {object} now.',
  BadSide: 'Go round to the other side of {object}.',
  OutOfRange: 'Go closer to {object}.',
  BadAngle: 'Turn to face {object}.',
  ConditionFailed: 'You can’t use {object} yet.',
  HoldTooShort: 'Keep holding until the bar is full.',
  NotOwner: 'You are no longer using {object}.',
  NoTarget: 'There is no target in sight.',
  TooManyStrokes: 'You have drawn all that one player may. Erase something first.',
  TooMuchDrawn: 'This room holds no more drawing. Erase something first.',
} satisfies Record<Refusal, string>;

const FAULT = 'Something went wrong with the connection. Reload the page to join again.';
const UPDATING = 'The game is being updated. Reload the page in a few minutes.';

const CLOSINGS = {
  Left: 'You have left the room.',
  Unreachable: 'The room can’t be reached. Check your connection, and reload the page.',
  ClientOutOfDate: 'The game has been updated. Reload the page.',
  ServerOutOfDate: UPDATING,
  WorldMismatch: UPDATING,
  NotFound: 'There is no such room.',
  HostLeft: 'The host has left, so the room has closed.',
  Unauthorized: 'You don’t have permission to join this room.',
  ForbiddenOrigin: 'This room can’t be joined from this site.',
  InvalidName: 'That name can’t be used. Choose another.',
  RoomFull: 'The room is full.',
  Refused: 'The room did not let you in.',
  Kicked: 'You were removed from the room. {text}',
  Replaced: 'You have joined this room from another window.',
  Transferred: 'You have gone to another room.',
  Malformed: FAULT,
  MessageTooLarge: FAULT,
  TooManyMessages: FAULT,
  StorageUnreadable: 'This room’s saved state can’t be read. Try another room.',
} satisfies Record<CloseReason, string>;

/**
 * Everything that the HUD and the touch controls say, in English. `{object}`, `{target}`, `{player}` and `{text}` are
 * filled in. A key is named in square brackets as on a desktop, and is shown as the player's own device has it.
 */
export const hudWords = {
  ...REFUSALS,
  teleportRefused: 'You can’t go there.',
  drawRefused: 'That line could not be drawn.',
  nothingToUndo: 'There is nothing to undo.',
  busy: 'You are using {object} already.',

  take: '[Click] takes {object}',
  takeOffer: '{player} offers you {object} · [Click] takes it',
  drag: '[Drag] moves {object}',
  dragWithBothHands: '[Drag] with both hands moves {object}',
  dragging: 'Move {object}, then let go',
  press: '[Click] presses {object}',
  climb: '[Click] climbs {object}',
  tooFarToClimb: 'Go closer to climb {object}',
  climbOn: '[Click] higher, lower or to one side to climb · [X] lets go',
  climbing: '[X] lets go',
  sit: '[Click] sits on {object}',
  sitting: '[WASD] gets you up',
  sittingWithoutStick: 'Step away from {object} to get up',
  use: '{key} · {text}',
  hold: 'Hold {key} · {text}',
  useText: 'Use {object}',
  put: '[Click] puts {object} down · hold to throw',
  toss: '[Click] tosses {object} · hold to throw harder · [G] lets others take it',
  seat: '[Click] puts {object} in {target}',
  tooFarToSeat: 'Go closer to put {object} in {target}',
  handsFull: 'Put {object} down to move {target} · [X] lets go',
  fire: '[Click] fires {object} · [X] lets go',
  swing: 'Hold [Click] to hit the ball towards the cursor · [X] lets go',
  draw: '[Drag] draws · [C] undoes · [X] lets go',
  erase: '[Drag] erases · [C] undoes · [X] lets go',
  tooFarToDraw: 'Go closer to {target}',
  drawInHeadset: '[E] draws · [C] undoes',
  eraseInHeadset: '[E] erases · [C] undoes',
  offering: 'You are offering {object} · [G] keeps it',
  otherHand: 'Your other hand has {object} · [Q] changes hands · [X] lets go',
  lock: '[V] locks on to {object}',
  lockPlayer: '[V] locks on to {player}',
  locked: '[V] lets go of the lock',
  lockedAmongMany: '[]] switches targets · [V] lets go of the lock',

  gripPassed: '{player} took {object}.',
  gripUntracked: 'You let go of {object}, because the game lost track of your hand.',
  gripDisconnected: 'You let go of {object} while the connection was down.',
  gripEnded: 'You are no longer holding {object}.',
  useIdle: 'You stopped using {object}, because you were still for so long.',
  useTimedOut: 'Your time at {object} ran out.',
  useDisconnected: 'You stopped using {object}, because the connection was lost.',
  useEnded: 'You are no longer using {object}.',
  playerJoined: '{player} is here.',
  playerLeft: '{player} has left.',
  recording: 'Recording',

  ...CLOSINGS,
  reconnecting: 'The connection was lost. Trying again…',
  resumed: 'You are back.',
  /** In a headset. On a page, `voice.problem` has the words. */
  SoundBlocked: 'Pull a trigger or pinch to hear the others.',
  seatLost: 'You were away for too long, and have joined again.',

  alignPoint: 'Point at the middle of your table, and pull a trigger, pinch or tap.',
  alignTouch: 'Put a ring on the middle of your table, and pull that trigger or pinch.',
  alignFirst: 'Put a ring on the first point, and pull that trigger or pinch.',
  alignSecond: 'Now do the same at the second point.',
  astray: 'You have walked out of the game. Go back to use your hands.',

  /** For a kind that is not in `names`. `{text}` is the kind's own name, split into words. */
  object: 'the {text}',
  unknownObject: 'that',
  unknownPlayer: 'Someone else',

  'mouse Click': 'Click',
  'mouse Drag': 'Drag',
  'touch Click': 'Tap',
  'touch Drag': 'Drag',
  'touch C': 'Undo',
  'touch E': 'Use',
  'touch G': 'Offer',
  'touch H': 'Holster',
  'touch Q': 'Swap',
  'touch R': 'Two hands',
  'touch V': 'Lock',
  'touch WASD': 'Stick',
  'touch X': 'Drop',
  'touch ]': 'Next',
  flyUp: 'Up',
  flyDown: 'Down',
  'controllers Click': 'Grip',
  'controllers Drag': 'Grip',
  'controllers C': 'Stick press',
  'controllers E': 'Trigger',
  'controllers G': 'A or X',
  'controllers V': 'B or Y',
  'controllers WASD': 'Left stick',
  'controllers ]': 'Right stick',
  'hands Click': 'Pinch',
  'hands Drag': 'Pinch',
  'hands E': 'Pinch',
};

export type Phrase = keyof typeof hudWords;

/** What a phrase is about. */
export interface Subject<W extends World = World> {
  readonly object?: RoomObject<W> | undefined;
  /** What `object` is brought to. */
  readonly target?: RoomObject<W> | undefined;
  readonly player?: Player<W> | undefined;
  /** For a refusal, what was asked. */
  readonly request?: RoomEvents['rejected']['request'];
  readonly text?: string;
  readonly key?: string;
}

/** Replacements for any of `hudWords`. A function may return nothing, for the usual words. An empty string says nothing. */
export type HudWords<W extends World = World> = {
  readonly [Name in Phrase]?: string | ((subject: Subject<W>) => string | undefined);
};

/** How a game words things. */
export interface Wording<W extends World = World> {
  readonly words?: HudWords<W>;
  /** What each kind is called in a sentence, such as `the brass key`. */
  readonly names?: { readonly [Kind in KindName<W>]?: string };
}

export type Say = (phrase: Phrase, subject?: Subject) => string;

/** A key's name in square brackets. A word joiner after the bracket, which cannot be seen, marks it as mere text. */
export const KEY: RegExp = /\[(?!\u2060)(.[^\]]*)\]/g;

export function speaker({ words = {}, names = {} }: Wording): Say {
  for (const phrase of Object.keys(words)) {
    if (!Object.hasOwn(hudWords, phrase)) throw new RangeError(`words: hudWords has no ${JSON.stringify(phrase)}`);
  }

  function nameOf(object: RoomObject | undefined): string {
    if (!object) return say('unknownObject');
    const text = object.kind.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase();
    return (Object.hasOwn(names, object.kind) && names[object.kind]) || say('object', { object, text });
  }

  function say(phrase: Phrase, subject: Subject = {}): string {
    const given = words[phrase];
    const template = (typeof given === 'function' ? given(subject) : given) ?? hudWords[phrase];
    return template.replace(/\{(object|target|player|text|key)\}/g, (_, name: keyof Omit<Subject, 'request'>) => {
      if (name === 'object' || name === 'target') return nameOf(subject[name]);
      if (name === 'player') return subject.player?.name.replaceAll('[', '[\u2060') || say('unknownPlayer');
      return subject[name] ?? '';
    });
  }
  return say;
}

/** Plain words for a `JoinError` or a `closed` event. Any other error gives its own message. */
export function explainError(error: unknown, words: HudWords = {}): string {
  const { reason = '', message = String(error) }: { reason?: string; message?: string } = Object(error);
  return Object.hasOwn(CLOSINGS, reason)
    ? speaker({ words })(reason as CloseReason, { text: message }).trim()
    : message;
}
