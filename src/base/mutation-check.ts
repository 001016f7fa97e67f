/**
 * Remembers the fields of some plain objects and of all that they hold, to tell later whether any has been written to.
 * The check allocates nothing, since it runs over every tab after every change.
 */
export class MutationCheck {
  private readonly objects: Record<string, unknown>[] = [];
  /** Each object's keys and values in turn, and then the object itself, to mark the end. */
  private readonly fields: unknown[] = [];
  private readonly arrays: (readonly unknown[])[] = [];
  private readonly copies: (readonly unknown[])[] = [];

  /** Values in `immutable` are compared by identity, and not looked into. */
  constructor(
    roots: readonly object[],
    private readonly immutable: readonly object[],
  ) {
    for (const root of roots) this.remember(root);
  }

  isIntact(): boolean {
    const { objects, fields, arrays, copies } = this;
    let at = 0;
    for (let index = 0; index < objects.length; index++) {
      const object = objects[index]!;
      for (const key in object) if (fields[at++] !== key || fields[at++] !== object[key]) return false;
      if (fields[at++] !== object) return false;
    }
    for (let index = 0; index < arrays.length; index++)
      if (!haveSameItems(arrays[index]!, copies[index]!)) return false;
    return true;
  }

  private remember(value: unknown): void {
    if (typeof value !== "object" || value === null || this.immutable.includes(value)) return;
    if (Array.isArray(value)) {
      this.arrays.push(value);
      this.copies.push([...value]);
    } else {
      const object = value as Record<string, unknown>;
      this.objects.push(object);
      for (const key in object) this.fields.push(key, object[key]);
      this.fields.push(object);
    }
    for (const inner of Object.values(value)) this.remember(inner);
  }
}

export function haveSameItems(first: readonly unknown[], second: readonly unknown[]): boolean {
  if (first === second) return true;
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}
