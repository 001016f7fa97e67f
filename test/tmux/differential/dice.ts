/** Random choices that a seed repeats. */
export class Dice {
  #throws = 0;

  constructor(readonly seed: number) {}

  /** From `least` to `most`, both included. */
  number(least: number, most: number): number {
    return least + (Bun.hash.murmur32v3(`${this.#throws++}`, this.seed) % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.number(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.number(0, items.length - 1)];
  }

  /** One of the words of a text. */
  word(words: string): string {
    return this.pick(words.split(" "));
  }

  maybe(percent: number, ...words: string[]): string[] {
    return this.chance(percent) ? words : [];
  }

  /** Some of these letters, each as a flag. */
  flags(letters: string, percent = 20): string[] {
    return [...letters].flatMap((letter) => this.maybe(percent, `-${letter}`));
  }

  several<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: this.number(least, most) }, make);
  }
}
