import { buildKeymap } from "../../config/keys/keybinds.ts";
import { encodeKey } from "../../input/encode-key.ts";
import { bindingFor, type Key, keyName, SHIFT } from "../../input/key.ts";
import { isModifierKey } from "../../input/key-codes.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { markChanged } from "../../session/changes.ts";
import { copyModeCalls } from "../../session/focus/copy-mode.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { askedAbout, descendedInto } from "../../session/focus/guests.ts";
import { MODE_FIELDS } from "../../session/focus/mode-field.ts";
import { endPrefix, modeUnderPrefix, userModeOf } from "../../session/focus/prefix.ts";
import { askedOf } from "../../session/focus/questions.ts";
import { recipientsOf, typeInto } from "../../session/focus/typing.ts";
import { endHints } from "../../session/hints/hints.ts";
import { isPlugin } from "../../session/lookup.ts";
import { reconcile } from "../../session/reconcile.ts";
import { isInSidebar, leaveSidebar, sidebarOf } from "../../session/sidebar.ts";
import type { Client, Pane } from "../../session/state.ts";
import type { Autolock } from "./autolock.ts";
import { Bindings, type Match } from "./bindings.ts";
import { FieldInput } from "./field-input.ts";
import { pressInHints } from "./hint-input.ts";
import type { InputHolds } from "./input-holds.ts";
import type { PasteServices } from "./paste.ts";
import { Paste } from "./paste.ts";

const ESC = 0x1b;
/** These leave a mode of the user's own, unless it binds them. */
const LEAVING_KEYS = ["Esc", "Enter", "Ctrl c"];

function changesMode({ name }: ActionCall): boolean {
  return name === "switch-mode" || name === "enter-mode";
}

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
  private readonly bindings: Bindings;
  private pasting: Paste | undefined;
  private cachedRoute: Route | undefined;
  /** The last key went to a pane as a bare ESC. */
  private hasTypedEscape = false;

  constructor(
    private readonly runtime: KeyboardServices,
    private readonly client: Client,
    autolock: Autolock,
  ) {
    this.bindings = new Bindings(runtime, client, autolock);
    this.field = new FieldInput(runtime, client);
  }

  get isPasteBlocked(): boolean {
    return this.pasting?.isBlocked === true;
  }

  get takesCommands(): boolean {
    if (this.client.hints) return true;
    const { mode, config, question, sequence } = this.client;
    return (
      question !== undefined ||
      sequence !== undefined ||
      !(mode === config.baseMode || mode === "locked" || mode in MODE_FIELDS)
    );
  }

  /** Adds the modifiers that are held on a mobile terminal's key row, and lets them go. */
  withSticky(key: Key): Key {
    const { mobile } = this.client;
    if (!mobile?.sticky || key.action === "release" || isModifierKey(key.name)) return key;
    const modifiers = key.modifiers | mobile.sticky;
    mobile.sticky = 0;
    markChanged(this.runtime.session);
    return { ...key, modifiers, text: undefined, bytes: undefined };
  }

  press(typed: Key): void {
    const { runtime, client } = this;
    const key = this.withSticky(typed);
    const isStroke = key.action !== "release" && !isModifierKey(key.name);
    if (isStroke) runtime.noteInput(client);
    const completesEscape = this.hasTypedEscape && key.isLate === true;
    this.hasTypedEscape = false;
    if (client.hints) {
      if (isStroke) pressInHints(runtime, client, key);
      return;
    }
    const asked = askedOf(client);
    if (asked) {
      // Any other key cancels. If the question stayed, the next "y" of someone who had not seen it would answer it.
      const answers = new Map(asked.answers.map(({ key, calls }) => [key, calls]));
      const answer = bindingFor(answers, { ...key, modifiers: key.modifiers & ~SHIFT });
      if (isStroke) runtime.run(client, answer ?? [{ name: "deny" }]);
      return;
    }
    const wasPrefixed = client.mode === "tmux";
    const isLasting = userModeOf(client)?.oneKey === false;
    const match = this.deliver(key, isStroke, completesEscape);
    if (!wasPrefixed || !isStroke || match === "waiting" || match?.some(changesMode)) return;
    if (!isLasting || (!match && LEAVING_KEYS.includes(keyName(key)))) this.endPrefix();
  }

  /** Ends a sequence, and tmux mode. That lasts for one key, paste or click, or it would run typed text as commands. */
  endPrefix(): void {
    const { client, runtime } = this;
    this.bindings.endSequence();
    if (client.mode !== "tmux" || runtime.isEnding || !runtime.session.clients.includes(client)) return;
    endPrefix(runtime.session, client);
    markChanged(runtime.session);
  }

  /** Returns what the bindings made of the key. */
  private deliver(key: Key, isStroke: boolean, completesEscape: boolean): Match {
    const { runtime, client, bindings } = this;
    const { guest, isAsked } = this.route();
    if (guest && !client.mobile?.menu) {
      this.type(guest, key, isStroke, completesEscape);
      return undefined;
    }
    if (isStroke && !client.sequence && runtime.plugins.intercept(client, key, isAsked)) return undefined;
    const completing = isStroke && !client.sequence ? copyModeCalls(runtime.session, client, key) : undefined;
    if (completing) {
      runtime.run(client, completing);
      return undefined;
    }
    if (!client.sequence && this.field.takes(key)) {
      if (isStroke) this.field.press(key);
      return undefined;
    }
    if (!isStroke) {
      if (!client.sequence && !bindings.has(key)) this.pass(key, false, completesEscape);
      return undefined;
    }
    const match = bindings.match(key);
    if (match === "waiting") return match;
    const started = client.sequence && bindings.endSequence();
    if (match) {
      if (!this.sendPrefix(match, key)) this.runBound(match, key);
    } else if (!started) {
      this.pass(key, true, completesEscape);
    } else if (key.name !== "Esc") {
      // No sequence goes on like this, so the keys were meant for the program.
      for (const earlier of started) this.pass(earlier, true, false);
      return client.mode === "tmux" ? undefined : this.deliver(key, true, false);
    }
    return match;
  }

  /**
   * The prefix, pressed twice, does what it would if it were no prefix. Its binding, `send-keys`, is right for a
   * terminal, but not for a manager's field or for a mode such as `copy`. Returns false to leave it to the binding.
   */
  private sendPrefix(calls: readonly ActionCall[], key: Key): boolean {
    const { client, runtime } = this;
    const { options, baseMode } = client.config;
    if (calls[0]?.name !== "send-keys" || client.mode !== "tmux" || keyName(key) !== options.prefix) return false;
    const from = modeUnderPrefix(client);
    const isTyping = from === "locked" || from === "normal" || from === baseMode;
    const pane = focusedPane(runtime.session, client);
    if (isTyping && !(pane && isPlugin(pane))) return false;
    this.endPrefix();
    if (isTyping) this.pass(key, true, false);
    else runtime.run(client, buildKeymap({ ...options, prefix: undefined }, [])[from].get(options.prefix) ?? []);
    return true;
  }

  private pass(key: Key, isStroke: boolean, completesEscape: boolean): void {
    const { runtime, client } = this;
    for (const pane of this.route().recipients) {
      if (!isPlugin(pane)) this.type(pane, key, isStroke, completesEscape);
      else if (isStroke && runtime.plugins.send(pane, client, { type: "key", data: key })) markChanged(runtime.session);
    }
  }

  startPaste(): void {
    const { runtime, client } = this;
    runtime.noteInput(client);
    this.endPrefix();
    endHints(runtime.session, client);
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

  private runBound(calls: readonly ActionCall[], key: Key): void {
    const { runtime, client } = this;
    // After the prefix, a key that does nothing but change the mode means that mode, even if it unlocks.
    const isChoice = client.mode === "tmux" && calls.length === 1 && calls[0]!.args?.mode === "normal";
    if (isChoice && !LEAVING_KEYS.includes(keyName(key)) && !userModeOf(client)) client.detour = undefined;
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
