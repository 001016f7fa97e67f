import type { InputEvent } from "../../input/decoder.ts";
import { type Key, keyName } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { TtyReply } from "../../input/reply.ts";
import type { Point, Size } from "../../layout/rect.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import { markChanged } from "../../session/changes.ts";
import { endHints } from "../../session/hints/hints.ts";
import { followCursor, panBy } from "../../session/mobile/view.ts";
import type { Client } from "../../session/state.ts";
import { Autolock, type AutolockServices } from "./autolock.ts";
import type { FocusReports } from "./focus-reports.ts";
import { Keyboard, type KeyboardServices } from "./keyboard.ts";
import { MenuInput } from "./menu.ts";
import { ModalInput } from "./modal-input.ts";
import type { MouseServices } from "./mouse/context.ts";
import { Mouse } from "./mouse/mouse.ts";

const WATCHER_EXITS = ["Esc", "Ctrl c", "Ctrl q"];
/** The cells by which each key moves a watcher's view. */
const WATCHER_PANS: Readonly<Record<string, (window: Size) => Point>> = {
  Left: () => ({ x: -8, y: 0 }),
  Right: () => ({ x: 8, y: 0 }),
  Up: () => ({ x: 0, y: -2 }),
  Down: () => ({ x: 0, y: 2 }),
  PageUp: ({ rows }) => ({ x: 0, y: -rows }),
  PageDown: ({ rows }) => ({ x: 0, y: rows }),
  Home: ({ columns }) => ({ x: -columns, y: 0 }),
  End: ({ columns }) => ({ x: columns, y: 0 }),
};

export interface InputServices extends AutolockServices, KeyboardServices, MouseServices {
  readonly plugins: Pick<PluginInstances, "popoverOf" | "send" | "intercept" | "lifecycle">;
  readonly focusReports: Pick<FocusReports, "setWindowFocus">;
}

interface InputListener {
  /** The terminal has answered a query, or reported a change of its own. */
  replied(reply: TtyReply): void;
  /** An event that waited for an action is to be handled now. */
  replay(event: InputEvent): void;
  watcherLeft(): void;
}

/** Hands each of a client's input events to the part that routes it: `Keyboard` or `Mouse`. */
export class ClientInput {
  readonly keyboard: Keyboard;
  readonly autolock: Autolock;
  private readonly mouse: Mouse;
  private readonly modal: ModalInput;
  private readonly menu: MenuInput;

  constructor(
    private readonly runtime: InputServices,
    private readonly client: Client,
    private readonly listener: InputListener,
  ) {
    this.autolock = new Autolock(runtime, client);
    this.keyboard = new Keyboard(runtime, client, this.autolock);
    this.mouse = new Mouse(runtime, client);
    this.modal = new ModalInput(runtime, client);
    this.menu = new MenuInput(runtime, client);
  }

  point(event: MouseEvent): void {
    this.runtime.plugins.lifecycle.pointerUsed(this.client);
    const wasPrefixed = this.client.mode === "tmux" || this.client.sequence !== undefined;
    if (this.client.hints && (event.action === "press" || event.action === "wheel")) {
      this.runtime.noteInput(this.client);
      endHints(this.runtime.session, this.client);
    }
    // A drag that was under way when a key opened the menu is finished first.
    if (this.mouse.isInGesture || !this.menu.point(event)) this.mouse.handle(event);
    if (wasPrefixed && event.action === "press") this.keyboard.endPrefix();
  }

  stop(): void {
    this.autolock.stop();
    this.mouse.stop();
    this.keyboard.endPaste();
  }

  handle(event: InputEvent): void {
    if (this.runtime.isEnding) return;
    const { inputHolds } = this.runtime;
    if (event.type !== "reply" && inputHolds.isHeld(this.client)) {
      // A paste's bytes are a view of the buffer that is read into.
      const kept = event.type === "paste" ? { ...event, bytes: new Uint8Array(event.bytes) } : event;
      inputHolds.defer(this.client, () => this.listener.replay(kept));
      return;
    }
    try {
      const rest = this.filter(event);
      if (rest) this.route(rest);
    } catch (error) {
      this.runtime.tell(this.client, error);
    }
  }

  /** A key of a mobile terminal's key row. */
  tap(key: Key): void {
    const rest = this.filter({ type: "key", key });
    if (rest?.type === "key") this.keyboard.press(rest.key);
  }

  /** What the session's adapter leaves of an event. */
  private filter(event: InputEvent): InputEvent | undefined {
    const { adapter } = this.runtime.session;
    if (!adapter?.filterInput) return event;
    const isHeld = event.type === "key" && this.client.mobile?.sticky;
    return adapter.filterInput(this.client, isHeld ? { type: "key", key: this.keyboard.withSticky(event.key) } : event);
  }

  private route(event: InputEvent): void {
    if (event.type === "reply") this.listener.replied(event.reply);
    else if (this.client.watching) this.watch(event);
    else if (this.modal.handle(event)) return;
    else if (event.type === "key") this.press(event.key);
    else if (event.type === "mouse") this.point(event.mouse);
    else if (event.type === "paste-start") this.startPaste();
    else if (event.type === "paste") this.keyboard.paste(event.bytes);
    else if (event.type === "paste-end") this.keyboard.endPaste();
    else this.runtime.focusReports.setWindowFocus(this.client, event.focused);
  }

  private press(key: Key): void {
    if (!this.menu.press(key)) this.keyboard.press(key);
  }

  private startPaste(): void {
    this.menu.close();
    this.keyboard.startPaste();
  }

  /** All that a watcher can do is pan and leave. */
  private watch(event: InputEvent): void {
    if (event.type !== "key") return;
    const { client, runtime } = this;
    const name = keyName(event.key);
    if (WATCHER_EXITS.includes(name)) this.listener.watcherLeft();
    const by = WATCHER_PANS[name]?.(client.size);
    if (!by) return;
    followCursor(runtime.session, client);
    if (panBy(runtime.session, client, by)) markChanged(runtime.session);
  }
}
