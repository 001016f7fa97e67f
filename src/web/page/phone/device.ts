import type { Page } from "../contract.ts";
import { recall, remember } from "../storage.ts";

const VIEW_KEY = "girih-view";
const FONT_SIZE_KEY = "girih-font-size";
const [MIN_FONT_SIZE, MAX_FONT_SIZE] = [6, 32];
/** A phone's stylus also counts as a fine pointer, though never as the primary one. */
const MOUSE_AND_WIDE = matchMedia("(pointer: fine) and (width >= 600px), (any-pointer: fine) and (width >= 1000px)");

/** What this browser is, and what its user has chosen on it. */
export class Device {
  #wantsMobile: boolean | null;

  constructor(private readonly page: Page) {
    const view = recall(VIEW_KEY);
    this.#wantsMobile = view === undefined ? null : view === "mobile";
    const size = Number(recall(FONT_SIZE_KEY));
    if (size > 0) this.setFontSize(size);
    MOUSE_AND_WIDE.addEventListener("change", () => this.describe());
  }

  get isPhone(): boolean {
    // An iPad calls itself a Mac.
    const isTablet = navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1;
    return (
      isTablet ||
      /Android|iPhone|iPad|iPod|Mobi|Tablet/.test(navigator.userAgent) ||
      matchMedia("(pointer: coarse) and (width < 600px)").matches
    );
  }

  /** Whether the desktop view should offer a way to the mobile one. */
  get mayWantMobile(): boolean {
    return this.isPhone || (this.#wantsMobile === false && matchMedia("(width < 600px)").matches);
  }

  get fontSize(): number {
    return this.page.terminal.options.fontSize!;
  }

  /** The session decides on the view, and answers with `MobileState`. */
  describe(): void {
    const isHeld = this.isPhone && !MOUSE_AND_WIDE.matches;
    this.page.sendControl({ type: "DescribeDevice", is_phone: isHeld, wants_mobile: this.#wantsMobile });
  }

  chooseView(view: "mobile" | "desktop"): void {
    this.#wantsMobile = view === "mobile";
    remember(VIEW_KEY, view);
    this.describe();
  }

  setFontSize(wanted: number): void {
    const size = Math.min(MAX_FONT_SIZE, Math.max(MIN_FONT_SIZE, Math.round(wanted)));
    if (String(size) === recall(FONT_SIZE_KEY) && size === this.fontSize) return;
    remember(FONT_SIZE_KEY, String(size));
    this.page.setFontSize(size);
  }
}
