import { seededRandom } from '../../../tools/simulator/clock.ts';

/** Seeded choices. */
export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = seededRandom(Math.imul(seed, 0x9e3779b1));
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.next();
  }

  /** From 0 to one less than `count`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** Keeps each key with this chance. */
  some<const Keys extends object>(keys: Keys, share = 0.5): Partial<Keys> {
    return Object.fromEntries(Object.entries(keys).filter(() => this.chance(share))) as Partial<Keys>;
  }

  bytes(length: number): Uint8Array {
    return Uint8Array.from({ length }, () => this.below(256));
  }
}
