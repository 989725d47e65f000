import type { World } from '../../../shared/api/definition.ts';
import type { ButtonListener } from '../../controls/actions.ts';

/** How mouse, keyboard and touch behave. */
export interface DesktopOptions<W extends World = World> {
  /** Walking speed, in m/s. Default 2.5. */
  readonly moveSpeed?: number;
  /** Whether a double click on the floor teleports. Default true. */
  readonly teleport?: boolean;
  /** Whether a free hand catches what another player throws at you. Default true. */
  readonly autoCatch?: boolean;
  /** The kinds or tags that a click fires while they are held, as E does, in place of putting them down. */
  readonly guns?: readonly string[];
  /** Whether a touch screen gets a stick and buttons. Default true. */
  readonly touchControls?: boolean;
  readonly onButton?: ButtonListener<W>;
}
