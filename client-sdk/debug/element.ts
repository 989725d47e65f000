import { type Control, PANEL_WIDTH } from './controls.ts';
import type { Panel } from './panel.ts';

const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;

/** The panel on the page. Real buttons lie unseen over the painted ones, for keyboards and screen readers. */
export function createElement(
  panel: Panel,
  controls: readonly Control[],
  onPress: (control: Control) => void,
): HTMLElement {
  const element = document.createElement('section');
  element.className = 'handhold-overlay';
  element.ariaLabel = 'Handhold debug overlay';
  const top = 'var(--handhold-overlay-top, 12px)';
  const fitsHeight = `(100dvh - 12px - ${top}) * ${PANEL_WIDTH / panel.height}`;
  element.style.cssText = `position: fixed; top: ${top}; right: 12px; z-index: 10000; user-select: none;
    width: min(${PANEL_WIDTH * 0.9}px, 100vw - 24px, ${fitsHeight})`;
  panel.canvas.style.cssText = 'display: block; position: static; width: 100%; height: auto';
  element.append(panel.canvas);
  for (const control of controls) {
    const button = document.createElement('button');
    button.type = 'button';
    button.ariaLabel = `${control.group} ${control.text}`;
    button.style.cssText = `all: unset; outline: revert; position: absolute; cursor: pointer; border-radius: 6px;
      left: ${percent(control.x, PANEL_WIDTH)}; top: ${percent(panel.controlsTop + control.y, panel.height)};
      width: ${percent(control.width, PANEL_WIDTH)}; height: ${percent(control.height, panel.height)}`;
    button.addEventListener('click', () => onPress(control));
    element.append(button);
  }
  return element;
}
