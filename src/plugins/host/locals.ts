/** State that is made on first use and lives as long as its owner. The function that makes it is its key. */
export class Locals<Owner> {
  private readonly values = new Map<unknown, unknown>();

  constructor(private readonly owner: Owner) {}

  get<State>(create: (owner: Owner) => State): State {
    return this.values.getOrInsertComputed(create, () => create(this.owner)) as State;
  }
}
