import { type Key, keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { Plugin, PluginEvent, PluginHost, PluginMouse } from "../../plugins/api/api.ts";
import { needOf } from "../../protocol/needs.ts";
import { stateLabel } from "../../session/activity/attention.ts";
import { stepFrom } from "../../session/focus/focus.ts";
import { MOBILE_MENUS, type MobileMenu } from "../../session/model.ts";
import { type BarState, remember } from "../kit/bar.ts";
import { TextField } from "../kit/field.ts";
import { Ink } from "../kit/ink.ts";
import { clickAt, type Line } from "../kit/line.ts";
import { List } from "../kit/list.ts";
import { CANCEL_KEYS, renderPage } from "../kit/page.ts";
import { Painter } from "../kit/painter.ts";
import { button, toggleMenu } from "./buttons.ts";
import { type Entry, MENUS } from "./entries.ts";

const STEPS: Readonly<Record<string, 1 | -1>> = { Right: 1, Tab: 1, Left: -1, "Shift Tab": -1 };
/** With fewer, the list starts right under the headings. */
const ROWS_FOR_GAP = 12;

function statusOf(entry: Entry): string {
  return [entry.attention && "!", stateLabel(entry) ?? (entry.isCurrent && "here")].filter(Boolean).join(" ");
}

function createList(): List<Entry> {
  return new List<Entry>({
    columns: [
      { text: ({ label }) => label, tone: ({ isCurrent }) => (isCurrent ? "name" : "plain") },
      { text: statusOf, tone: (entry) => (needOf(entry) === "done" ? "good" : needOf(entry) ? "bad" : "faint") },
      { text: ({ detail = "" }) => detail, tone: "faint", searched: true },
    ],
    identity: ({ id }) => id,
    empty: "Looking…",
  });
}

/** The menu and the lists of panes, tabs and sessions. One tap chooses a row, and typing filters them. */
export class Menu implements Plugin {
  private readonly latest: Partial<BarState> = {};
  private readonly search = new TextField("Find:", "");
  private list = createList();
  private shown: MobileMenu | undefined;
  private headings: Line = [];
  private listTop = 0;
  /** Until the user moves or types in a list, its selection stays at the top while other sessions are added. */
  private isTouched = false;

  constructor(private readonly host: PluginHost) {
    host.subscribe("ClientUpdate", "TabUpdate", "MobileUpdate", "Key", "Mouse");
  }

  update(event: PluginEvent): boolean {
    if (event.type === "Mouse") return this.point(event.data);
    if (event.type === "Key") this.press(event.data);
    else this.learn(event);
    return true;
  }

  render(size: Size): string {
    const { mode } = this.latest;
    if (!mode) return "";
    const [ink, painter] = [new Ink(mode.theme, false), new Painter(mode.theme, false)];
    const labels = MOBILE_MENUS.map((menu) => MENUS[menu].title);
    const margin = labels.join("  ").length + 2 <= size.columns ? " " : "";
    const headings = MOBILE_MENUS.map((menu, place) => {
      const label = `${margin}${labels[place]} `;
      return menu === this.shown
        ? button(painter, label, undefined, true)
        : painter.text(label, undefined, [toggleMenu(menu)]);
    });
    this.headings = painter.spread(headings, [], size.columns);
    const gap: Line[] = size.rows >= ROWS_FOR_GAP ? [[]] : [];
    const top = [this.headings, ...(this.search.text ? [this.search.draw(ink, size.columns).line] : gap)];
    this.listTop = top.length;
    return renderPage([...top, ...this.list.draw(ink, { ...size, rows: size.rows - top.length })], size);
  }

  private learn(event: PluginEvent): void {
    remember(this.latest, event);
    const { mode, tabs, mobile } = this.latest;
    if (!mode || !tabs || !mobile) return;
    if (mobile.menu !== this.shown) this.startAfresh(mobile.menu);
    if (this.shown) this.list.setItems(MENUS[this.shown].entries({ mobile, tabs, sessionName: mode.sessionName }));
    if (this.shown === "sessions" && !this.isTouched) this.list.press("Home");
  }

  private startAfresh(menu: MobileMenu | undefined): void {
    this.shown = menu;
    this.isTouched = false;
    this.list = createList();
    this.search.text = "";
  }

  private press(key: Key): void {
    const { shown, list, search } = this;
    if (!shown) return;
    const name = keyName(key);
    this.isTouched = true;
    if (CANCEL_KEYS.includes(name)) this.host.command("RunActions", [toggleMenu(shown)]);
    else if (name === "Enter") this.choose();
    else if (Object.hasOwn(STEPS, name))
      this.host.command("RunActions", [toggleMenu(stepFrom(MOBILE_MENUS, shown, STEPS[name]!))]);
    else if (!list.press(name) && search.press(key)) list.filter(search.text);
  }

  private point({ action, x, y }: PluginMouse): boolean {
    const row = y - this.listTop;
    this.isTouched ||= action === "wheel-up" || action === "wheel-down";
    if (action === "wheel-up" || action === "wheel-down") this.list.move(action === "wheel-up" ? -1 : 1);
    else if (action !== "click") return false;
    else if (y === 0) this.host.command("RunActions", clickAt(this.headings, x) ?? []);
    // The first click selects the row, if there is one there, and the second says so.
    else if (this.list.click(row) || this.list.click(row)) this.choose();
    return true;
  }

  private choose(): void {
    const entry = this.list.selected;
    if (entry && this.shown) this.host.command("RunActions", [toggleMenu(this.shown), ...entry.calls]);
  }
}
