// Tries an agent's rules on what its pane shows.

import type { AgentDeclaration, AgentRule, Conditions } from "../../config/agents/declaration.ts";
import type { ReportedState } from "../../protocol/info.ts";
import type { Row } from "../../vt/row.ts";
import { ATTRIBUTES, DIM, WORDS_PER_STYLE } from "../../vt/style.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { textBetween } from "../../vt/text.ts";

/** With the limit on an expression's size, this bounds the time that one match takes. */
const MAX_REGION_CHARACTERS = 32_768;

/** A no-break space, which agents put after their prompts, reads as a space. */
function plain(text: string): string {
  return text.replaceAll("\u00a0", " ");
}

/** A pane's screen at one moment. Each row is read at most once, and only if a rule gets as far as needing it. */
export class AgentScreen {
  private readonly texts: string[] = [];
  private readonly regions = new Map<string, string>();

  constructor(
    private readonly terminal: Terminal,
    private readonly progress?: ReportedState,
    readonly title: string = terminal.title,
  ) {}

  /** The cheap tests come first. */
  holds(conditions: Conditions): boolean {
    const { title, screen, above, below, cursorLine, beforeCursor, undimmed, cursorVisible, progress } = conditions;
    const { cursor, rows } = this.terminal;
    const lines = conditions.lines ?? rows;
    return (
      (cursorVisible === undefined || cursorVisible === cursor.visible) &&
      (!progress || progress === this.progress) &&
      (!title || title.test(this.title)) &&
      (!cursorLine || cursorLine.test(this.text(cursor.row))) &&
      (!beforeCursor || beforeCursor.test(plain(textBetween(this.row(cursor.row), 0, cursor.column, false)))) &&
      (!undimmed || undimmed.test(this.undimmed())) &&
      (!below || below.test(this.region(cursor.row + 1, Math.min(rows, cursor.row + 1 + lines), lines))) &&
      (!above || above.test(this.region(0, cursor.row, lines))) &&
      (!screen || screen.test(this.region(0, rows, lines)))
    );
  }

  matches(agent: AgentDeclaration, rule: AgentRule): boolean {
    // Bracketed paste is off while an agent starts, exits, is suspended or runs an editor.
    if (rule.state === "idle" && !agent.lineInput && !this.terminal.input.bracketedPaste) return false;
    const holds = (conditions: Conditions): boolean => this.holds(conditions);
    return (
      holds(rule) &&
      (rule.also?.every(holds) ?? true) &&
      (rule.either?.some(holds) ?? true) &&
      !rule.unless?.some(holds)
    );
  }

  hasDraft(agent: AgentDeclaration): boolean {
    return agent.draft?.some((conditions) => this.holds(conditions)) ?? false;
  }

  /** All the visible text. */
  get whole(): string {
    return this.region(0, this.terminal.rows, this.terminal.rows);
  }

  /** The last `count` of the rows `[from, to)`, once the blank ones at the end are left out. */
  private region(from: number, to: number, count: number): string {
    return this.regions.getOrInsertComputed(`${from} ${to} ${count}`, () => {
      let end = to;
      while (end > from && this.text(end - 1) === "") end--;
      const texts: string[] = [];
      for (let index = Math.max(from, end - count); index < end; index++) texts.push(this.text(index));
      return texts.join("\n").slice(-MAX_REGION_CHARACTERS);
    });
  }

  private row(index: number): Row {
    return this.terminal.rowAt(this.terminal.screenTop + index);
  }

  private text(index: number): string {
    if (this.texts[index] === undefined) {
      const row = this.row(index);
      this.texts[index] = plain(textBetween(row, 0, row.used, false)).trimEnd();
    }
    return this.texts[index];
  }

  private undimmed(): string {
    const { cursor, styleWords } = this.terminal;
    const row = this.row(cursor.row);
    const isDim = (column: number): boolean =>
      column < row.used && (styleWords[row.styleAt(column) * WORDS_PER_STYLE + ATTRIBUTES]! & DIM) !== 0;
    let text = "";
    for (let column = 0; column < row.used; column++) {
      // A program that draws its own cursor shows the placeholder's first letter in reverse video, not dim.
      const isHidden = isDim(column) || (column === cursor.column && isDim(column + 1));
      text += isHidden ? " " : row.textOf(row.contentAt(column));
    }
    return plain(text).trimEnd();
  }
}
