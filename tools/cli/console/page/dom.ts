// Whatever a game sends reaches the page only through these, as text. The page's policy forbids markup from strings.
export type Child = Node | string;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves text that has not changed alone, so that it can be selected. */
export function setText(element: HTMLElement, text: string, className?: string): void {
  if (element.textContent !== text) element.textContent = text;
  if (className !== undefined) element.className = className;
}

/** Says in the top bar how something went. */
export function notify(text: string, tone: 'good' | 'bad' = 'good'): void {
  setText(document.getElementById('notice') as HTMLElement, text, tone);
}

/** It is disabled while it acts. What `act` returns or throws becomes the notice. */
export function button(label: string, act: () => unknown, className = ''): HTMLButtonElement {
  const element = h('button', className, label);
  element.type = 'button';
  element.onclick = async (): Promise<void> => {
    element.disabled = true;
    try {
      const outcome = await act();
      if (typeof outcome === 'string') notify(outcome);
    } catch (error) {
      notify((error as Error).message, 'bad');
    }
    element.disabled = false;
  };
  return element;
}

export function card(title: Child, body: Child[], ...beside: Child[]): HTMLElement {
  const header = h('header', 'bar', h('h2', '', title), h('span', 'bar end', ...beside));
  return h('section', 'card', header, h('div', 'scroll', ...body));
}

/** A row of figures, and a function that sets them. */
export function figures(...labels: string[]): [HTMLElement, (...values: string[]) => void] {
  const values = labels.map(() => h('dd', '', '–'));
  const element = h(
    'dl',
    'figures',
    ...values.map((value, i) => h('div', '', h('dt', '', labels[i] as string), value)),
  );
  return [element, (...texts) => values.forEach((value, i) => void setText(value, texts[i] as string))];
}

export interface Row<Item> {
  readonly element: HTMLElement;
  update(item: Item): void;
}

/** Keeps one element for each key, so that a refresh never takes a button from under the pointer. */
export function keyed<Item>(
  parent: HTMLElement,
  keyOf: (item: Item) => string,
  make: (item: Item) => Row<Item>,
): (items: readonly Item[]) => void {
  let rows = new Map<string, Row<Item>>();
  return (items) => {
    const before = rows;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? make(item)]));
    for (const [key, { element }] of before) if (!rows.has(key)) element.remove();
    let next = parent.firstElementChild;
    for (const item of items) {
      const { element, update } = rows.get(keyOf(item)) as Row<Item>;
      update(item);
      if (element === next) next = element.nextElementSibling;
      else parent.insertBefore(element, next);
    }
  };
}

export interface Table<Item> {
  readonly elements: HTMLElement[];
  /** `note` goes under the rows. By default it says when there are none. */
  show(items: readonly Item[], note?: string): void;
}

export function table<Item>(
  headings: readonly string[],
  none: string,
  keyOf: (item: Item) => string,
  make: (item: Item) => Row<Item>,
): Table<Item> {
  const body = h('tbody');
  const element = h('table', '', h('thead', '', h('tr', '', ...headings.map((text) => h('th', '', text)))), body);
  const footer = h('p', 'empty');
  const fill = keyed(body, keyOf, make);
  element.hidden = true;
  return {
    elements: [element, footer],
    show(items, note = items.length > 0 ? '' : none): void {
      fill(items);
      element.hidden = items.length === 0;
      setText(footer, note);
    },
  };
}

/** A table of plain text, keyed by each row's first entry. */
export function textTable(headings: readonly string[], none: string): Table<readonly string[]> {
  return table<readonly string[]>(
    headings,
    none,
    ([key]) => key as string,
    () => {
      const cells = headings.map(() => h('td', 'text'));
      const update = (texts: readonly string[]): void => {
        for (const [i, cell] of cells.entries()) setText(cell, texts[i] as string);
      };
      return { element: h('tr', '', ...cells), update };
    },
  );
}

/** Shows a dialog, and gives whether its `verb` was chosen. Without one, it can only be closed. */
export function ask(title: Child[], body: Child[], verb?: string): Promise<boolean> {
  const cancel = button(verb ? 'Cancel' : 'Close', () => dialog.close());
  const choices = verb ? [cancel, button(verb, () => dialog.close('yes'), 'danger')] : [cancel];
  const dialog: HTMLDialogElement = h(
    'dialog',
    '',
    h('div', 'stack', h('h2', '', ...title), ...body, h('div', 'bar end', ...choices)),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = (): void => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}
