import type { MobilePane, MobileState } from "../../../protocol/web.ts";
import type { Page } from "../contract.ts";
import { button, part } from "../dom.ts";
import type { Device } from "./device.ts";
import { PaneCloser } from "./pane-closer.ts";
import { Sheet } from "./sheet.ts";
import type { TextSheet } from "./text-sheet.ts";
import { type IconName, icon, iconButton } from "./widgets.ts";

type Preferences = Pick<MobileState["render_prefs"], "single_pane" | "fit">;

export class Menu {
  readonly sheet: Sheet;
  readonly closer: PaneCloser;
  #pane: MobilePane | undefined;
  #preferences: Preferences = { single_pane: true, fit: true };
  #chosen: { session: string | undefined; preferences: Partial<Preferences> } | undefined;
  readonly #single = toggle("Single pane", "Show one pane at a time", (on) => this.#prefer({ single_pane: on }));
  readonly #fit = toggle("Fit to my screen", "Otherwise drag to see the rest", (on) => this.#prefer({ fit: on }));
  readonly #light = toggle("Light mode", "", (on) => {
    this.page.setDark(!on);
    this.#draw();
  });
  readonly #size = part("output", "phone-size");
  readonly #paste = this.#command("Paste", "paste", () => void this.text.paste());
  readonly #close = this.#command("Close pane", "trash", () => this.#pane && this.closer.ask(this.#pane));

  constructor(
    private readonly page: Page,
    private readonly device: Device,
    private readonly text: TextSheet,
  ) {
    this.closer = new PaneCloser(page);
    const step = (by: number) => (): void => {
      device.setFontSize(device.fontSize + by);
      this.#draw();
    };
    const sizes = [
      iconButton("minus", "Smaller text", step(-1)),
      this.#size,
      iconButton("plus", "Larger text", step(1)),
    ];
    const toDesktop = (): void => device.chooseView("desktop");
    const rows = [
      this.#command("Copy text or open a link", "copy", () => void text.open()),
      this.#paste,
      part("hr", "phone-rule"),
      this.#single,
      this.#fit,
      this.#light,
      part("div", "phone-row phone-stepper", caption("Text size", ""), ...sizes),
      button("phone-row", toDesktop, caption("Switch to Desktop", ""), icon("desktop")),
      part("hr", "phone-rule"),
      this.#command("All sessions", "list", () => page.goToSessionList()),
      this.#close,
      this.#command("Detach", "detach", () => page.sendControl({ type: "Detach" })),
      this.#command("Log out", "leave", () => page.logOut()),
    ];
    this.sheet = new Sheet("Menu", [], part("div", "phone-list", ...rows));
  }

  open(): void {
    this.#draw();
    this.sheet.open();
  }

  update({ single_pane, fit }: Preferences, pane: MobilePane | undefined): void {
    this.#pane = pane;
    this.#preferences = { single_pane, fit };
    this.#draw();
  }

  /** A phone loses its connection whenever it sleeps, and the session then forgets what it chose. */
  repeatChoices(): void {
    if (this.#chosen && this.#chosen.session === this.page.sessionName) this.#prefer(this.#chosen.preferences);
  }

  #command(title: string, picture: IconName, run: () => void): HTMLButtonElement {
    const press = (): void => {
      this.sheet.close();
      run();
    };
    return button("phone-row", press, caption(title, ""), icon(picture));
  }

  #prefer(change: Partial<Preferences>): void {
    const session = this.page.sessionName;
    const earlier = this.#chosen?.session === session ? this.#chosen?.preferences : undefined;
    this.#chosen = { session, preferences: { ...earlier, ...change } };
    this.page.sendControl({ type: "SetMobileRenderPreferences", ...this.#preferences, ...change });
  }

  #draw(): void {
    this.#single.ariaChecked = String(this.#preferences.single_pane);
    this.#fit.ariaChecked = String(this.#preferences.fit);
    this.#light.ariaChecked = String(!this.page.isDark);
    this.#single.hidden = this.#fit.hidden = this.#close.hidden = this.page.isReadOnly;
    this.#paste.hidden = this.page.isReadOnly;
    this.#size.value = String(this.device.fontSize);
  }
}

function caption(title: string, detail: string): HTMLElement {
  return part("span", "phone-lines", part("span", "phone-title", title), part("span", "phone-detail", detail));
}

function toggle(title: string, detail: string, set: (on: boolean) => void): HTMLButtonElement {
  const flip = (): void => set(row.ariaChecked !== "true");
  const row = button("phone-row", flip, caption(title, detail), part("span", "phone-switch"));
  row.role = "switch";
  return row;
}
