// The page's own selection, which changes nothing in the session. It takes the drags that xterm.js would select by.

import type { Page } from "./contract.ts";
import { part } from "./dom.ts";
import { IS_MAC, isClipboardKey } from "./keyboard.ts";
import { type Cell, coalesced, isSameCell, type PaneTexts } from "./pane-text.ts";

const UNITS = ["character", "word", "line"] as const;

type Drag = { unit: (typeof UNITS)[number]; from: Cell; to: Cell };

export function useSelection(page: Page, texts: PaneTexts): void {
  const { terminal } = page;
  const { screen } = page.slots;
  const marks = part("div", "cell-marks selection-marks");
  let drag: Drag | undefined;
  let isHeld = false;
  let text = "";
  let reading = Promise.resolve();

  const read = coalesced(async () => {
    const asked = drag;
    const found = asked && (await texts.read(asked.unit, asked.from, asked.to));
    if (asked !== drag) return;
    text = found?.text ?? "";
    texts.mark(marks, found?.cells ?? []);
  });
  const clear = (): void => {
    [drag, isHeld, text] = [undefined, false, ""];
    texts.mark(marks, []);
  };

  const press = (event: MouseEvent): void => {
    if (event.button !== 0) return;
    clear();
    if (terminal.modes.mouseTrackingMode !== "none" && !event.shiftKey && !(IS_MAC && event.altKey)) return;
    event.preventDefault();
    event.stopPropagation();
    terminal.focus();
    const cell = texts.cellAt(event);
    drag = { unit: UNITS[Math.max(0, event.detail - 1) % UNITS.length]!, from: cell, to: cell };
    isHeld = true;
    if (drag.unit !== "character") reading = read();
  };
  const move = (event: MouseEvent): void => {
    isHeld &&= (event.buttons & 1) !== 0;
    if (!drag || !isHeld || isSameCell(texts.cellAt(event), drag.to)) return;
    drag.to = texts.cellAt(event);
    reading = read();
  };

  const copy = async (): Promise<void> => {
    await reading;
    if (text) document.execCommand("copy");
    else page.sendControl({ type: "CopySelection" });
  };
  const keyDown = (event: KeyboardEvent): void => {
    if (!isClipboardKey(event, "c")) {
      if (!event.metaKey && !/^(Shift|Control|Alt|Insert)$/.test(event.key)) clear();
      return;
    }
    // The browser would open its inspector.
    event.preventDefault();
    void copy();
  };
  const copying = (event: ClipboardEvent): void => {
    if (!text) return;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };

  screen.addEventListener("mousedown", press, true);
  addEventListener("mousemove", move, true);
  screen.addEventListener("keydown", keyDown, true);
  screen.addEventListener("copy", copying, true);
  // The browser's menu offers Copy only for what is selected in the field that xterm.js puts under the pointer.
  screen.addEventListener("contextmenu", () => {
    if (text) Object.assign(terminal.textarea!, { value: text }).select();
  });
  for (const type of ["wheel", "paste"]) screen.addEventListener(type, clear, { capture: true, passive: true });
  terminal.onResize(clear);
  page.onState(clear);
  page.onControl(({ type }) => type === "SwitchedSession" && clear());
}
