import type { Page } from "./contract.ts";

const [FOCUS_IN, FOCUS_OUT] = ["\x1b[I", "\x1b[O"];

/**
 * The session learns from focus reports whether anyone is looking. On a touch screen the terminal has the focus only
 * while the keyboard is up, so there they say whether the page is visible.
 */
export function reportVisibilityAsFocus(page: Pick<Page, "terminal" | "filterInput" | "sendInput">): void {
  const touch = matchMedia("(pointer: coarse)");
  const report = (): string => (document.hidden ? FOCUS_OUT : FOCUS_IN);
  page.filterInput((text) => (touch.matches && (text === FOCUS_IN || text === FOCUS_OUT) ? report() : text));
  document.addEventListener("visibilitychange", () => {
    if (touch.matches && page.terminal.modes.sendFocusMode) page.sendInput(report());
  });
}
