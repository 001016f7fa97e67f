// The sidebar: every session with its tabs and agents, and what needs the user first. docs/sidebar.md describes it.

import { type Key, keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { EventPayload, Plugin, PluginEvent, PluginHost, PluginMouse } from "../../plugins/api/api.ts";
import type { Fleet, FleetView } from "../../plugins/api/fleet.ts";
import { LEAST_LIST_COLUMNS } from "../../session/sidebar.ts";
import { clamp } from "../../vt/limits.ts";
import { padded } from "../kit/ink.ts";
import type { Line } from "../kit/line.ts";
import { CANCEL_KEYS } from "../kit/page.ts";
import { routeLabel, routesOf } from "../kit/routes.ts";
import { Answering } from "./answering.ts";
import { Conversation } from "./conversation.ts";
import { callsToVisit, currentEntry, type Entry, entriesOf, isPaneEntry, type PaneEntry } from "./entries.ts";
import { Palette, paint } from "./palette.ts";
import { type ListRow, Rows } from "./rows.ts";
import { ageOf } from "./wording.ts";

const TOGGLE = "toggle-sidebar";
const PAGE_ENTRIES = 10;
const WHEEL_ROWS = 3;
/** With fewer rows there is no line of keys. */
const ROWS_FOR_FOOTER = 8;
const STEPS: Readonly<Record<string, number>> = {
  Up: -1,
  k: -1,
  Down: 1,
  j: 1,
  PageUp: -PAGE_ENTRIES,
  PageDown: PAGE_ENTRIES,
  Home: Number.NEGATIVE_INFINITY,
  g: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
  "Shift g": Number.POSITIVE_INFINITY,
};

export class Sidebar implements Plugin {
  private readonly fleet: Fleet;
  private mode: EventPayload<"ClientUpdate"> | undefined;
  private toggleKey = "";
  private entries: Entry[] = [];
  /** Set while the sidebar has the keyboard. */
  private selected: Entry | undefined;
  /** Until the user moves it, the selection waits for the other sessions to say what needs the user. */
  private isUntouched = true;
  private answering: Answering | undefined;
  /** A dialog has gone while an answer was being typed. The rest of that must not work the list. */
  private isCutShort = false;
  private top = 0;
  private followsSelection = false;
  /** The entry in each row of the last frame. */
  private drawn: (Entry | undefined)[] = [];

  constructor(private readonly host: PluginHost) {
    this.fleet = host.fleet();
    this.fleet.onHidden(() => this.deselect());
    host.command("SetSelectable", false);
    host.subscribe("ClientUpdate", "Key", "Mouse", "PastedText");
  }

  update(event: PluginEvent): boolean {
    if (event.type === "Mouse") return this.point(event.data);
    if (event.type === "Key") this.press(event.data);
    else if (event.type === "PastedText") this.answering?.paste(event.data);
    else if (event.type === "ClientUpdate") {
      this.mode = event.data;
      const route = routesOf(event.data).find(({ actions, keys }) => keys && actions[0]?.name === TOGGLE);
      this.toggleKey = route ? routeLabel(route) : "";
    }
    return true;
  }

  render(size: Size): string {
    if (!this.mode) return "";
    const { edge, isDark, hasKeyboard } = this.refresh();
    const palette = new Palette(this.mode.theme, isDark);
    const columns = size.columns - Number(edge !== undefined);
    const isRail = size.columns < LEAST_LIST_COLUMNS;
    const now = Date.now();
    const maker = new Rows(palette, columns, now);
    const all = isRail ? maker.rail(this.entries) : maker.list(this.entries);
    const hasFooter = !isRail && size.rows >= ROWS_FOR_FOOTER;
    const height = size.rows - (hasFooter ? 2 : 0);
    const rows = this.scrolled(all, height);
    this.drawn = rows.map(({ entry }) => entry);

    const lines = Array.from({ length: height }, (_, y): Line => {
      const line = padded(rows[y]?.draw() ?? [], columns);
      return this.selected && rows[y]?.entry === this.selected ? palette.selected(line) : line;
    });
    if (hasFooter) lines.push(...this.footer(palette, all.length - height).map((line) => padded(line, columns)));
    const ages = rows.flatMap(({ since }) => (since === undefined ? [] : ageOf(now - since).lastsMs));
    this.fleet.redrawIn(ages.length > 0 ? Math.min(...ages) : undefined);
    this.showCard(palette);
    const rule = palette.text(edge ? "│" : "", hasKeyboard ? "accent" : "line");
    return lines.map((line) => paint(edge === "left" ? [rule, ...line] : [...line, rule])).join("\n");
  }

  /** Reads the sessions afresh. The selection stays on its pane wherever that moves in the list. */
  private refresh(): FleetView {
    const view = this.fleet.read();
    const before = this.selected;
    const entries = entriesOf(view.sessions);
    this.entries = entries;
    if (!view.hasKeyboard) {
      this.deselect();
      return view;
    }
    const isSamePane = (entry: Entry): boolean =>
      isPaneEntry(entry) && isPaneEntry(before) && entry.pane.uid === before.pane.uid;
    const kept = entries.find(({ id }) => id === before?.id) ?? entries.find(isSamePane);
    const isOpening = this.isUntouched && !view.isRestored && !this.answering;
    const first = isOpening && entries[0]?.kind === "need" ? entries[0] : undefined;
    const tab = entries.find(({ id }) => isPaneEntry(before) && id === `tab ${before.tab.id} ${before.session.name}`);
    this.select(first ?? kept ?? tab ?? currentEntry(entries), first !== undefined);
    return view;
  }

  /** `isAsked` says that the user has made this selection, and so expects its dialog. */
  private select(entry: Entry | undefined, isAsked: boolean): void {
    this.followsSelection ||= entry?.id !== this.selected?.id;
    this.selected = entry;
    const blocked = isPaneEntry(entry) && entry.pane.state === "blocked" ? entry : undefined;
    const pane = blocked && { session: blocked.session.name, uid: blocked.pane.uid };
    if (Bun.deepEquals(pane, this.answering?.conversation.pane)) return;
    this.isCutShort = !isAsked && !!entry && !!this.answering?.conversation.draft.text;
    this.answering?.conversation.close();
    this.answering = pane && new Answering(new Conversation(this.fleet, pane, isAsked, () => this.host.redraw()));
  }

  private deselect(): void {
    if (this.selected) this.top = 0;
    this.select(undefined, false);
    this.isUntouched = true;
    this.isCutShort = false;
  }

  private scrolled(all: readonly ListRow[], height: number): ListRow[] {
    const isSelected = ({ entry }: ListRow): boolean => entry !== undefined && entry === this.selected;
    if (this.followsSelection && all.some(isSelected)) {
      // The row above may be its heading.
      const [first, last] = [all.findIndex(isSelected) - Number(height > 2), all.findLastIndex(isSelected)];
      this.top = Math.min(first, Math.max(this.top, last + 1 - height));
    }
    this.followsSelection = false;
    this.top = clamp(this.top, 0, Math.max(0, all.length - height));
    return all.slice(this.top, this.top + height);
  }

  private footer(palette: Palette, overflow: number): Line[] {
    const { top, toggleKey } = this;
    const more = [top > 0 ? ` ↑ ${top} more` : "", overflow > top ? ` ↓ ${overflow - top} more` : ""].join("");
    const hint = (key: string, label: string): Line =>
      key ? [palette.bold(` ${key}`, "faint"), palette.text(` ${label} `, "faint")] : [];
    if (this.isCutShort) return [[palette.bold(" The dialog has gone.", "accent")], hint("Esc", "back to the list")];
    const keys = this.selected ? [...hint("Esc", "back"), ...hint(toggleKey, "close")] : hint(toggleKey, "select");
    return [[palette.text(more, "faint")], keys];
  }

  private showCard(palette: Palette): void {
    const { answering, selected } = this;
    this.fleet.setPopover(
      answering && {
        y: Math.max(0, this.drawn.indexOf(selected)),
        draw: (room) => answering.draw(selected as PaneEntry, palette, room),
        point: (event) => {
          const key = answering === this.answering ? answering.point(event) : undefined;
          if (key) this.press(key);
          this.host.redraw();
        },
      },
    );
  }

  private press(key: Key): void {
    // Keys may come faster than frames.
    this.refresh();
    this.isUntouched = false;
    const { selected } = this;
    const name = keyName(key);
    if (this.isCutShort) this.isCutShort = !CANCEL_KEYS.includes(name);
    else if (selected && !this.answering?.press(key)) this.pressInList(name, selected);
  }

  private pressInList(name: string, selected: Entry): void {
    const { entries } = this;
    const at = entries.indexOf(selected);
    if (Object.hasOwn(STEPS, name)) this.select(entries[clamp(at + STEPS[name]!, 0, entries.length - 1)], true);
    else if (name === "Space") this.selectNextNeed(at);
    else if (name === "Enter") this.visit(selected);
    else if (CANCEL_KEYS.includes(name)) this.fleet.setKeyboard(false);
  }

  private selectNextNeed(at: number): void {
    const next = [this.entries[at + 1], this.entries[0]].find((entry) => entry?.kind === "need");
    if (next) this.select(next, true);
  }

  private visit(entry: Entry): void {
    this.fleet.setKeyboard(false);
    this.host.command("RunActions", callsToVisit(entry));
  }

  /** A click goes to its row, except that the first on a blocked pane shows its dialog. */
  private point({ action, y }: PluginMouse): boolean {
    if (action === "wheel-up" || action === "wheel-down") {
      this.top += action === "wheel-up" ? -WHEEL_ROWS : WHEEL_ROWS;
      return true;
    }
    if (action !== "click") return false;
    const entry = this.drawn[y];
    const isBlocked = isPaneEntry(entry) && entry.pane.state === "blocked";
    if (entry && (!isBlocked || entry.id === this.selected?.id)) this.visit(entry);
    else {
      this.fleet.setKeyboard(true);
      this.isUntouched = false;
      this.isCutShort = false;
      if (entry) this.select(entry, true);
    }
    return true;
  }
}
