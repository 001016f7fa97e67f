import { part } from "../dom.ts";
import { iconButton } from "./widgets.ts";

/** A panel that drops over the terminal. Escape, its cross and a tap outside close it. */
export class Sheet {
  readonly element = part("dialog", "phone-sheet");

  /** `beside` shares the heading's row. */
  constructor(title: string, beside: HTMLElement[], ...body: HTMLElement[]) {
    const heading = part("h2", "phone-sheet-title", title);
    // Otherwise a search field would get the focus, and the soft keyboard would hide the list.
    heading.tabIndex = -1;
    heading.autofocus = true;
    const cross = iconButton("close", "Close", () => this.close());
    const header = part("header", "phone-sheet-header", heading, ...beside, cross);
    this.element.ariaLabel = title;
    this.element.append(part("div", "phone-sheet-panel", header, ...body));
    this.element.addEventListener("click", ({ target }) => {
      if (target === this.element) this.close();
    });
  }

  get isOpen(): boolean {
    return this.element.open;
  }

  open(): void {
    this.element.showModal();
  }

  close(): void {
    this.element.close();
  }
}
