import { MAX_LINK_CHARACTERS, MAX_LINKS } from "./limits.ts";
import { LINK_SHIFT } from "./style.ts";

/** Keeps a style's attribute word a positive 32-bit integer. */
const LAST_LINK_ID = 2 ** (31 - LINK_SHIFT) - 1;

/** A partial snapshot keeps at least this many links, those printed last. Older ones come back as plain text. */
const RECENT_LINKS = 1000;
/** They are dropped this many at a time, because finding a map's first entry is slow after deletions. */
const RECENT_SLACK = 100;
/** For the same reason, a table that is over a limit is cut to this share of it. */
const KEPT_SHARE = 0.95;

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
  /** The last entries of `idsByKey`, which a map cannot reach without passing all the others. */
  private readonly recent = new Map<string, number>();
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

  /** The program's name for the link, which may be empty. */
  name(id: number): string | undefined {
    const key = this.keysById.get(id);
    return key?.slice(0, key.indexOf(";"));
  }

  /** All links become plain text. Their ids are not used again. */
  clear(): void {
    for (const key of this.idsByKey.keys()) this.forget(key);
  }

  save(which: "all" | "recent"): SavedLinks {
    const links = which === "all" ? this.idsByKey : this.recent;
    return { ids: [...links.values()], keys: [...links.keys()], lastId: this.lastId };
  }

  load({ ids, keys, lastId }: SavedLinks): void {
    for (const [index, id] of ids.entries()) this.remember(keys[index] ?? "", id);
    this.lastId = lastId;
  }

  private remember(key: string, id: number): void {
    this.forget(key);
    this.idsByKey.set(key, id);
    this.keysById.set(id, key);
    this.recent.set(key, id);
    if (this.recent.size > RECENT_LINKS + RECENT_SLACK) this.trimRecent();
    this.characters += key.length;
    if (this.exceeds(1)) this.dropOldest();
  }

  private exceeds(share: number): boolean {
    return this.idsByKey.size > share * MAX_LINKS || this.characters > share * MAX_LINK_CHARACTERS;
  }

  private dropOldest(): void {
    for (const key of this.idsByKey.keys()) {
      if (!this.exceeds(KEPT_SHARE)) return;
      this.forget(key);
    }
  }

  private trimRecent(): void {
    for (const key of this.recent.keys()) {
      if (this.recent.size === RECENT_LINKS) return;
      this.recent.delete(key);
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
    this.recent.delete(key);
    this.characters -= key.length;
  }
}
