import { MAX_LINK_CHARACTERS, MAX_LINKS } from "./limits.ts";
import { LINK_SHIFT } from "./style.ts";

/** Keeps a style's attribute word a positive 32-bit integer. */
const LAST_LINK_ID = 2 ** (31 - LINK_SHIFT) - 1;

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
    this.forget(key);
    this.idsByKey.set(key, id);
    this.keysById.set(id, key);
    this.characters += key.length;
    while (this.idsByKey.size > MAX_LINKS || this.characters > MAX_LINK_CHARACTERS) {
      this.forget(this.idsByKey.keys().next().value!);
    }
    return id;
  }

  target(id: number): string | undefined {
    const key = this.keysById.get(id);
    return key?.slice(key.indexOf(";") + 1);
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
