// A soft keyboard reports few keys. It edits a text field: it composes a word, corrects it, and goes back into it.
// xterm.js sends a composed word only when it ends, and corrections twice. Here each edit is turned into keys at once.

import { pasteInto } from "../clipboard.ts";
import type { Page } from "../contract.ts";
import { INPUT_METHOD } from "../keyboard.ts";

/** Something for Backspace to delete, since not every keyboard reports it in an empty field. */
const PADDING = " ".repeat(16);
const BACKSPACE = "\x7f";

/** What turns one text into the other, for a cursor at its end. */
function keysForEdit(before: string, after: string): string {
  const [old, fresh] = [[...before], [...after]];
  let same = 0;
  while (same < old.length && old[same] === fresh[same]) same++;
  const added = fresh.slice(same).join("");
  return BACKSPACE.repeat(old.length - same) + added.replaceAll("\n", "\r").replaceAll("\u00a0", " ");
}

export class Typing {
  #before = "";

  /** `modify` may turn a key into a command. `applies` says whether the keyboard may be a soft one. */
  constructor(
    private readonly page: Page,
    private readonly modify: (keys: string) => string,
    private readonly applies: () => boolean,
  ) {
    for (const type of ["compositionstart", "compositionupdate", "compositionend"] as const)
      this.#intercept(type, (event) => event.stopPropagation());
    this.#intercept("keydown", (event) => {
      if (event.keyCode === INPUT_METHOD) event.stopPropagation();
      else if (event.key !== "Shift" && event.key !== "Unidentified") this.forget();
    });
    // xterm.js sends such a key itself, so it must not become an edit as well.
    this.#intercept("keypress", (event) => event.preventDefault());
    this.#intercept("paste", () => this.forget());
    this.#intercept("beforeinput", (event) => this.#willEdit(event));
    this.#intercept("input", (event) => this.#edited(event));
    // xterm.js empties the field at Enter.
    this.#intercept("keyup", () => this.#field!.value === "" && this.forget());
    this.#intercept("focusin", () => this.forget());
  }

  /** The cursor may have moved, so the keyboard must no longer correct what it typed. */
  forget(): void {
    const field = this.#field;
    if (field && this.applies() && field.value !== PADDING) field.value = PADDING;
  }

  /** There is none until the first session is opened. */
  get #field(): HTMLTextAreaElement | undefined {
    return this.page.terminal.textarea;
  }

  /** Runs before xterm.js's own listeners, which are on the field. */
  #intercept<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void {
    const ifOurs = (event: HTMLElementEventMap[Type]): void => {
      if (event.target === this.#field && this.applies()) listener(event);
    };
    this.page.slots.screen.addEventListener(type, ifOurs, { capture: true });
  }

  #willEdit(event: InputEvent): void {
    this.#before = this.#field!.value;
    // A keyboard's own clipboard types its text, but the lines of a paste must not run.
    if (!event.cancelable || !event.data?.includes("\n") || event.data.length === 1) return;
    event.preventDefault();
    pasteInto(this.page.terminal, event.data);
    this.forget();
  }

  #edited(event: Event): void {
    event.stopPropagation();
    const { value } = this.#field!;
    const keys = keysForEdit(this.#before, value);
    this.#before = value;
    if (keys === "") return;
    const modified = this.modify(keys);
    this.page.sendInput(modified);
    if (modified !== keys || keys.includes("\r") || value.length < PADDING.length) this.forget();
  }
}
