// The rows of the sidebar's list and of its rail.

import type { FleetPane, FleetSession, FleetTab } from "../../plugins/api/fleet.ts";
import { padded, shortened } from "../kit/ink.ts";
import { type Line, lineWidth } from "../kit/line.ts";
import type { Entry, PaneEntry } from "./entries.ts";
import type { Palette } from "./palette.ts";
import { ageOf, countsOf, MARKS, statusOf } from "./wording.ts";

/** In fewer columns, the mark alone says an agent's state. */
const COLUMNS_FOR_STATE = 26;

/** A row is drawn only if it is in sight. */
export interface ListRow {
  entry?: Entry;
  /** The time whose age it shows. */
  since?: number | undefined;
  draw(): Line;
}

/** The branch that all of a tab's agents are on. */
function sharedBranch({ panes }: FleetTab): string | null {
  const branch = panes[0]?.branch ?? null;
  return panes.every((pane) => pane.branch === branch) ? branch : null;
}

const BLANK: ListRow = { draw: () => [] };

export class Rows {
  constructor(
    private readonly palette: Palette,
    private readonly columns: number,
    private readonly now: number,
  ) {}

  list(entries: readonly Entry[]): ListRow[] {
    const needs = entries.filter(({ kind }) => kind === "need").length;
    const { palette } = this;
    const heading = (): Line =>
      this.ruled(palette.bold(" Needs you", "attention"), [palette.text(` ${needs}`, "faint")]);
    const rows = entries.flatMap((entry, index) => [
      ...(entry.kind === "session" && index > 0 ? [BLANK] : []),
      ...this.rowsOf(entry),
    ]);
    return needs > 0 ? [{ draw: heading }, ...rows] : rows;
  }

  /** A session's initial, and under it a mark for each of its agents. What needs the user is at the top too. */
  rail(entries: readonly Entry[]): ListRow[] {
    const { palette } = this;
    return entries.flatMap((entry, index): ListRow[] => {
      if (entry.kind === "tab") return [];
      if (entry.kind !== "session") return [{ entry, draw: () => [this.gutter(entry.pane), this.mark(entry.pane)] }];
      const { name, isCurrent } = entry.session;
      const initial = palette.bold([...name][0]!.toUpperCase(), isCurrent ? "accent" : "plain");
      return [...(index > 0 ? [BLANK] : []), { entry, draw: () => [palette.text(" "), initial] }];
    });
  }

  private rowsOf(entry: Entry): ListRow[] {
    if (entry.kind === "session") return [{ entry, draw: () => this.session(entry.session) }];
    if (entry.kind === "tab") return this.tab(entry, entry.tab);
    return entry.kind === "need" ? this.need(entry) : this.pane(entry);
  }

  private session(session: FleetSession): Line {
    const { name, isCurrent, isSilent } = session;
    const { palette } = this;
    const counts = countsOf(session).map(([status, count]) => palette.text(` ${MARKS[status]} ${count}`, status));
    const right = isSilent ? [palette.text(" no answer", "attention")] : counts;
    return this.ruled(palette.bold(` ${name}`, isCurrent ? "accent" : "plain"), right);
  }

  /** A tab that is named after its branch says that once. */
  private tab(entry: Entry, tab: FleetTab): ListRow[] {
    const { palette } = this;
    const name = [this.gutter(tab), tab.isCurrent ? palette.bold(` ${tab.name}`) : palette.text(` ${tab.name}`)];
    const shared = sharedBranch(tab);
    const branch = shared && shared !== tab.name ? [palette.text(shared, "faint")] : [];
    if (branch.length === 0 || lineWidth([...name, ...branch]) + 3 <= this.columns)
      return [{ entry, draw: () => this.spread(name, branch) }];
    return [
      { entry, draw: () => this.spread(name, []) },
      { entry, draw: () => this.spread([this.gutter(tab), palette.text(" "), ...branch], []) },
    ];
  }

  private pane(entry: PaneEntry): ListRow[] {
    const { palette, columns } = this;
    const { pane, tab } = entry;
    const status = statusOf(pane);
    const draw = (): Line =>
      this.spread(
        [
          this.gutter(pane),
          palette.text(pane === tab.panes.at(-1) ? " └ " : " ├ ", "line"),
          this.mark(pane),
          palette.text(` ${pane.label}`),
        ],
        [...(columns >= COLUMNS_FOR_STATE ? [palette.text(`${status} `, status)] : []), ...this.age(pane)],
      );
    const branch = sharedBranch(tab) ? null : pane.branch;
    const stem = palette.text(pane === tab.panes.at(-1) ? "      " : "  │   ", "line");
    const below = (): Line => this.spread([stem, palette.text(branch ?? "", "faint")], []);
    return [{ entry, since: pane.since, draw }, ...(branch ? [{ entry, draw: below }] : [])];
  }

  private need(entry: PaneEntry): ListRow[] {
    const { palette } = this;
    const { pane, tab, session } = entry;
    const place = palette.text(` ${session.name} › ${tab.name}`, "faint");
    const draw = (): Line =>
      this.spread([palette.text(" "), this.mark(pane), palette.bold(` ${pane.label}`), place], this.age(pane));
    const below = (): Line => this.spread([palette.text(`   ${pane.message}`)], []);
    const asks = pane.state === "blocked" && pane.message;
    return [{ entry, since: pane.since, draw }, ...(asks ? [{ entry, draw: below }] : [])];
  }

  private gutter({ isCurrent }: { isCurrent: boolean }): Line[number] {
    return this.palette.text(isCurrent ? "▌" : " ", "accent");
  }

  private mark(pane: FleetPane): Line[number] {
    const status = statusOf(pane);
    return this.palette.text(MARKS[status], status);
  }

  private age({ since }: FleetPane): Line {
    return [this.palette.text((since === undefined ? "" : ageOf(this.now - since).text).padStart(3), "faint")];
  }

  /** A heading, with a line from its name to what is at the right. */
  private ruled(name: Line[number], right: Line): Line {
    const room = this.columns - 1 - lineWidth(right);
    const rule = name.width < room ? [this.palette.text(` ${"─".repeat(room - name.width - 1)}`, "line")] : [];
    return [...shortened([name], room), ...rule, ...right];
  }

  /** The left part gives way, and a column stays free at the right. */
  private spread(left: Line, right: Line): Line {
    const room = this.columns - 1 - lineWidth(right);
    return [...padded(shortened(left, room - Number(right.length > 0)), room), ...right];
  }
}
