import type { Actions } from '../../controls/actions.ts';
import type { Room } from '../../core/api.ts';
import type { Body } from './body.ts';
import type { Climber } from './climbing.ts';
import type { Cursor } from './cursor.ts';
import type { Hands } from './hands.ts';
import type { DesktopOptions } from './options.ts';
import type { Pointing } from './pointing.ts';
import type { Sketcher } from './sketching.ts';

/** What the pointer and the keys act on. */
export interface Parts {
  readonly room: Room;
  readonly options: DesktopOptions;
  readonly body: Body;
  readonly cursor: Cursor;
  readonly hands: Hands;
  readonly pointing: Pointing;
  readonly actions: Actions;
  /** Loaded only in a world with something to climb. */
  climber?: Climber;
  /** Loaded only in a world with pens or erasers. */
  sketcher?: Sketcher;
}
