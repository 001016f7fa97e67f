import { encodeKey } from "../../input/encode-key.ts";
import { bindingFor, type Key, SHIFT } from "../../input/key.ts";
import { isModifierKey } from "../../input/key-codes.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { markChanged } from "../../session/changes.ts";
import { copyModeCalls } from "../../session/focus/copy-mode.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { askedAbout, descendedInto } from "../../session/focus/guests.ts";
import { MODE_FIELDS } from "../../session/focus/mode-field.ts";
import { keymapOf } from "../../session/focus/popup-keys.ts";
import { askedOf } from "../../session/focus/questions.ts";
import { recipientsOf, typeInto } from "../../session/focus/typing.ts";
import { isPlugin } from "../../session/lookup.ts";
import { reconcile } from "../../session/reconcile.ts";
import { isInSidebar, leaveSidebar, sidebarOf } from "../../session/sidebar.ts";
import type { Client, Pane } from "../../session/state.ts";
import type { Autolock } from "./autolock.ts";
import { FieldInput } from "./field-input.ts";
import type { InputHolds } from "./input-holds.ts";
import type { PasteServices } from "./paste.ts";
import { Paste } from "./paste.ts";

const ESC = 0x1b;

interface Route {
  revision: number;
  recipients: readonly Pane[];
  /** A nested session that gets every key, bound or not. */
  guest: Pane | undefined;
  /** The client is being asked what to do about a nested session. */
  isAsked: boolean;
}

export interface KeyboardServices extends PasteServices {
  readonly loop: Loop;
  readonly isEnding: boolean;
  readonly inputHolds: InputHolds;
  readonly plugins: Pick<PluginInstances, "send" | "intercept">;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Routes one client's keys and pastes: to a binding, to a text field, or to the focused pane. */
export class Keyboard {
  private readonly field: FieldInput;
  private pasting: Paste | undefined;
  private cachedRoute: Route | undefined;
  /** The key that entered tmux mode was pressed in locked mode. */
  private wasLocked = false;
  /** The last key went to a pane as a bare ESC. */
  private hasTypedEscape = false;

  constructor(
    private readonly runtime: KeyboardServices,
    private readonly client: Client,
    private readonly autolock: Autolock,
  ) {
    this.field = new FieldInput(runtime, client);
  }

  get isPasteBlocked(): boolean {
    return this.pasting?.isBlocked === true;
  }

  get takesCommands(): boolean {
    const { mode, config, question } = this.client;
    return question !== undefined || !(mode === config.baseMode || mode === "locked" || mode in MODE_FIELDS);
  }

  press(key: Key): void {
    const { runtime, client } = this;
    const isStroke = key.action !== "release" && !isModifierKey(key.name);
    if (isStroke && client.mobile?.sticky) {
      const modifiers = key.modifiers | client.mobile.sticky;
      client.mobile.sticky = 0;
      markChanged(runtime.session);
      this.press({ ...key, modifiers, text: undefined, bytes: undefined });
      return;
    }
    if (isStroke) runtime.noteInput(client);
    const completesEscape = this.hasTypedEscape && key.isLate === true;
    this.hasTypedEscape = false;
    const asked = askedOf(client);
    if (asked) {
      // Any other key cancels. If the question stayed, the next "y" of someone who had not seen it would answer it.
      const answers = new Map(asked.answers.map(({ key, calls }) => [key, calls]));
      const answer = bindingFor(answers, { ...key, modifiers: key.modifiers & ~SHIFT });
      if (isStroke) runtime.run(client, answer ?? [{ name: "deny" }]);
      return;
    }
    const { mode } = client;
    const bound = this.deliver(key, isStroke, completesEscape);
    if (mode !== "tmux") this.wasLocked = mode === "locked";
    else if (isStroke && !bound?.some(({ name }) => name === "switch-mode")) this.endPrefix();
  }

  /** tmux mode is a prefix, and lasts for one key, paste or click. Left on, it would run typed text as commands. */
  endPrefix(): void {
    const { client, runtime } = this;
    if (client.mode !== "tmux" || runtime.isEnding || !runtime.session.clients.includes(client)) return;
    client.mode = this.wasLocked ? "locked" : client.config.baseMode;
    markChanged(runtime.session);
  }

  /** Returns the key's binding, if that is what took it. */
  private deliver(key: Key, isStroke: boolean, completesEscape: boolean): readonly ActionCall[] | undefined {
    const { runtime, client } = this;
    const { guest, isAsked } = this.route();
    if (guest && !client.mobile?.menu) {
      this.type(guest, key, isStroke, completesEscape);
      return undefined;
    }
    if (isStroke && runtime.plugins.intercept(client, key, isAsked)) return undefined;
    const completing = isStroke ? copyModeCalls(runtime.session, client, key) : undefined;
    if (completing) {
      runtime.run(client, completing);
      return undefined;
    }
    if (this.field.takes(key)) {
      if (isStroke) this.field.press(key);
      return undefined;
    }
    // A program may have started since the last check, and the key may be meant for it.
    let bound = bindingFor(keymapOf(client)[client.mode], key);
    if (bound) {
      this.autolock.check();
      bound = bindingFor(keymapOf(client)[client.mode], key);
    }
    if (bound) {
      if (isStroke) this.runBound(bound);
    } else {
      for (const pane of this.route().recipients) {
        if (!isPlugin(pane)) this.type(pane, key, isStroke, completesEscape);
        else if (isStroke && runtime.plugins.send(pane, client, { type: "key", data: key }))
          markChanged(runtime.session);
      }
    }
    return bound;
  }

  startPaste(): void {
    const { runtime, client } = this;
    runtime.noteInput(client);
    this.endPrefix();
    this.pasting = new Paste(runtime, client, client.question ? [] : this.route().recipients);
    this.pasting.start();
  }

  paste(bytes: Uint8Array): void {
    this.field.paste(bytes);
    this.pasting?.add(bytes);
  }

  endPaste(): void {
    const { pasting } = this;
    this.pasting = undefined;
    pasting?.end();
  }

  private runBound(calls: readonly ActionCall[]): void {
    const { runtime, client } = this;
    const run = (): void => {
      // Any other binding is meant for the panes.
      if (!calls.some(({ name }) => name === "toggle-sidebar") && leaveSidebar(client)) markChanged(runtime.session);
      for (const call of calls) runtime.session.events.emit({ type: "key_action", client, call });
      runtime.run(client, calls);
    };
    if (!runtime.inputHolds.defer(client, () => runtime.session.clients.includes(client) && run())) run();
  }

  private type(pane: Pane, key: Key, isStroke: boolean, completesEscape: boolean): void {
    const { session, loop } = this.runtime;
    typeInto(session, pane, (modes) => {
      const bytes = encodeKey(key, modes);
      if (key.name === "Esc" && bytes.length === 1) this.hasTypedEscape = true;
      return completesEscape && bytes[0] === ESC ? bytes.subarray(1) : bytes;
    });
    if (isStroke) loop.echoPriority.begin(performance.now());
  }

  /** Cached until the session changes, since finding the focus costs more than the rest of a key's handling. */
  private route(): Route {
    const { session } = this.runtime;
    reconcile(session);
    const { revision } = session;
    if (this.cachedRoute?.revision === revision) return this.cachedRoute;
    const isInPane = !isInSidebar(this.client);
    const guest = isInPane ? descendedInto(session, this.client) : undefined;
    const isAsked = isInPane && askedAbout(session, this.client) !== undefined;
    const recipients = guest ? [guest] : isAsked ? [] : this.findRecipients();
    this.cachedRoute = { revision, recipients, guest, isAsked };
    return this.cachedRoute;
  }

  private findRecipients(): Pane[] {
    const { client, runtime } = this;
    if (client.mobile?.menu || (client.mode !== "locked" && client.mode !== client.config.baseMode)) return [];
    const pane = isInSidebar(client) ? sidebarOf(runtime.session, client) : focusedPane(runtime.session, client);
    if (!pane) return [];
    return isPlugin(pane) ? [pane] : recipientsOf(runtime.session, pane);
  }
}
