import type { SourceLimits } from '../../shared/world/limits.ts';
import { Brush, COLORS } from './brush.ts';
import { CONTROLS_HEIGHT, type Control, MARGIN, PANEL_WIDTH } from './controls.ts';
import type { Report } from './report.ts';

const PIXELS_PER_UNIT = 2;
const LINE = 19;
const HEADING = 27;
const TOP = 114;
const LIST_LINES = 3;
const VOICE_LINES = 2;
const GRAPH_POINTS = 60;
const RIGHT = PANEL_WIDTH - MARGIN;
const { dim, accent, good, warn, bad } = COLORS;

const duration = (ms: number): [string, string] => [ms.toFixed(0), 'ms'];
const rate = (bytes: number): [string, string] =>
  bytes < 1000 ? [bytes.toFixed(0), 'B/s'] : [(bytes / 1000).toFixed(1), 'kB/s'];
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const age = (ms: number): string => (ms < 60_000 ? `${Math.floor(ms / 1000)} s` : `${Math.floor(ms / 60_000)} min`);

const FIGURES = [
  ['Round trip', 'roundTripMs', duration],
  ['Interp. delay', 'interpolationDelayMs', duration],
  ['Down', 'bytesDownPerSecond', rate],
  ['Up', 'bytesUpPerSecond', rate],
] as const;

const SOURCE_LIMITS: readonly [string, keyof SourceLimits, string][] = [
  ['reach', 'maxOriginDistance', ' m'],
  ['cooldown', 'minActionIntervalMs', ' ms'],
  ['timeout', 'poseTimeoutMs', ' ms'],
  ['throw', 'maxThrowSpeed', ' m/s'],
  ['spin', 'maxAngularSpeedDeg', '°/s'],
];

/** Paints reports on a canvas whose size never changes, as a texture needs. */
export class Panel {
  readonly canvas: HTMLCanvasElement = document.createElement('canvas');
  readonly height: number;
  readonly controlsTop: number;
  readonly #context = this.canvas.getContext('2d') as CanvasRenderingContext2D;
  readonly #brush = new Brush(this.#context);
  readonly #controls: readonly Control[];
  readonly #graphs: number[][] = FIGURES.map(() => []);
  readonly #hasVoice: boolean;
  #y = 0;

  constructor(sourceCount: number, hasVoice: boolean, controls: readonly Control[]) {
    this.#controls = controls;
    this.#hasVoice = hasVoice;
    const voiceHeight = hasVoice ? HEADING + VOICE_LINES * LINE : 0;
    this.controlsTop = TOP + 5 * HEADING + (2 * sourceCount + 1 + 2 * LIST_LINES) * LINE + voiceHeight + 2;
    this.height = this.controlsTop + CONTROLS_HEIGHT;
    this.canvas.width = PANEL_WIDTH * PIXELS_PER_UNIT;
    this.canvas.height = this.height * PIXELS_PER_UNIT;
    this.#context.scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT);
  }

  /** `u` and `v` run from 0 to 1, from the top left. */
  controlAt(u: number, v: number): Control | undefined {
    const [atX, atY] = [u * PANEL_WIDTH, v * this.height - this.controlsTop];
    return this.#controls.find(
      ({ x, y, width, height }) => atX >= x && atX <= x + width && atY >= y && atY <= y + height,
    );
  }

  paint(report: Report): void {
    this.#context.clearRect(0, 0, PANEL_WIDTH, this.height);
    this.#brush.box(0, 0, PANEL_WIDTH, this.height, 14, COLORS.panel);
    this.#paintTitle(report);
    this.#paintFigures(report);
    this.#y = TOP;
    this.#paintSources(report);
    this.#paintLimits(report);
    this.#paintClaims(report);
    this.#paintRefusals(report);
    if (this.#hasVoice) this.#paintVoice(report);
    this.#paintControls();
  }

  /** Moves down by a line, and returns its middle. */
  #line(): number {
    this.#y += LINE;
    return this.#y - LINE / 2;
  }

  #heading(text: string, note = ''): number {
    this.#y += HEADING;
    const y = this.#y - 9;
    this.#brush.text(text, MARGIN, y, { color: accent, size: 11, bold: true });
    this.#brush.text(note, RIGHT, y, { color: dim, size: 11, align: 'right' });
    return y;
  }

  #list<Item>(items: readonly Item[], paintItem: (item: Item, y: number) => void): void {
    for (let i = 0; i < LIST_LINES; i++) {
      const [item, y] = [items[i], this.#line()];
      if (item) paintItem(item, y);
      else if (i === 0) this.#brush.text('none', MARGIN, y, { color: dim });
    }
  }

  #paintTitle({ status, players, objects }: Report): void {
    const brush = this.#brush;
    brush.dot(MARGIN + 4, 24, status === 'connected' ? good : status === 'closed' ? bad : warn);
    brush.text(status.charAt(0).toUpperCase() + status.slice(1), MARGIN + 15, 24, { size: 15, bold: true });
    const counts = `${counted(players, 'player')} · ${counted(objects, 'object')}`;
    brush.text(counts, RIGHT, 24, { color: dim, size: 12, align: 'right' });
  }

  #paintFigures(report: Report): void {
    const brush = this.#brush;
    const step = (RIGHT - MARGIN + 6) / FIGURES.length;
    for (const [i, [label, name, format]] of FIGURES.entries()) {
      const values = this.#graphs[i] as number[];
      if (values.push(report[name]) > GRAPH_POINTS) values.shift();
      const x = MARGIN + i * step;
      const [value, unit] = format(report[name]);
      brush.box(x, 42, step - 6, TOP - 42, 8, COLORS.tile);
      brush.text(label, x + 7, 55, { color: dim, size: 11 });
      const width = brush.text(value, x + 7, 74, { size: 18, bold: true });
      brush.text(unit, x + width + 10, 76, { color: dim, size: 11 });
      brush.graph(values, x + 7, TOP - 7, step - 20, 20);
    }
  }

  #paintSources({ sources }: Report): void {
    const brush = this.#brush;
    this.#heading('SOURCES');
    for (const { name, validity, held, focus } of sources) {
      const y = this.#line();
      const color =
        validity === 'valid' ? good : validity === 'out of reach' || validity === 'behind a wall' ? bad : dim;
      brush.text(name, MARGIN, y, { width: 62 });
      brush.dot(MARGIN + 72, y, color);
      brush.text(validity, MARGIN + 82, y, { color });
      const doing = held ? `holds ${held}` : focus ? `focus on ${focus}` : '';
      brush.text(doing, RIGHT, y, { color: held ? COLORS.text : dim, align: 'right', width: 170 });
    }
  }

  #paintLimits({ sources, limits }: Report): void {
    const brush = this.#brush;
    const edge = (column: number): number => RIGHT - (SOURCE_LIMITS.length - 1 - column) * 64;
    const top = this.#heading('LIMITS');
    for (const [column, [label]] of SOURCE_LIMITS.entries()) {
      brush.text(label, edge(column), top, { color: dim, size: 11, align: 'right' });
    }
    for (const source of sources) {
      const y = this.#line();
      brush.text(source.name, MARGIN, y, { width: 62 });
      for (const [column, [, name, unit]] of SOURCE_LIMITS.entries()) {
        const color = source.limits[name] === limits[name] ? COLORS.text : warn;
        brush.text(`${Number(source.limits[name].toFixed(2))}${unit}`, edge(column), y, {
          color,
          size: 12,
          align: 'right',
        });
      }
    }
    const move = limits.maxMoveSpeed === Infinity ? 'free' : `${limits.maxMoveSpeed} m/s`;
    const rest = `touch ${limits.nearRadius} m · ray ${limits.rayReach} m · move ${move} · rewind ${limits.maxRewindMs} ms`;
    brush.text(rest, MARGIN, this.#line(), { color: dim, size: 12, width: RIGHT - MARGIN });
  }

  #paintClaims({ claims }: Report): void {
    const brush = this.#brush;
    this.#heading('CLAIMS', claims.length > LIST_LINES ? `and ${claims.length - LIST_LINES} more` : '');
    this.#list(claims, ({ object, player, own, by, pending }, y) => {
      brush.text(object, MARGIN, y, { width: 112 });
      brush.text(own ? 'you' : player, MARGIN + 120, y, { color: own ? good : COLORS.text, width: 104 });
      const how = pending ? `${by}, ${pending}` : by;
      brush.text(how, RIGHT, y, { color: pending ? warn : dim, align: 'right', width: 140 });
    });
  }

  #paintRefusals({ refusals }: Report): void {
    const brush = this.#brush;
    this.#heading('LAST REFUSALS');
    this.#list(refusals, ({ request, reason, source, target, ageMs }, y) => {
      brush.text(reason, MARGIN, y, { color: bad, width: 116 });
      brush.text(`${request}${target ? ` ${target}` : ''}${source ? `, ${source}` : ''}`, MARGIN + 120, y, {
        width: 196,
      });
      brush.text(age(ageMs), RIGHT, y, { color: dim, align: 'right' });
    });
  }

  /** The columns narrow as there are more connections, until each has only its dot. */
  #paintVoice({ voice }: Report): void {
    const brush = this.#brush;
    const all = voice ?? [];
    const counts = (['connected', 'connecting', 'failed'] as const).flatMap((state) => {
      const { length } = all.filter((each) => each.state === state);
      return length > 0 ? [`${length} ${state}`] : [];
    });
    this.#heading('VOICE', [...(all[0] ? [all[0].via === 'sfu' ? 'SFU' : 'direct'] : []), ...counts].join(' · '));
    const columns = Math.max(3, Math.ceil(all.length / VOICE_LINES));
    const width = (RIGHT - MARGIN) / columns;
    for (let line = 0; line < VOICE_LINES; line++) {
      const y = this.#line();
      if (line + all.length === 0) brush.text(voice ? 'nobody to hear' : 'off', MARGIN, y, { color: dim });
      for (const [i, { name, state, sending, receiving }] of all
        .slice(line * columns, (line + 1) * columns)
        .entries()) {
        const x = MARGIN + i * width;
        brush.dot(x + 4, y, state === 'connected' ? good : state === 'failed' ? bad : warn);
        if (width > 40)
          brush.text(`${sending ? '↑' : ''}${receiving ? '↓' : ''} ${name}`, x + 12, y, { width: width - 16 });
      }
    }
  }

  #paintControls(): void {
    const brush = this.#brush;
    this.#heading('NETWORK', 'added each way');
    for (const [i, { group, text, x, y, width, height, isOn }] of this.#controls.entries()) {
      const top = this.controlsTop + y;
      const middle = top + height / 2 + 0.5;
      const on = isOn();
      if (group !== this.#controls[i - 1]?.group) brush.text(group, MARGIN, middle);
      brush.box(x, top, width, height, 6, on ? accent : COLORS.tile);
      brush.text(text, x + width / 2, middle, {
        color: on ? '#10141d' : COLORS.text,
        size: 12,
        bold: on,
        align: 'center',
      });
    }
  }
}
