import { h, setText } from './dom.ts';
import { SAMPLES } from './trends.ts';

const SVG = 'http://www.w3.org/2000/svg';
const [WIDTH, HEIGHT] = [44, 16];

export interface Graph {
  readonly element: HTMLElement;
  /** `top` is the value at the top edge. A null leaves a gap. */
  show(values: readonly (number | null)[], top: number, label: string, tone?: string): void;
}

/** A small line graph, with the latest figure beside it. */
export function graph(): Graph {
  const svg = document.createElementNS(SVG, 'svg');
  const line = svg.appendChild(document.createElementNS(SVG, 'path'));
  const figure = h('span');
  const element = h('div', '', svg, figure);
  svg.ariaHidden = 'true';
  return {
    element,
    show(values, top, label, tone = ''): void {
      const points = values.map((value, i) => {
        if (value === null) return '';
        const x = WIDTH * (1 - (values.length - 1 - i) / (SAMPLES - 1));
        const point = `${x.toFixed(1)} ${(HEIGHT * (1 - Math.min(1, value / top))).toFixed(1)}`;
        return (values[i - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
      });
      line.setAttribute('d', points.join(''));
      element.className = `trend ${tone}`;
      setText(figure, label);
    },
  };
}
