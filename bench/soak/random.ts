/** A seeded random generator. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return Bun.hash.xxHash32(`${this.draws++}`, this.seed) % limit;
  }

  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  weighted<Item extends { weight: number }>(items: readonly Item[]): Item {
    let left = this.below(items.reduce((sum, { weight }) => sum + weight, 0));
    return items.find(({ weight }) => {
      left -= weight;
      return left < 0;
    })!;
  }

  /** Returns between one and `most` results of `make`. */
  several<Item>(most: number, make: () => Item): Item[] {
    return Array.from({ length: this.between(1, most) }, make);
  }
}
