import type { Terminal } from "@xterm/xterm";

const OSC_CLIPBOARD = 52;

function decode(base64: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** With an escape, pasted text could close its own bracket and go on as keys. */
export function pasteInto(terminal: Terminal, text: string): void {
  terminal.paste(text.replace(/[\x1b\x9b]/g, ""));
}

/** Lets the session write the clipboard, but never read it. */
export function useClipboard(terminal: Terminal, screen: HTMLElement): void {
  /** Some browsers allow a write only during a key press or a click, so a refused one waits for the next. */
  let refused: string | undefined;
  const write = (text: string | undefined, onRefusal?: () => void): void => {
    refused = undefined;
    if (text) navigator.clipboard?.writeText(text).catch(() => onRefusal?.());
  };
  for (const type of ["keydown", "pointerup"]) screen.addEventListener(type, () => write(refused), true);
  // By the time the user is back, something newer may have been copied.
  addEventListener("blur", () => write(undefined));

  terminal.parser.registerOscHandler(OSC_CLIPBOARD, (data) => {
    const [target, payload = ""] = data.split(";");
    // An empty answer saves the program that asked from waiting.
    if (payload === "?") terminal.input(`\x1b]52;${target?.replace(/\W/g, "")};\x1b\\`, false);
    else if (document.hasFocus()) {
      const text = decode(payload);
      write(text, () => (refused = text));
    }
    return true;
  });

  const paste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    const text = event.clipboardData?.getData("text/plain");
    if (text) pasteInto(terminal, text);
  };
  screen.addEventListener("paste", paste, true);
}
