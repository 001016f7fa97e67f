import { MAX_LINK_CHARACTERS, MAX_LINKS } from "./limits.ts";
import { LINK_SHIFT } from "./style.ts";

/** Keeps a style's attribute word a positive 32-bit integer. */
const LAST_LINK_ID = 2 ** (31 - LINK_SHIFT) - 1;

/** Least recently printed first. */
export interface SavedLinks {
  ids: number[];
  keys: string[];
  lastId: number;
}

/** The targets of a terminal's hyperlinks, by the id that styles carry on screen and in history. */
export class LinkTable {
  /** A key is the program's name for the link, a semicolon, and the target. Least recently printed first. */
  private readonly idsByKey = new Map<string, number>();
  private readonly keysById = new Map<number, string>();
  private characters = 0;
  private lastId = 0;

  intern(name: string, target: string): number {
    const key = `${name};${target}`;
    const id = this.idsByKey.get(key) ?? this.unusedId();
    this.remember(key, id);
    return id;
  }

  target(id: number): string | undefined {
    const key = this.keysById.get(id);
    return key?.slice(key.indexOf(";") + 1);
  }

  /** The `count` links that were printed last. */
  save(count: number): SavedLinks {
    const ids = [...this.idsByKey.values()].slice(-count);
    return { ids, keys: [...this.idsByKey.keys()].slice(-count), lastId: this.lastId };
  }

  load({ ids, keys, lastId }: SavedLinks): void {
    for (const [index, id] of ids.entries()) this.remember(keys[index] ?? "", id);
    this.lastId = lastId;
  }

  private remember(key: string, id: number): void {
    this.forget(key);
    this.idsByKey.set(key, id);
    this.keysById.set(id, key);
    this.characters += key.length;
    while (this.idsByKey.size > MAX_LINKS || this.characters > MAX_LINK_CHARACTERS) {
      this.forget(this.idsByKey.keys().next().value!);
    }
  }

  private unusedId(): number {
    do this.lastId = (this.lastId % LAST_LINK_ID) + 1;
    while (this.keysById.has(this.lastId));
    return this.lastId;
  }

  private forget(key: string): void {
    const id = this.idsByKey.get(key);
    if (id === undefined) return;
    this.idsByKey.delete(key);
    this.keysById.delete(id);
    this.characters -= key.length;
  }
}
