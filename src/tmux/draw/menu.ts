// A menu of tmux's. girih's own menu moves the selection and follows the mouse; this fills it and draws it.

import type { InputEvent } from "../../input/decoder.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import { contains, type Point, type Rect, type Size } from "../../layout/rect.ts";
import type { GivenMenu } from "../../session/adapter.ts";
import type { OpenMenu } from "../../session/model.ts";
import { clamp } from "../../vt/limits.ts";
import { DIM } from "../../vt/style.ts";
import { keyNameOf } from "../keys/names.ts";
import type { Scope, TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { blankCells, putCells } from "../styles/cells.ts";
import { drawFormat } from "../styles/draw-format.ts";
import type { Look } from "../styles/style.ts";
import { escapeStyles, styledWidth, trimRight } from "../styles/text.ts";
import { type BoxLooks, drawBox, ruleOf } from "./box.ts";
import { DOWN, UP } from "./lines.ts";
import { optionLook } from "./look.ts";
import { closeOverlay, type Overlay, openOverlay, overlayOf, type Painting, paintingOf } from "./overlay.ts";
import { redraw } from "./redraw.ts";
import { leftEdge, viewportOf } from "./viewport.ts";

export interface MenuItem {
  /** Styled text. */
  name: string;
  key: string | undefined;
  isDisabled: boolean;
}

export interface MenuLooks extends BoxLooks {
  selectedLook: Look;
}

export interface MenuRequest extends MenuLooks {
  title: string;
  /** Undefined is a rule. */
  items: readonly (MenuItem | undefined)[];
  /** The place among `items` from which the first that can be chosen is selected. */
  selected: number | undefined;
  /** Whether letting go of a button outside the items closes it, or only a click does. */
  mouse: "ignored" | "release" | "click";
  place(size: Size): Point;
  /** Called once, with the place among `items`, or nothing. */
  chosen(index: number | undefined): void;
}

/** The frame and a space on each side. */
const MARGINS = 4;

export function usualMenuLooks(server: TmuxServer, scope: Scope): MenuLooks {
  return {
    look: optionLook(server, "menu-style", scope),
    selectedLook: optionLook(server, "menu-selected-style", scope),
    borderLook: optionLook(server, "menu-border-style", scope),
    lines: option(server, "menu-border-lines", scope.window),
  };
}

/** A name that is too long keeps its end, and a long key is shown only where there is room. */
function labelOf({ name, key, isDisabled }: MenuItem, room: number): string {
  const hint = key === undefined || isDisabled ? "" : ` (${key})`;
  const shown = hint.length <= room / 4 || styledWidth(name) < room - hint.length ? hint : "";
  const cut = styledWidth(name) > room - shown.length ? `${trimRight(name, room - shown.length - 1)}>` : name;
  return shown ? `${cut}#[default] #[align=right]${escapeStyles(shown.slice(1))}` : cut;
}

class Menu implements Overlay {
  readonly given: GivenMenu;
  readonly open: OpenMenu;
  /** The places among the items of those that can be chosen. */
  private readonly choices: number[];
  private choice: number | undefined;

  constructor(
    private readonly client: TmuxClient,
    private readonly request: MenuRequest,
    private readonly labels: readonly (string | undefined)[],
    private readonly rect: Rect,
    left: number,
  ) {
    const { items, selected } = request;
    const rows = items.map((item) =>
      item && !item.isDisabled ? { key: "", label: item.name, actions: [] as [] } : undefined,
    );
    this.choices = [...rows.keys()].filter((index) => rows[index]);
    const entries = rows.filter((entry) => entry !== undefined);
    this.given = {
      rect: { ...rect, x: rect.x + left },
      rows,
      entries,
      closed: (chosen) => this.finish(this.choices[chosen]),
    };
    const first = selected === undefined ? -1 : this.choices.findIndex((index) => index >= selected);
    this.open = {
      target: { isGiven: true },
      selected: first < 0 && selected !== undefined ? entries.length - 1 : first,
    };
  }

  /** girih's menu may have been replaced, or left behind in another session. */
  private get isOpen(): boolean {
    return this.client.viewer?.client.menu === this.open;
  }

  draw(): Painting[] {
    if (!this.isOpen) return [];
    const { request, rect } = this;
    const looks = request.lines === "none" ? { ...request, lines: "padded" } : request;
    const grid = drawBox(looks, rect, request.title);
    for (const [index, label] of this.labels.entries()) {
      if (label === undefined) {
        grid[index + 1] = ruleOf(looks, rect.columns, UP | DOWN);
        continue;
      }
      const look = index === this.choices[this.open.selected] ? request.selectedLook : request.look;
      const base = request.items[index]!.isDisabled ? { ...look, attributes: look.attributes | DIM } : look;
      const width = rect.columns - MARGINS;
      putCells(grid[index + 1]!, 1, blankCells(width + 2, look));
      putCells(grid[index + 1]!, 2, drawFormat(label, width, base, blankCells(width, look)).cells);
    }
    return [paintingOf(rect.x, rect.y, grid)];
  }

  take(event: InputEvent): boolean {
    if (!this.isOpen) this.finish(undefined);
    if (!this.isOpen) return false;
    if (event.type === "mouse") return this.point(event.mouse);
    if (event.type !== "key") return true;
    const name = event.key.action === "release" ? undefined : keyNameOf(event.key);
    const named = name && this.choices.find((index) => this.request.items[index]!.key === name);
    if (typeof named === "number") this.finish(named);
    return typeof named === "number";
  }

  closed(): void {
    if (this.isOpen) this.client.viewer!.client.menu = undefined;
    this.request.chosen(this.choice);
  }

  private point(event: MouseEvent): boolean {
    const { mouse } = this.request;
    const isOnItem = contains(this.given.rect, event) && this.given.rows[event.y - this.rect.y - 1] !== undefined;
    if (mouse !== "ignored" && (isOnItem || event.action === "wheel")) return false;
    if (mouse !== "ignored" && this.open.selected >= 0) {
      this.open.selected = -1;
      redraw(this.client);
    }
    const isClickOutside = event.action === "press" && !contains(this.given.rect, event);
    if (isClickOutside || (mouse === "release" && event.action === "release")) this.finish(undefined);
    return true;
  }

  private finish(choice: number | undefined): void {
    this.choice = choice;
    closeOverlay(this.client, "box");
  }
}

export function givenMenu(client: TmuxClient): GivenMenu | undefined {
  const overlay = overlayOf(client, "box");
  return overlay instanceof Menu ? overlay.given : undefined;
}

/** One that is empty or does not fit is closed at once. */
export function openMenu(server: TmuxServer, client: TmuxClient, request: MenuRequest): void {
  const room = viewportOf(server, client)?.size ?? { columns: 0, rows: 0 };
  const labels = request.items.map((item) => item && labelOf(item, room.columns - MARGINS));
  const widest = labels.reduce((most, label) => Math.max(most, styledWidth(label ?? "")), styledWidth(request.title));
  const size = { columns: widest + MARGINS, rows: labels.length + 2 };
  if (labels.length === 0 || size.columns > room.columns || size.rows > room.rows) {
    request.chosen(undefined);
    return;
  }
  const { x, y } = request.place(size);
  const rect = { ...size, x: clamp(x, 0, room.columns - size.columns), y: clamp(y, 0, room.rows - size.rows) };
  const menu = new Menu(client, request, labels, rect, leftEdge(server, client));
  openOverlay(client, "box", menu);
  client.viewer!.client.menu = menu.open;
}
