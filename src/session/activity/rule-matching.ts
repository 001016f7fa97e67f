import type { StateRule } from "../../config/state-rules/rules.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { readLines } from "../../vt/text.ts";
import { endRowOf } from "../text/lines.ts";

/** With the limit on an expression's size, this bounds the time that one match takes. */
const MAX_SCREEN_CHARACTERS = 8192;

/** What rules are tried on. */
export class RuleSubject {
  private lines: string[] | undefined;

  constructor(
    /** The names that the foreground program goes by. */
    private readonly names: readonly string[],
    private readonly terminal: Terminal,
  ) {}

  /** The screen comes last, so it is read only for the few programs that a rule is about. */
  matches({ command, title, screen, lines }: StateRule): boolean {
    return (
      (!command || this.names.some((name) => command.test(name))) &&
      (!title || title.test(this.terminal.title)) &&
      (!screen || screen.test(this.bottom(lines)))
    );
  }

  private bottom(count: number): string {
    const { terminal } = this;
    this.lines ??= readLines(terminal, terminal.screenTop, endRowOf(terminal), { join: true });
    while (this.lines.at(-1) === "") this.lines.pop();
    return this.lines.slice(-count).join("\n").slice(-MAX_SCREEN_CHARACTERS);
  }
}
