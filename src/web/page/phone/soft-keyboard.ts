import type { Page } from "../contract.ts";

/** More than a browser's own bars take when they come and go. */
const MIN_KEYBOARD_PIXELS = 120;
const CRAMPED_PIXELS = 260;
const FOCUSED_FIELD = "input:focus, textarea:focus";

/** No browser says whether its soft keyboard is out. It shows as a visual viewport that has lost height. */
export class SoftKeyboard {
  #isVisible = false;
  /** The greatest height seen at each width, and so in each orientation. */
  readonly #tallest = new Map<number, number>();

  constructor(private readonly page: Page) {
    for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, () => this.#measure());
    this.#measure();
  }

  /** Browsers bring it out only in answer to a touch. */
  show(): void {
    if (this.page.isReadOnly) return;
    // The field keeps the focus when Android's back button puts the keyboard away.
    if (!this.#isVisible) this.hide();
    this.page.terminal.focus();
  }

  hide(): void {
    this.page.terminal.blur();
  }

  toggle(): void {
    if (this.#isVisible) this.hide();
    else this.show();
  }

  /** A new connection takes it to be away. */
  reportAfresh(): void {
    if (this.#isVisible) this.#report();
  }

  #report(): void {
    if (!this.page.isReadOnly)
      this.page.sendControl({ type: "SoftKeyboardVisibilityChanged", visible: this.#isVisible });
  }

  #measure(): void {
    if (!visualViewport || !matchMedia("(pointer: coarse)").matches) return;
    const height = visualViewport.height * visualViewport.scale;
    const tallest = Math.max(height, innerHeight, this.#tallest.get(innerWidth) ?? 0);
    this.#tallest.set(innerWidth, tallest);
    // A window also loses height when it has to share the screen.
    const isVisible = tallest - height >= MIN_KEYBOARD_PIXELS && document.querySelector(FOCUSED_FIELD) !== null;
    // Safari lays the keyboard over the page, and slides the page up beneath it.
    const root = document.documentElement;
    root.style.setProperty("--visible-height", `${height}px`);
    root.style.setProperty("--visible-top", `${visualViewport.offsetTop}px`);
    root.classList.toggle("phone-keyboard-out", isVisible);
    root.classList.toggle("phone-cramped", isVisible && height < CRAMPED_PIXELS);
    if (isVisible === this.#isVisible) return;
    this.#isVisible = isVisible;
    this.#report();
  }
}
