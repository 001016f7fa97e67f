// Copying and pasting by touch. A pane's text is shown as the page's own, where the system's handles can select it.

import { pasteInto } from "../clipboard.ts";
import type { Page } from "../contract.ts";
import { button, element, part } from "../dom.ts";
import { linkTo } from "../links.ts";
import type { Cell, PaneTexts } from "../pane-text.ts";
import { Sheet } from "./sheet.ts";

export class TextSheet {
  readonly #text = element("pre");
  readonly #body = part("div", "text-sheet");
  readonly #copy = button("button primary", () => void this.#copyChosen(), "Copy");
  readonly #paste = button("button", () => void this.paste(), "Paste");
  readonly #field = element("textarea", { ariaLabel: "Text to paste", placeholder: "Hold here, and choose Paste" });
  readonly #reading = new Sheet("Text", [this.#copy, this.#paste], this.#body);
  readonly #pasting = new Sheet("Paste", [], part("div", "text-sheet", this.#field));
  readonly sheets: Sheet[] = [this.#reading, this.#pasting];

  constructor(
    private readonly page: Page,
    private readonly texts: PaneTexts,
  ) {
    // A press would otherwise drop the selection.
    this.#copy.addEventListener("mousedown", (event) => event.preventDefault());
    this.#field.addEventListener("paste", (event) => {
      event.preventDefault();
      this.#send(event.clipboardData?.getData("text/plain") ?? "");
    });
    // A keyboard's own clipboard types its text, and raises no paste event.
    this.#pasting.element
      .querySelector("h2")!
      .after(button("button primary", () => this.#send(this.#field.value), "Send"));
  }

  /** Shows the text and the links of the pane at a cell, or else of the focused pane. */
  async open(at?: Cell): Promise<void> {
    const found = await (at ? this.texts.read("pane", at) : this.texts.read("focused", { x: 0, y: 0 }));
    this.#text.textContent = found?.text ?? "";
    const links = found?.links.flatMap((address) => linkTo(address, "")) ?? [];
    const nothing = part("p", "muted", found ? "There is no text here." : "The session has not answered.");
    this.#body.replaceChildren(...links, found?.text ? this.#text : nothing);
    this.#copy.textContent = "Copy";
    this.#copy.disabled = !found?.text;
    this.#paste.hidden = this.page.isReadOnly;
    this.#reading.open();
  }

  /** Where the browser does not let a page read the clipboard, the user pastes into a field. */
  async paste(): Promise<void> {
    this.#reading.close();
    try {
      this.#send(await navigator.clipboard.readText());
    } catch {
      this.#field.value = "";
      this.#pasting.open();
      this.#field.focus();
    }
  }

  #send(text: string): void {
    this.#pasting.close();
    this.#field.value = "";
    if (text) pasteInto(this.page.terminal, text);
  }

  async #copyChosen(): Promise<void> {
    try {
      await navigator.clipboard.writeText(String(getSelection() ?? "") || this.#text.textContent);
      this.#reading.close();
    } catch {
      this.#copy.textContent = "Not allowed";
    }
  }
}
