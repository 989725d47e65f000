/** An element that lies over a canvas, with styles that any rule of the page's own overrides. */
export class PageLayer {
  readonly root: HTMLElement;
  readonly #canvas: HTMLElement;
  readonly #sheet = new CSSStyleSheet();
  #place = '';

  constructor(canvas: HTMLElement, className: string, styles: string) {
    const page = canvas.ownerDocument;
    this.#canvas = canvas;
    this.root = this.add('div', className, page.body);
    const base = 'position: fixed; box-sizing: border-box; pointer-events: none; user-select: none; color: #fff';
    // A constructed sheet needs no exception in a content security policy.
    this.#sheet.replaceSync(
      `@layer handhold { .${className} { ${base}; font: 15px / 1.4 system-ui, sans-serif } ${styles} }`,
    );
    page.adoptedStyleSheets = [...page.adoptedStyleSheets, this.#sheet];
  }

  add(tag: string, className: string, parent: Element = this.root): HTMLElement {
    return parent.appendChild(Object.assign(this.#canvas.ownerDocument.createElement(tag), { className }));
  }

  /** Keeps it over the canvas. */
  fit(): void {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const place = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    if (place !== this.#place) this.root.style.cssText = this.#place = place;
  }

  dispose(): void {
    const page = this.#canvas.ownerDocument;
    page.adoptedStyleSheets = page.adoptedStyleSheets.filter((sheet) => sheet !== this.#sheet);
    this.root.remove();
  }
}
