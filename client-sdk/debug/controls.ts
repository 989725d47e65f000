import type { Network } from './network.ts';

/** A button that is painted on the canvas. Its box is in the panel's own units, from the top of the controls. */
export interface Control {
  readonly group: string;
  readonly text: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  isOn(): boolean;
  press(): void;
}

type Choice = Pick<Control, 'text' | 'isOn' | 'press'>;

export const PANEL_WIDTH = 400;
export const MARGIN = 16;
const LABEL_WIDTH = 68;
const ROW_HEIGHT = 30;
const GAP = 5;
const COLUMNS = 4;
export const CONTROLS_HEIGHT: number = 4 * ROW_HEIGHT + MARGIN - GAP;

export function createControls(network: Network, settings: { showGhosts: boolean }): Control[] {
  const amounts = (name: 'latencyMs' | 'jitterMs', choices: number[]): Choice[] =>
    choices.map((ms) => ({
      text: ms === 0 ? 'none' : `${ms} ms`,
      isOn: () => network[name] === ms,
      press: () => (network[name] = ms),
    }));
  let stalledMs = 0;
  const groups: Record<string, Choice[]> = {
    Latency: amounts('latencyMs', [0, 50, 100, 250]),
    Jitter: amounts('jitterMs', [0, 10, 30, 100]),
    Stall: [250, 1000, 3000, 10_000].map((ms) => ({
      text: `${ms / 1000} s`,
      isOn: () => network.stalled && stalledMs === ms,
      press(): void {
        stalledMs = ms;
        network.stall(ms);
      },
    })),
    Ghosts: [false, true].map((shown) => ({
      text: shown ? 'shown' : 'hidden',
      isOn: () => settings.showGhosts === shown,
      press: () => (settings.showGhosts = shown),
    })),
  };
  const step = (PANEL_WIDTH - 2 * MARGIN - LABEL_WIDTH + GAP) / COLUMNS;
  return Object.entries(groups).flatMap(([group, choices], row) =>
    choices.map((choice, column) => ({
      ...choice,
      group,
      x: MARGIN + LABEL_WIDTH + column * step,
      y: row * ROW_HEIGHT,
      width: step - GAP,
      height: ROW_HEIGHT - GAP,
    })),
  );
}
