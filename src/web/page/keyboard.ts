// xterm.js has only the old encoding of keys, in which Shift Enter is Enter and most keys with Ctrl are nothing.
// This adds the kitty keyboard protocol, which the session asks for and translates for the programs in its panes.

import type { Terminal } from "@xterm/xterm";
import { encodeKittyKey } from "../../input/encode-kitty.ts";
import { keyText } from "../../input/key.ts";
import { keyOf } from "./keys.ts";

/** The key code of anything that an input method has taken. */
export const INPUT_METHOD = 229;

export const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Ctrl Shift and a letter. A layout without Latin letters has it where a US keyboard does. */
export function isClipboardKey({ key, code, ctrlKey, shiftKey, altKey }: KeyboardEvent, letter: "c" | "v"): boolean {
  const isLetter = /^[ -~]$/.test(key) ? key.toLowerCase() === letter : code === `Key${letter.toUpperCase()}`;
  return ctrlKey && shiftKey && !altKey && isLetter;
}

/** Copying, pasting, zooming, and the system's own key. */
function belongsToBrowser(event: KeyboardEvent): boolean {
  const { key, ctrlKey, shiftKey, altKey, metaKey } = event;
  if (metaKey || isClipboardKey(event, "c")) return true;
  if (altKey) return false;
  if (key === "Insert") return shiftKey !== ctrlKey;
  if (!ctrlKey || IS_MAC) return false;
  return /^[-+=0]$/.test(key) || isClipboardKey(event, "v");
}

export function useKittyKeyboard(terminal: Terminal): void {
  let flags = 0;
  // The session pushes once and pops once, so there is no stack to keep.
  const setFlags = ([wanted]: (number | number[])[]): boolean => {
    flags = Number(wanted ?? 0);
    return true;
  };
  const { parser } = terminal;
  parser.registerCsiHandler({ prefix: ">", final: "u" }, setFlags);
  parser.registerCsiHandler({ prefix: "=", final: "u" }, setFlags);
  parser.registerCsiHandler({ prefix: "<", final: "u" }, () => setFlags([]));
  parser.registerEscHandler({ final: "c" }, () => !setFlags([]));
  parser.registerCsiHandler({ prefix: "?", final: "u" }, () => {
    terminal.input(`\x1b[?${flags}u`, false);
    return true;
  });

  // Returns whether xterm.js is to handle the event.
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type === "keypress" || event.isComposing || event.keyCode === INPUT_METHOD) return true;
    if (belongsToBrowser(event)) return false;
    if (flags === 0) return true;
    const key = keyOf(event, !IS_MAC ? "absent" : terminal.options.macOptionIsMeta ? "alt" : "types");
    const encoded = key && encodeKittyKey(key, flags);
    // Plain text goes the usual way, which knows about dead keys.
    if (!encoded || encoded === keyText(key)) return true;
    event.preventDefault();
    terminal.input(encoded);
    return false;
  });
}
