import type { Room } from '../core/api.ts';
import { internalsOf } from '../internals.ts';
import { type Control, createControls } from './controls.ts';
import { createElement } from './element.ts';
import { findGhosts, type Ghost } from './ghosts.ts';
import { type Network, SlowNetwork } from './network.ts';
import { Panel } from './panel.ts';
import { type Report, Reporter } from './report.ts';

/** Where the overlay goes. */
export interface OverlayOptions {
  /** Default `document.body`. Null keeps it off the page. */
  readonly parent?: Element | null;
}

/** A room's debug overlay. */
export interface Overlay {
  /** Call every frame, after the room's update. Returns true if the canvas has been painted again. */
  update(): boolean;
  /** While false, nothing is shown or painted. Refusals are still kept, and added delays go on. */
  visible: boolean;
  /** The whole panel, for a texture. Its size never changes. */
  readonly canvas: HTMLCanvasElement;
  /** What is on the page. */
  readonly element: HTMLElement;
  /** Presses the control at a point of the canvas, from 0 to 1 from its top left. False if there is none. */
  press(u: number, v: number): boolean;
  readonly network: Network;
  /** Read four times a second. */
  readonly report: Report;
  /** As of the last `update`, for an engine to draw. */
  readonly ghosts: readonly Ghost[];
  showGhosts: boolean;
  /** Takes it off the page, and gives the connection back its own speed. */
  dispose(): void;
}

const PAINT_MS = 250;

/** Shows the state of a room's connection, sources and claims, with controls that make the network worse. */
export function openOverlay(room: Room, options: OverlayOptions = {}): Overlay {
  const { parent = document.body } = options;
  const { client, conditions } = internalsOf(room);
  const network = new SlowNetwork(conditions);
  const reporter = new Reporter(room, client);
  const settings = { showGhosts: true };
  const controls = createControls(network, settings);
  const panel = new Panel(client.me.sources.length, client.world.voice !== null, controls);
  const element = createElement(panel, controls, press);
  parent?.append(element);
  let report = reporter.read();
  let ghosts: readonly Ghost[] = [];
  let dueMs = 0;
  let open = true;

  function press(control: Control): void {
    control.press();
    dueMs = 0;
  }

  return {
    canvas: panel.canvas,
    element,
    network,
    get report(): Report {
      return report;
    },
    get ghosts(): readonly Ghost[] {
      return ghosts;
    },
    get showGhosts(): boolean {
      return settings.showGhosts;
    },
    set showGhosts(shown: boolean) {
      settings.showGhosts = shown;
    },
    get visible(): boolean {
      return open && !element.hidden;
    },
    set visible(visible: boolean) {
      element.hidden = !visible;
      dueMs = 0;
    },
    update(): boolean {
      const visible = open && !element.hidden;
      if (visible || ghosts.length > 0) ghosts = visible && settings.showGhosts ? findGhosts(client) : [];
      const nowMs = performance.now();
      if (nowMs < dueMs) return false;
      dueMs = nowMs + PAINT_MS;
      report = reporter.read();
      if (visible) panel.paint(report);
      return visible;
    },
    press(u: number, v: number): boolean {
      const control = panel.controlAt(u, v);
      if (control) press(control);
      return control !== undefined;
    },
    dispose(): void {
      if (!open) return;
      open = false;
      element.remove();
      reporter.dispose();
      network.dispose();
    },
  };
}
