export const COLORS = {
  panel: '#151a26f2',
  tile: '#ffffff12',
  text: '#eef1f8',
  dim: '#98a2b8',
  accent: '#5fd4ff',
  good: '#6fe3a1',
  warn: '#ffc857',
  bad: '#ff8278',
} as const;

export interface TextStyle {
  readonly color?: string;
  readonly size?: number;
  readonly bold?: boolean;
  readonly align?: 'left' | 'center' | 'right';
  /** Longer text is cut short. */
  readonly width?: number;
}

/** The few strokes that the panel is made of. Names are painted, so they can never be read as markup. */
export class Brush {
  readonly #context: CanvasRenderingContext2D;

  constructor(context: CanvasRenderingContext2D) {
    this.#context = context;
  }

  /** `y` is the middle of the line. Returns the width. */
  text(text: string, x: number, y: number, style: TextStyle = {}): number {
    const { color = COLORS.text, size = 13, bold, align = 'left', width = Infinity } = style;
    const context = this.#context;
    context.font = `${bold ? 600 : 400} ${size}px system-ui, sans-serif`;
    context.fillStyle = color;
    context.textAlign = align;
    context.textBaseline = 'middle';
    let shown = text;
    for (const letters = [...text]; context.measureText(shown).width > width && letters.pop(); ) {
      shown = `${letters.join('')}…`;
    }
    context.fillText(shown, x, y);
    return context.measureText(shown).width;
  }

  box(x: number, y: number, width: number, height: number, radius: number, color: string): void {
    const context = this.#context;
    context.fillStyle = color;
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
  }

  dot(x: number, y: number, color: string): void {
    this.box(x - 4, y - 4, 8, 8, 4, color);
  }

  /** From zero up to a little over the largest value. `y` is the base line. */
  graph(values: readonly number[], x: number, y: number, width: number, height: number): void {
    const context = this.#context;
    const top = Math.max(1, ...values) * 1.1;
    context.beginPath();
    for (const [i, value] of values.entries()) {
      context.lineTo(x + (width * i) / Math.max(1, values.length - 1), y - (height * value) / top);
    }
    context.strokeStyle = COLORS.accent;
    context.lineWidth = 1.5;
    context.lineJoin = 'round';
    context.stroke();
    context.lineTo(x + width, y);
    context.lineTo(x, y);
    context.fillStyle = `${COLORS.accent}24`;
    context.fill();
  }
}
