import { MAX_SILENT_BEATS } from "./web.ts";

/**
 * Notices that a link to the web server has gone silent. It counts beats and not time, so a page that has slept or been
 * throttled does not blame the link. Either socket can die alone, so a pong counts only if input is getting through too.
 */
export class SilenceWatch {
  private silentBeats = 0;
  private sentBytes = 0;
  private sentBeforePing = 0;
  private received = 0;

  sent(length: number): void {
    this.sentBytes += length;
  }

  /** On a slow link, output can hold the pongs up. */
  heardOutput(): void {
    this.silentBeats = 0;
  }

  ponged(received: number | undefined): void {
    if (received !== this.received || received >= this.sentBeforePing) this.silentBeats = 0;
    this.received = received ?? this.received;
  }

  /** Call it before each ping. Returns true if the link is to be given up. */
  beat(): boolean {
    this.sentBeforePing = this.sentBytes;
    return ++this.silentBeats >= MAX_SILENT_BEATS;
  }
}
