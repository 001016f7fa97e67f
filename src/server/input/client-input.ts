import { InputDecoder, type InputEvent } from "../../input/decoder.ts";
import { keyName } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { TtyReply } from "../../input/reply.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { Client } from "../../session/state.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { Autolock } from "./autolock.ts";
import { Keyboard } from "./keyboard.ts";
import { Mouse } from "./mouse/mouse.ts";

const WATCHER_EXITS = ["Esc", "Ctrl c", "Ctrl q"];

interface InputListener {
  /** The terminal itself has said something. */
  replied(reply: TtyReply): void;
  watcherLeft(): void;
}

/** Decodes the bytes of one client's terminal, and hands each event to the part that routes it. */
export class ClientInput {
  readonly keyboard: Keyboard;
  readonly autolock: Autolock;
  private readonly mouse: Mouse;
  private readonly decoder = new InputDecoder((event) => this.handle(event));
  /** Runs while the decoder holds what may be the start of a sequence. */
  private readonly timeout: Timer;
  private isStopped = false;

  constructor(
    private readonly runtime: SessionRuntime,
    private readonly client: Client,
    private readonly listener: InputListener,
  ) {
    this.timeout = runtime.loop.timer(() => {
      this.decoder.timeOut();
      this.awaitRest();
    });
    this.autolock = new Autolock(runtime, client);
    this.keyboard = new Keyboard(runtime, client, this.autolock);
    this.mouse = new Mouse(runtime, client);
  }

  feed(bytes: Uint8Array): void {
    this.decoder.feed(bytes);
    this.awaitRest();
  }

  point(event: MouseEvent): void {
    this.runtime.plugins.lifecycle.pointerUsed(this.client);
    const wasPrefixed = this.client.mode === "tmux";
    this.mouse.handle(event);
    if (wasPrefixed && event.action === "press") this.keyboard.endPrefix();
  }

  stop(): void {
    this.isStopped = true;
    this.timeout.cancel();
    this.autolock.stop();
    this.mouse.stop();
    this.keyboard.endPaste();
  }

  private awaitRest(): void {
    const { timeoutMs } = this.decoder;
    if (timeoutMs === undefined || this.isStopped) this.timeout.cancel();
    else this.timeout.setIn(timeoutMs);
  }

  private handle(event: InputEvent): void {
    if (this.isStopped || this.runtime.isEnding) return;
    const { inputHolds } = this.runtime;
    if (event.type !== "reply" && inputHolds.isHeld(this.client)) {
      // A paste's bytes are a view of the buffer that is read into.
      const kept = event.type === "paste" ? { ...event, bytes: new Uint8Array(event.bytes) } : event;
      inputHolds.defer(this.client, () => this.handle(kept));
      return;
    }
    try {
      if (event.type === "reply") this.listener.replied(event.reply);
      else if (this.client.watching) this.watch(event);
      else if (event.type === "key") this.keyboard.press(event.key);
      else if (event.type === "mouse") this.point(event.mouse);
      else if (event.type === "paste-start") this.keyboard.startPaste();
      else if (event.type === "paste") this.keyboard.paste(event.bytes);
      else if (event.type === "paste-end") this.keyboard.endPaste();
      else this.runtime.focusReports.setWindowFocus(this.client, event.focused);
    } catch (error) {
      this.runtime.tell(this.client, error);
    }
  }

  /** All that a watcher can do is leave. */
  private watch(event: InputEvent): void {
    if (event.type === "key" && WATCHER_EXITS.includes(keyName(event.key))) this.listener.watcherLeft();
  }
}
