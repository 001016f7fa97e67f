import type { MobilePane } from "../../../protocol/web.ts";
import type { Page } from "../contract.ts";
import { button, part } from "../dom.ts";
import { Sheet } from "./sheet.ts";

/** Asks before a pane is closed, and closes the one that it named even if the focus has moved. */
export class PaneCloser {
  readonly sheet: Sheet;
  readonly #warning = part("p", "phone-warning");
  #pane: MobilePane | undefined;

  constructor(page: Page) {
    const confirm = (): void => {
      this.sheet.close();
      const { pane_id, is_plugin } = this.#pane!;
      page.sendControl({ type: "ClosePane", pane_id, is_plugin });
    };
    const answers = [
      button("phone-action", () => this.sheet.close(), "Keep it"),
      button("phone-action phone-danger", confirm, "Close it"),
    ];
    this.sheet = new Sheet("Close the pane?", [], this.#warning, part("footer", "phone-sheet-footer", ...answers));
  }

  ask(pane: MobilePane): void {
    this.#pane = pane;
    this.#warning.textContent = `This ends whatever runs in "${pane.title}".`;
    this.sheet.open();
  }
}
