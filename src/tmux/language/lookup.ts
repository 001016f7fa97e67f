import { failed } from "../../base/errors.ts";
import type { Signature } from "./syntax.ts";

/** tmux's order is the alphabet's, but for this one command. */
function rankOf({ name }: Signature): string {
  return name === "display-panes" ? "display-q" : name;
}

/** Finds commands by name, by alias, or by the start of just one name. */
export class CommandTable<Entry extends Signature> {
  readonly all: readonly Entry[];
  private readonly byName = new Map<string, Entry>();

  constructor(entries: readonly Entry[]) {
    this.all = entries.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
    for (const entry of entries) this.byName.set(entry.name, entry).set(entry.alias ?? entry.name, entry);
  }

  find(name: string): Entry {
    const exact = this.byName.get(name);
    if (exact) return exact;
    const matches = this.all.filter((entry) => entry.name.startsWith(name));
    if (matches.length === 1) return matches[0]!;
    if (matches.length === 0) throw failed(`unknown command: ${name}`);
    throw failed(`ambiguous command: ${name}, could be: ${matches.map((entry) => entry.name).join(", ")}`);
  }
}
