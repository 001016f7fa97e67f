import { encodeKittyKey } from "../../../input/encode-kitty.ts";
import { ALT, CTRL, characterKey, isCharacter, isControlCode, type Key } from "../../../input/key.ts";
import { CONTROL_KEYS, nameWithCode } from "../../../input/key-codes.ts";
import { button, part } from "../dom.ts";
import { type IconName, icon, leaveFocusAlone } from "./widgets.ts";

const REPEAT_DELAY_MS = 400;
const REPEAT_INTERVAL_MS = 60;
/** The session reads the kitty protocol from any client, and in it Esc cannot be taken for the start of another key. */
const KITTY_DISAMBIGUATE = 1;
const ARROWS: Readonly<Record<string, IconName>> = { Left: "left", Down: "down", Up: "up", Right: "right" };

/** The keys that a soft keyboard lacks. Ctrl and Alt stay down for the next key, from here or from the keyboard. */
export class KeyBar {
  readonly element = part("div", "phone-key-bar");
  readonly #modifierKeys = new Map<number, HTMLButtonElement>();
  #modifiers = 0;

  constructor(private readonly send: (text: string) => void) {
    this.element.role = "toolbar";
    this.element.ariaLabel = "Keys";
    this.element.append(
      this.#key("Esc"),
      this.#key("Tab"),
      this.#modifier("Ctrl", CTRL),
      this.#modifier("Alt", ALT),
      ...Object.entries(ARROWS).map(([name, picture]) => this.#arrow(name, picture)),
      this.#key("-"),
    );
    leaveFocusAlone(this.element);
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    this.releaseModifiers();
  }

  /** Adds the modifiers that are down to a typed key. Anything else, such as a paste or a reply, passes unchanged. */
  modify(text: string): string {
    if (this.#modifiers === 0 || !isCharacter(text)) return text;
    const code = text.codePointAt(0)!;
    const name = nameWithCode(CONTROL_KEYS, code);
    if (name !== undefined) return this.#encode({ name, modifiers: 0 });
    return isControlCode(code) ? text : this.#encode(characterKey(text));
  }

  releaseModifiers(): void {
    this.#setModifiers(0);
  }

  #encode(key: Key): string {
    const modified = { ...key, modifiers: key.modifiers | this.#modifiers };
    this.releaseModifiers();
    return encodeKittyKey(modified, KITTY_DISAMBIGUATE) ?? String.fromCharCode(CONTROL_KEYS[key.name]!);
  }

  #setModifiers(modifiers: number): void {
    this.#modifiers = modifiers;
    for (const [bit, key] of this.#modifierKeys) key.ariaPressed = String((modifiers & bit) !== 0);
  }

  #key(name: string): HTMLButtonElement {
    return button("phone-key", () => this.send(this.#encode({ name, modifiers: 0 })), name);
  }

  #modifier(name: string, bit: number): HTMLButtonElement {
    const key = button("phone-key", () => this.#setModifiers(this.#modifiers ^ bit), name);
    this.#modifierKeys.set(bit, key);
    return key;
  }

  #arrow(name: string, picture: IconName): HTMLButtonElement {
    const key = part("button", "phone-key", icon(picture));
    key.ariaLabel = name;
    let timer: number | undefined;
    const repeat = (text: string, delay: number): void => {
      this.send(text);
      timer = window.setTimeout(() => repeat(text, REPEAT_INTERVAL_MS), delay);
    };
    const stop = (): void => window.clearTimeout(timer);
    key.addEventListener("pointerdown", () => {
      stop();
      repeat(this.#encode({ name, modifiers: 0 }), REPEAT_DELAY_MS);
    });
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) key.addEventListener(end, stop);
    // A screen reader or a hardware key clicks without a pointer.
    key.addEventListener("click", ({ detail }) => {
      if (detail === 0) this.send(this.#encode({ name, modifiers: 0 }));
    });
    return key;
  }
}
