import { bindingFor, type Key } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import { contains } from "../../layout/rect.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { markChanged } from "../../session/changes.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Session } from "../../session/state.ts";
import type { MenuEntry } from "../../ui/menu/entries.ts";
import { type PlacedMenu, placeMenu } from "../../ui/menu/menu.ts";

type Command = "previous" | "next" | "first" | "last" | "choose" | "close";

const KEYS: Readonly<Record<Command, readonly string[]>> = {
  previous: ["Up", "k", "Shift Tab"],
  next: ["Down", "j", "Tab"],
  first: ["Home", "PageUp"],
  last: ["End", "PageDown"],
  choose: ["Enter", "Space"],
  close: ["Esc", "q", "Ctrl c", "Ctrl g"],
};
const COMMANDS = new Map(
  Object.entries(KEYS).flatMap(([command, keys]) => keys.map((key) => [key, command as Command] as const)),
);

export interface MenuServices {
  readonly session: Session;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Takes a client's keys and mouse while it has a menu open. */
export class MenuInput {
  constructor(
    private readonly runtime: MenuServices,
    private readonly client: Client,
  ) {}

  /** Returns whether the menu took the key. One that means nothing here is dropped. */
  press(key: Key): boolean {
    const menu = this.placed();
    if (!menu) return false;
    if (key.action === "release") return true;
    this.runtime.noteInput(this.client);
    const command = bindingFor(COMMANDS, key);
    const named = bindingFor(new Map(menu.entries.map((entry) => [entry.key, entry])), key);
    if (named || command === "choose") this.choose(menu, named ?? menu.selected);
    else if (command === "close") this.close();
    else if (command === "first" || command === "last") this.select(menu, command === "first" ? 0 : -1);
    else if (command) this.step(menu, command === "next" ? 1 : -1);
    return true;
  }

  /** Returns whether the menu took the event. A release chooses, so press, drag and release works as a click does. */
  point(event: MouseEvent): boolean {
    const menu = this.placed();
    if (!menu) return false;
    const { action, button, x, y } = event;
    const { rect, rows, entries } = menu;
    const isInside = contains(rect, event);
    const entry = isInside && x > rect.x && x < rect.x + rect.columns - 1 ? rows[y - rect.y - 1] : undefined;
    if (action === "press") this.runtime.noteInput(this.client);
    if (action === "press" && !isInside) {
      this.close();
      // A right click elsewhere opens the menu of what is there.
      return button !== "right";
    }
    // In a narrow window the menu may have opened under the pointer.
    const { at } = this.client.menu!;
    if (button === "right" && at?.x === x && at.y === y) return true;
    if (action === "wheel") {
      if (button === "up" || button === "down") this.step(menu, button === "down" ? 1 : -1);
    } else if (entry && action === "release") this.choose(menu, entry);
    else if (entry && entry !== menu.selected) this.select(menu, entries.indexOf(entry));
    return true;
  }

  /** `chosen` is the place of the entry that closes it. */
  close(chosen: number = -1): void {
    const { session } = this.runtime;
    if (!this.client.menu) return;
    const given = session.adapter?.menuOf?.(this.client);
    this.client.menu = undefined;
    markChanged(session);
    given?.closed(chosen);
  }

  /** A menu that cannot be seen must not take input, so it is closed. */
  private placed(): PlacedMenu | undefined {
    const { runtime, client } = this;
    if (!client.menu) return undefined;
    reconcile(runtime.session);
    const menu = placeMenu(runtime.session, client, arrangeFor(runtime.session, client));
    if (!menu) this.close();
    return menu;
  }

  private step(menu: PlacedMenu, by: number): void {
    this.select(menu, menu.selected ? menu.entries.indexOf(menu.selected) + by : Math.min(0, by));
  }

  /** It goes round at the ends. */
  private select({ entries }: PlacedMenu, index: number): void {
    this.client.menu!.selected = (index + entries.length) % entries.length;
    markChanged(this.runtime.session);
  }

  private choose({ entries }: PlacedMenu, entry: MenuEntry | undefined): void {
    this.close(entry && entries.indexOf(entry));
    if (entry) this.runtime.run(this.client, entry.actions);
  }
}
