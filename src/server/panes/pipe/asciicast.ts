// Writes a pane's output in asciinema's format, version 2: a header, and then a line of JSON for each event.

import type { Size } from "../../../layout/rect.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { readLines } from "../../../vt/text.ts";

export class Asciicast {
  /** A read may end in the middle of a character. */
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private lastSeconds = 0;

  /** `startedAt` is in milliseconds since the epoch. */
  constructor(private readonly startedAt: number) {}

  /** The header, and an event that draws what the pane shows already. */
  start(terminal: Terminal): string {
    const { columns, rows, screenTop, cursor } = terminal;
    const timestamp = Math.floor(this.startedAt / 1000);
    const header = { version: 2, width: columns, height: rows, timestamp, env: { TERM: "xterm-256color" } };
    const screen = readLines(terminal, screenTop, screenTop + rows, { ansi: true })
      .join("\r\n")
      .trimEnd();
    const drawing = `\x1b[H\x1b[2J${screen}\x1b[${cursor.row + 1};${cursor.column + 1}H`;
    return `${JSON.stringify(header)}\n${this.event("o", drawing)}`;
  }

  output(bytes: Uint8Array): string {
    const text = this.decoder.decode(bytes, { stream: true });
    return text === "" ? "" : this.event("o", text);
  }

  resize({ columns, rows }: Size): string {
    return this.event("r", `${columns}x${rows}`);
  }

  private event(code: string, data: string): string {
    // The clock may be set back.
    this.lastSeconds = Math.max(this.lastSeconds, (Date.now() - this.startedAt) / 1000);
    return `${JSON.stringify([this.lastSeconds, code, data])}\n`;
  }
}
