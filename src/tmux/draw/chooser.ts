// tmux's choosers, as girih's list in a pane. choices.ts says what each one lists.

import { andThen } from "../../base/eventual.ts";
import { type Key, keyName } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { Size } from "../../layout/rect.ts";
import { markChanged } from "../../session/changes.ts";
import { Ink } from "../../ui/kit/ink.ts";
import { clip, type Line, toSgr } from "../../ui/kit/line.ts";
import { List } from "../../ui/kit/list.ts";
import { expandToDraw, isTrue } from "../formats/expand.ts";
import { keyNameOf, parseKeyName } from "../keys/names.ts";
import type { Argument } from "../language/syntax.ts";
import { isWatcher, locate } from "../lookup.ts";
import type { Origin, Scope, TmuxClient, TmuxPane, TmuxServer } from "../model.ts";
import { escapeStyles, piecesOf } from "../styles/text.ts";
import { type PaneMode, paneModeOf, setPaneMode } from "./pane-mode.ts";
import { openPrompt } from "./prompt.ts";
import { runTemplate } from "./template.ts";

export interface Choice {
  /** What `%%` stands for. No two have the same. */
  target: string;
  name: string;
  scope: Scope;
  /** Used without `-F`. */
  format: string;
  children?: Choice[];
  startsClosed?: boolean;
  /** It only opens and closes. */
  isHeading?: boolean;
  /** The selection starts on the last of these that is in sight. */
  isCurrent?: boolean;
  preview?(): string[];
}

export interface ChooserAction {
  label: string;
  /** The command, as words. With `asks`, it is given the answer. */
  words(choice: Choice, answer: string): string[];
  /** What to ask for first, and the text that the answer starts as. */
  asks?(choice: Choice): string;
  needsConfirming?: boolean;
  leaves?: boolean;
}

export interface ChooserKind {
  /** As in `pane_mode`. */
  name: string;
  orders: readonly string[];
  choices(order: string, isReversed: boolean): Choice[];
  /** By key. A capital letter acts on those that are tagged. A template takes the place of Enter's. */
  actions: Readonly<Record<string, ChooserAction>>;
}

export interface ChooserSettings {
  format?: string | undefined;
  keyFormat?: string | undefined;
  filter?: string | undefined;
  /** For the filter. */
  variables?: Scope["variables"];
  order?: string | undefined;
  isReversed?: boolean;
  template?: Argument | undefined;
  hasPreview: boolean;
  skipsConfirming?: boolean;
  opener?: TmuxClient | undefined;
  left?(): void;
}

interface Row {
  choice: Choice;
  parent: Row | undefined;
  key: string | undefined;
  text: string;
}

const SHORTCUTS = [..."0123456789", ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `M-${letter}`)];
const LIST_KEYS: Readonly<Record<string, string>> = {
  j: "Down",
  k: "Up",
  g: "Home",
  G: "End",
  "C-f": "PageDown",
  "C-b": "PageUp",
  n: "Down",
  N: "Up",
};
const LEAVING_KEYS = ["q", "Escape", "C-g", "C-c"];
const LEAST_ROWS_FOR_PREVIEW = 12;
const HIDDEN_NOTE = "Another client has a list open here.";

function plainText(styled: string): string {
  return [...piecesOf(styled)].map((piece) => (piece.kind === "character" ? piece.text : "")).join("");
}

class Chooser implements PaneMode {
  readonly name: string;
  private readonly list = new List<Row>({
    columns: [{ text: ({ text }) => text }],
    identity: ({ choice }) => choice.target,
  });
  private readonly tagged = new Set<string>();
  /** By target, where that is not as the choice starts. */
  private readonly closed = new Map<string, boolean>();
  private query = "";
  private hasNoMatches = false;
  private all: Choice[] = [];

  constructor(
    private readonly server: TmuxServer,
    private readonly pane: TmuxPane,
    private readonly kind: ChooserKind,
    private readonly settings: ChooserSettings,
  ) {
    this.name = kind.name;
    this.fill();
    this.selectCurrent();
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  left(): void {
    this.settings.left?.();
  }

  /** It lists other sessions and their copies, which are not for a watcher or for another's browser. */
  private isHiddenFrom(client: TmuxClient | undefined): boolean {
    if (!client || client === this.settings.opener) return false;
    return isWatcher(client) || client.viewer?.client.isWeb === true;
  }

  draw({ columns, rows }: Size, client: TmuxClient | undefined): string[] {
    if (this.isHiddenFrom(client))
      return Array.from({ length: rows }, (_, row) => (row === 0 ? HIDDEN_NOTE.slice(0, columns) : ""));
    this.fill();
    const ink = new Ink(this.pane.window.home.config.theme, false);
    const preview =
      this.settings.hasPreview && rows >= LEAST_ROWS_FOR_PREVIEW ? this.list.selected?.choice.preview?.() : undefined;
    const room = Math.max(1, preview ? Math.min(this.list.items.length, rows >> 1) : rows - 1);
    const lines: Line[] = this.list.draw(ink, { columns, rows: room });
    if (preview)
      lines.push([ink.text("─".repeat(columns), "faint")], ...preview.slice(0, rows).map((text) => [ink.text(text)]));
    const page = Array.from({ length: rows }, (_, row) =>
      row > 0 && row === rows - 1 ? this.footer(ink) : (lines[row] ?? []),
    );
    return page.map((line) => toSgr(clip(line, columns)));
  }

  press(key: Key, client: TmuxClient | undefined): void {
    const name = keyNameOf(key) ?? "";
    if (this.isHiddenFrom(client) && !LEAVING_KEYS.includes(name)) return;
    this.fill();
    const shortcut = this.list.items.find((row) => row.key === name);
    const { actions } = this.kind;
    const [selected, tagged] = [this.list.selected?.choice, this.all.filter(({ target }) => this.tagged.has(target))];
    if (shortcut) this.act(actions.Enter!, [shortcut.choice], client);
    else if (Object.hasOwn(actions, name)) this.act(actions[name]!, selected ? [selected] : [], client);
    else if (/^[A-Z]$/.test(name) && actions[name.toLowerCase()])
      this.act(actions[name.toLowerCase()]!, tagged, client);
    else if (name === ":")
      this.ask(client, "(command)", "", (text) =>
        this.runOnEach(text, tagged.length > 0 ? tagged : [selected], client),
      );
    else if (!this.list.press(LIST_KEYS[name] ?? keyName(key))) this.adjust(name, client);
    markChanged(this.pane.window.home);
  }

  point({ action, button, y }: MouseEvent, client: TmuxClient): void {
    if (this.isHiddenFrom(client)) return;
    if (action === "wheel") this.list.move(button === "up" ? -1 : 1);
    else if (action === "press" && this.list.click(y))
      this.act(this.kind.actions.Enter!, [this.list.selected!.choice], client);
    markChanged(this.pane.window.home);
  }

  private footer(ink: Ink): Line {
    const { order, isReversed, filter } = this.settings;
    const hints = Object.entries(this.kind.actions).map(([key, { label }]) => [key, label]);
    hints.splice(1, 0, ["q", "Close"], ["/", this.query || "Find"]);
    hints.push(["t", "Tag"]);
    if (this.kind.orders.length > 1)
      hints.push(["O", `By ${order ?? this.kind.orders[0]}${isReversed ? ", reversed" : ""}`]);
    const note = filter ? [ink.text(this.hasNoMatches ? "Filter: no matches  " : "Filtered  ", "faint")] : [];
    return [...note, ...hints.flatMap(([key, label]) => [ink.text(key!, "key"), ink.text(` ${label}  `, "faint")])];
  }

  /** The keys that change only what is shown. */
  private adjust(name: string, client: TmuxClient | undefined): void {
    const { settings, list, tagged, closed } = this;
    const { orders } = this.kind;
    const row = list.selected;
    if (LEAVING_KEYS.includes(name)) this.leave();
    else if (name === "t" && row) {
      if (!tagged.delete(row.choice.target)) tagged.add(row.choice.target);
      list.move(1);
    } else if (name === "T") tagged.clear();
    else if (name === "C-t") for (const each of list.items) tagged[each.parent ? "delete" : "add"](each.choice.target);
    else if (name === "O") settings.order = orders[(orders.indexOf(settings.order ?? orders[0]!) + 1) % orders.length];
    else if (name === "r") settings.isReversed = !settings.isReversed;
    else if (name === "v") settings.hasPreview = !settings.hasPreview;
    else if (name === "H") this.selectCurrent();
    else if (name === "M-+" || name === "M--") for (const { target } of this.all) closed.set(target, name === "M--");
    else if (["+", "Right", "l"].includes(name) && row) closed.set(row.choice.target, false);
    else if (["-", "Left", "h"].includes(name) && row) this.close(row);
    else if (name === "f")
      this.ask(client, "(filter)", settings.filter ?? "", (filter) => Object.assign(settings, { filter }));
    else if (["/", "?", "C-s"].includes(name)) this.ask(client, "(search)", "", (query) => this.search(query));
  }

  private search(query: string): void {
    this.query = query;
    this.fill();
    this.list.filter(query);
  }

  private close(row: Row): void {
    const closing = row.choice.children && !this.isClosed(row.choice) ? row : (row.parent ?? row);
    this.closed.set(closing.choice.target, true);
    this.list.select((each) => each === closing);
  }

  private isClosed({ target, startsClosed }: Choice): boolean {
    return this.query === "" && (this.closed.get(target) ?? startsClosed === true);
  }

  private selectCurrent(): void {
    const current = this.list.items.findLast(({ choice }) => choice.isCurrent);
    this.list.select((row) => row === current);
  }

  /** A branch stays if any of its leaves passes. */
  private filtered(choices: readonly Choice[], filter: string): Choice[] {
    return choices.flatMap((choice) => {
      const children = choice.children && this.filtered(choice.children, filter);
      if (children) return children.length > 0 ? { ...choice, children } : [];
      const variables = { ...choice.scope.variables, ...this.settings.variables };
      return isTrue(expandToDraw(this.server, filter, { ...choice.scope, variables }, false)) ? choice : [];
    });
  }

  private fill(): void {
    const { server, kind } = this;
    const { filter, order = kind.orders[0]!, isReversed = false, format, keyFormat } = this.settings;
    const every = kind.choices(order, isReversed);
    const passed = filter ? this.filtered(every, filter) : every;
    this.hasNoMatches = passed.length === 0;
    const flatten = (choices: readonly Choice[]): Choice[] =>
      choices.flatMap((choice) => [choice, ...flatten(choice.children ?? [])]);
    const rows: Row[] = [];
    const add = (choice: Choice, parent: Row | undefined, indent: string): void => {
      const scope = { ...choice.scope, variables: { ...choice.scope.variables, line: String(rows.length) } };
      const expanded = (text: string): string => expandToDraw(server, text, scope, false);
      const key = keyFormat === undefined ? SHORTCUTS[rows.length] : parseKeyName(expanded(keyFormat));
      const branch = choice.children ? (this.isClosed(choice) ? "+ " : "- ") : "";
      const name = `${choice.name}${this.tagged.has(choice.target) ? "*" : ""}`;
      const detail = plainText(expanded(format ?? choice.format));
      const row = {
        choice,
        parent,
        key,
        text: `${(key ? `(${key})` : "").padEnd(6)}${indent}${branch}${name}${detail && `: ${detail}`}`,
      };
      rows.push(row);
      if (!this.isClosed(choice)) for (const child of choice.children ?? []) add(child, row, `${indent}  `);
    };
    for (const choice of this.hasNoMatches ? every : passed) add(choice, undefined, "");
    this.all = flatten(this.hasNoMatches ? every : passed);
    this.list.setItems(rows);
  }

  private leave(): void {
    if (paneModeOf(this.pane) === this) setPaneMode(this.server, this.pane, undefined);
  }

  /** `send-keys` has no terminal to ask on, so one that shows the pane is asked. */
  private ask(
    given: TmuxClient | undefined,
    label: string,
    input: string,
    then: (text: string) => void,
    accepts?: "character",
  ): void {
    const client = this.viewerFor(given);
    if (!client) return;
    const answered = (text: string | undefined): void => {
      if (text !== undefined && paneModeOf(this.pane) === this) then(text);
    };
    openPrompt(this.server, client, { label: `${escapeStyles(label)} `, input, accepts, answered });
  }

  private viewerFor(client: TmuxClient | undefined): TmuxClient | undefined {
    return client?.viewer
      ? client
      : this.server.clients
          .values()
          .find((each) => each.viewer && each.session?.current.window === this.pane.window && !this.isHiddenFrom(each));
  }

  private originFor(client: TmuxClient | undefined): Origin {
    return { client: this.viewerFor(client), current: locate(this.pane) };
  }

  private runOnEach(
    template: Argument,
    choices: readonly (Choice | undefined)[],
    client: TmuxClient | undefined,
  ): void {
    for (const choice of choices) {
      const origin = { ...this.originFor(client), ...(choice?.scope.session && { current: choice.scope }) };
      if (choice) runTemplate(this.server, template, [choice.target], origin);
    }
  }

  private act(action: ChooserAction, choices: readonly Choice[], client: TmuxClient | undefined): void {
    const { server, settings } = this;
    const [first] = choices;
    if (!first) return;
    if (first.isHeading) {
      this.closed.set(first.target, !this.isClosed(first));
      return;
    }
    const origin = this.originFor(client);
    const run = (answer: string = ""): void => {
      if (action.leaves) this.leave();
      if (action.leaves && settings.template !== undefined) {
        for (const { target } of choices) runTemplate(server, settings.template, [target], origin);
        return;
      }
      const commands = choices.flatMap((choice) =>
        server.commands.parseWords(action.words(choice, answer).map((word) => word.replace(/;$/, "\\;"))),
      );
      void andThen(server.commands.run(commands, origin), () => {
        this.fill();
        if (this.isEmpty) this.leave();
        markChanged(this.pane.window.home);
      });
    };
    const subject = choices.length > 1 ? `${choices.length} tagged` : first.name;
    if (action.asks) this.ask(client, `(${subject})`, action.asks(first), run);
    else if (!action.needsConfirming || settings.skipsConfirming) run();
    else this.ask(client, `${action.label} ${subject}? (y/n)`, "", (text) => text === "y" && run(), "character");
  }
}

/** With nothing to choose from, the pane stays as it is. */
export function openChooser(server: TmuxServer, pane: TmuxPane, kind: ChooserKind, settings: ChooserSettings): boolean {
  const chooser = new Chooser(server, pane, kind, settings);
  if (!chooser.isEmpty) setPaneMode(server, pane, chooser);
  return !chooser.isEmpty;
}
