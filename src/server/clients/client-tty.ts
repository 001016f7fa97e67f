import { InputDecoder, type InputEvent } from "../../input/decoder.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { Stream } from "../../os/loop/stream.ts";
import { leaveRawMode, openSameTty } from "../../os/process/tty.ts";
import type { Attach } from "../../protocol/messages.ts";
import { LEAVE_TTY, MOUSE_OFF, MOUSE_ON } from "../../protocol/tty.ts";

/** How long a terminal gets to take the sequences that restore it. */
const RESTORE_LIMIT_MS = 1000;

/** The connection of a client that relays its terminal's bytes. */
export interface Relay {
  readonly queued: number;
  sendDrawing(bytes: Uint8Array): void;
  pauseInput(paused: boolean): void;
}

export interface TtyListener {
  handle(event: InputEvent): void;
  /** All the events of one read have been handled. */
  handled(): void;
  hungUp(): void;
  /** How long ESC waits for the rest of a key, if that is not as usual. */
  escapeMs?(): number | undefined;
}

/** The bytes to and from a client's terminal, with its input decoded into events. It knows nothing of sessions. */
export class ClientTty {
  /** Events are dropped while there is none. */
  listener: TtyListener | undefined;
  /** The terminal itself, if the client could hand it over. Otherwise bytes go through the relay. */
  private readonly device: Stream | undefined;
  private readonly savedSettings: string;
  private readonly decoder = new InputDecoder((event) => this.listener?.handle(event));
  /** Runs while the decoder holds what may be the start of a sequence. */
  private readonly timeout: Timer;
  private hasMouse = false;
  /** Runs while the terminal has yet to take what restores it. */
  private readonly restoring: Timer;

  constructor(
    loop: Loop,
    private readonly relay: Relay,
    { tty, settings }: Pick<Attach, "tty" | "settings">,
  ) {
    this.savedSettings = settings ?? "";
    this.timeout = loop.timer(() => {
      this.decoder.timeOut();
      this.awaitRest();
    });
    this.restoring = loop.timer(() => this.device?.close());
    const fd = tty && openSameTty(tty);
    if (fd === undefined) return;
    this.device = new Stream(loop, fd, {
      data: (buffer, length) => this.receive(buffer.subarray(0, length)),
      ended: () => this.listener?.hungUp(),
      drained: () => {
        if (this.restoring.isSet) this.restoring.setIn(0);
      },
    });
  }

  get isDirect(): boolean {
    return this.device !== undefined;
  }

  get queued(): number {
    return (this.device ?? this.relay).queued;
  }

  write(bytes: Uint8Array, isLasting: boolean = false): void {
    if (this.device) this.device.write(bytes, isLasting);
    else this.relay.sendDrawing(bytes);
  }

  receive(bytes: Uint8Array): void {
    this.decoder.feed(bytes);
    this.awaitRest();
    this.listener?.handled();
  }

  /** Takes what the terminal sent in one go. Pieces that have waited come with no pause after an Escape. */
  receivePiece(bytes: Uint8Array): void {
    this.decoder.feed(bytes);
    if (bytes.length === 1) this.decoder.endEscape();
    this.awaitRest();
    this.listener?.handled();
  }

  get unfinished(): string {
    return this.decoder.unfinished;
  }

  setReading(isReading: boolean): void {
    if (this.device) this.device.setReading(isReading);
    else this.relay.pauseInput(!isReading);
  }

  setMouse(isWanted: boolean): void {
    if (isWanted !== this.hasMouse) this.write(Buffer.from(isWanted ? MOUSE_ON : MOUSE_OFF));
    this.hasMouse = isWanted;
  }

  /** Puts the terminal back as the client found it, if the server has the device. */
  restore(): void {
    if (!this.device) return;
    this.device.write(Buffer.from(LEAVE_TTY));
    leaveRawMode(this.device.fd, this.savedSettings);
    // A terminal takes nothing while another process writes to it, as the shell does to report the client's death.
    if (this.device.queued > 0) this.restoring.setIn(RESTORE_LIMIT_MS);
  }

  close(): void {
    this.listener = undefined;
    this.timeout.cancel();
    if (this.restoring.isSet) this.device?.setReading(false);
    else this.device?.close();
  }

  private awaitRest(): void {
    if (this.decoder.timeoutMs !== undefined) this.decoder.escapeMs = this.listener?.escapeMs?.();
    const { timeoutMs } = this.decoder;
    if (timeoutMs === undefined || !this.listener) this.timeout.cancel();
    else this.timeout.setIn(timeoutMs);
  }
}
