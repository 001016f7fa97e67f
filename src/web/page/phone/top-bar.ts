import { button, part } from "../dom.ts";
import type { Entry } from "./entries.ts";
import { icon, iconButton, leaveFocusAlone } from "./widgets.ts";

type Presses = Record<"sessions" | "panes" | "keyboard" | "menu", () => void>;

/** Names the current pane or session, counts the others that want the user, and opens their list. */
class Chooser {
  readonly element: HTMLButtonElement;
  readonly #name = part("span", "phone-title");
  readonly #badge = part("span", "phone-badge");

  constructor(
    private readonly kind: "Sessions" | "Panes",
    press: () => void,
  ) {
    this.element = button(`phone-chooser phone-${kind.toLowerCase()}`, press, this.#name, this.#badge, icon("expand"));
    this.element.ariaHasPopup = "dialog";
  }

  update(name: string, entries: readonly Entry<unknown>[]): void {
    const needy = entries.filter(({ need, isCurrent }) => need && !isCurrent);
    this.#name.textContent = name;
    this.#badge.textContent = needy.length > 0 ? String(needy.length) : "";
    this.#badge.dataset.need = needy[0]?.need ?? "";
    this.element.ariaLabel = `${this.kind}: ${name}${needy.length > 0 ? `, ${needy.length} waiting for you` : ""}`;
  }
}

export class TopBar {
  readonly element = part("nav", "phone-top-bar");
  readonly sessions: Chooser;
  readonly panes: Chooser;
  readonly #keyboard: HTMLButtonElement;
  readonly #watchers = part("span", "tag attention");

  constructor(presses: Presses) {
    this.sessions = new Chooser("Sessions", presses.sessions);
    this.panes = new Chooser("Panes", presses.panes);
    this.#keyboard = iconButton("keyboard", "Keyboard", presses.keyboard);
    const menu = iconButton("menu", "Menu", presses.menu);
    this.element.append(this.sessions.element, this.panes.element, this.#watchers, this.#keyboard, menu);
    leaveFocusAlone(this.element);
  }

  setWatchers(count: number): void {
    this.#watchers.hidden = count === 0;
    this.#watchers.textContent = `${count} watching`;
  }

  setReadOnly(isReadOnly: boolean): void {
    this.#keyboard.hidden = this.panes.element.disabled = isReadOnly;
  }
}
