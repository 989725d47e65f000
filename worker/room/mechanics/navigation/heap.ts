/** Gives back the item with the least `priority` first. */
export class Heap<Item extends { readonly priority: number }> {
  readonly #items: Item[] = [];

  push(item: Item): void {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && items[(at - 1) >> 1]!.priority > item.priority; at = (at - 1) >> 1)
      items[at] = items[(at - 1) >> 1]!;
    items[at] = item;
  }

  pop(): Item | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop();
    if (!last || items.length === 0) return first;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1]!.priority < items[child]!.priority) child++;
      if (items[child]!.priority >= last.priority) break;
      items[at] = items[child]!;
    }
    items[at] = last;
    return first;
  }
}
