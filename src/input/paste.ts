import type { InputModes } from "./modes.ts";

export const PASTE_START: Uint8Array = Buffer.from("\x1b[200~");
export const PASTE_END: Uint8Array = Buffer.from("\x1b[201~");

/** Some programs also take the character U+009B for CSI. */
const END_MARKERS = [PASTE_END, Buffer.from("\u009b201~")];
const TILDE = 0x7e;

/** Text as a program is to read it when pasted. It cannot close its own bracket. */
export function encodePaste(text: string | Uint8Array, modes: InputModes): Uint8Array {
  const bytes = removeEndMarkers(Buffer.from(text));
  return modes.bracketedPaste ? Buffer.concat([PASTE_START, bytes, PASTE_END]) : bytes;
}

/** Works in place and looks at what has been kept, so a marker that forms when another is removed goes too. */
function removeEndMarkers(bytes: Uint8Array): Uint8Array {
  let kept = 0;
  const endsKeptText = (marker: Uint8Array): boolean =>
    marker.every((byte, index) => bytes[kept - marker.length + index] === byte);
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    bytes[kept++] = byte;
    if (byte === TILDE) kept -= END_MARKERS.find(endsKeptText)?.length ?? 0;
  }
  return bytes.subarray(0, kept);
}

/** Finds the end of a paste from the tty, wherever reads cut the marker. */
export class PasteReader {
  /** How many bytes at the end of the last read may be the start of the marker. They are held back. */
  private held = 0;

  /** The bytes that bring a new decoder to this point of a paste, one to a code unit. */
  get unfinished(): string {
    return String.fromCharCode(...PASTE_START, ...PASTE_END.subarray(0, this.held));
  }

  /** Takes `bytes` from `from` on. Gives a copy of the pasted text in them and, if the paste ends, what index follows it. */
  read(bytes: Uint8Array, from: number): { text: Uint8Array; next: number | undefined } {
    const input = Buffer.concat([PASTE_END.subarray(0, this.held), bytes.subarray(from)]);
    const end = input.indexOf(PASTE_END);
    if (end >= 0) {
      const next = from - this.held + end + PASTE_END.length;
      this.held = 0;
      return { text: input.subarray(0, end), next };
    }
    this.held = Math.min(input.length, PASTE_END.length - 1);
    while (this.held > 0 && !input.subarray(-this.held).equals(PASTE_END.subarray(0, this.held))) this.held--;
    return { text: input.subarray(0, input.length - this.held), next: undefined };
  }
}
