import type { MobilePane } from "../../../protocol/web.ts";
import { part } from "../dom.ts";

/** What the pane in view is asking, above it for as long as it is blocked. */
export class Question {
  readonly #message = part("span", "phone-message");
  readonly #dialog = part("span", "phone-dialog");
  readonly element = part("section", "phone-question", this.#message, this.#dialog);

  constructor() {
    Object.assign(this.element, { ariaLabel: "Question", ariaLive: "polite", hidden: true });
  }

  /** An agent that is fitted to the phone draws its dialog at the phone's width, so that is not repeated. */
  update(pane: MobilePane | undefined, isFitted: boolean): void {
    const asking = pane?.state === "blocked" ? pane : undefined;
    setText(this.#message, asking?.state_message ?? "");
    setText(this.#dialog, (!isFitted && asking?.dialog) || "");
    this.element.hidden = this.element.textContent === "";
  }
}

/** A screen reader would read it out again even if it were the same. */
function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
