import type { MobileState } from "../../../protocol/web.ts";
import type { Page } from "../contract.ts";
import { button, part } from "../dom.ts";
import type { Device } from "./device.ts";
import { Sheet } from "./sheet.ts";
import { icon, iconButton } from "./widgets.ts";

type Preferences = Pick<MobileState["render_prefs"], "single_pane" | "fit">;

export class Menu {
  readonly sheet: Sheet;
  #preferences: Preferences = { single_pane: true, fit: true };
  #chosen: { session: string | undefined; preferences: Partial<Preferences> } | undefined;
  readonly #single = toggle("Single pane", "Show one pane at a time", (on) => this.#prefer({ single_pane: on }));
  readonly #fit = toggle("Fit to my screen", "Otherwise drag to see the rest", (on) => this.#prefer({ fit: on }));
  readonly #light = toggle("Light mode", "", (on) => {
    this.page.setDark(!on);
    this.#draw();
  });
  readonly #size = part("output", "phone-size");

  constructor(
    private readonly page: Page,
    private readonly device: Device,
  ) {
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
      this.#single,
      this.#fit,
      this.#light,
      part("div", "phone-row phone-stepper", caption("Text size", ""), ...sizes),
      button("phone-row", toDesktop, caption("Switch to Desktop", ""), icon("desktop")),
    ];
    this.sheet = new Sheet("View", [], part("div", "phone-list", ...rows));
  }

  open(): void {
    this.#draw();
    this.sheet.open();
  }

  update({ single_pane, fit }: Preferences): void {
    this.#preferences = { single_pane, fit };
    this.#draw();
  }

  /** A phone loses its connection whenever it sleeps, and the session then forgets what it chose. */
  repeatChoices(): void {
    if (this.#chosen && this.#chosen.session === this.page.sessionName) this.#prefer(this.#chosen.preferences);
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
    this.#single.hidden = this.#fit.hidden = this.page.isReadOnly;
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
