import type { Mode } from "../config/modes.ts";
import { encodeKey } from "../input/encode-key.ts";
import { type Key, keyName, keyText } from "../input/key.ts";
import { isModifierKey } from "../input/key-codes.ts";
import { PASTE_END, PASTE_START } from "../input/paste.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import { failed } from "../protocol/errors.ts";
import { focusedPane } from "../session/focus.ts";
import { askedAbout, descendedInto } from "../session/guests.ts";
import { isPlugin } from "../session/lookup.ts";
import type { Client, Pane } from "../session/state.ts";
import { recipientsOf, typeInto } from "../session/typing.ts";
import type { Autolock } from "./autolock.ts";
import type { Server } from "./server.ts";

/** The modes in which unbound keys edit a text, and the action that takes them. */
const TEXT_FIELDS: Partial<Record<Mode, string>> = {
  entersearch: "search-input",
  renamepane: "pane-name-input",
  renametab: "tab-name-input",
};
const [CONFIRM, DENY] = [{ name: "confirm" }, { name: "deny" }];
/** The only keys that count while the status bar asks whether to quit. */
const ANSWERS: Readonly<Record<string, readonly ActionCall[]>> = {
  y: [CONFIRM],
  d: [DENY, { name: "detach" }],
  n: [DENY],
  Esc: [DENY],
  "Ctrl c": [DENY],
};
const DELETE = 0x7f;
const FIRST_PRINTABLE = 0x20;
/** More than a field can hold. */
const MAX_FIELD_PASTE_BYTES = 4096;
const MAX_PLUGIN_PASTE_BYTES = 1024 * 1024;

interface Route {
  revision: number;
  recipients: readonly Pane[];
  /** A nested session that gets every key, bound or not. */
  guest: Pane | undefined;
  /** The client is being asked what to do about a nested session. */
  isAsked: boolean;
}

const keyboards = new WeakMap<Client, Keyboard>();

export function keyboardOf(client: Client): Keyboard | undefined {
  return keyboards.get(client);
}

/** Routes one client's keys and pastes: to a binding, to a text field, or to the focused pane. */
export class Keyboard {
  /** A paste stays with the panes that it started in, and is bracketed for each from start to end or not at all. */
  private pasting: { pane: Pane; bracketed: boolean }[] = [];
  /** A plugin gets a paste whole, when it has ended. */
  private pasteForPlugin: { pane: Pane; parts: Uint8Array[]; bytes: number } | undefined;
  private known: Route | undefined;

  constructor(
    private readonly server: Server,
    private readonly client: Client,
    private readonly autolock: Autolock,
  ) {
    keyboards.set(client, this);
  }

  get isPasteBlocked(): boolean {
    return this.pasting.some(({ pane }) => this.server.isInputFull(pane));
  }

  press(key: Key): void {
    const { server, client } = this;
    const isStroke = key.action !== "release" && !isModifierKey(key.name);
    if (isStroke && client.mobile?.sticky) {
      const modifiers = key.modifiers | client.mobile.sticky;
      client.mobile.sticky = 0;
      server.sessionChanged();
      this.press({ ...key, modifiers, text: undefined, bytes: undefined });
      return;
    }
    if (isStroke) server.noteInput(client);
    const name = keyName(key);
    if (client.question) {
      if (isStroke) server.run(client, ANSWERS[name] ?? []);
      return;
    }
    const { guest, isAsked } = this.route();
    if (guest && !client.mobile?.menu) {
      this.type(guest, key, isStroke);
      return;
    }
    if (isStroke && server.plugins.intercept(client, key, isAsked)) return;
    // A program may have started since the last check, and the key may be meant for it.
    if (client.config.keys[client.mode].has(name)) this.autolock.check();
    const bound = client.config.keys[client.mode].get(name);
    if (bound) {
      if (isStroke) this.runBound(bound);
    } else if (client.mode in TEXT_FIELDS) {
      if (isStroke) this.editField(key.name === "Backspace" ? [DELETE] : [...Buffer.from(keyText(key) ?? "")]);
    } else {
      for (const pane of this.route().recipients) {
        if (!isPlugin(pane)) this.type(pane, key, isStroke);
        else if (isStroke && server.plugins.send(pane, client, { type: "key", data: key })) server.sessionChanged();
      }
    }
  }

  startPaste(): void {
    const { session } = this.server;
    this.server.noteInput(this.client);
    this.pasting = this.route()
      .recipients.filter((pane) => !isPlugin(pane) && !this.client.question)
      .map((pane) => ({
        pane,
        bracketed: session.host.screenOf(pane)?.terminal.input.bracketedPaste === true,
      }));
    const plugin = this.client.question ? undefined : this.route().recipients.find(isPlugin);
    this.pasteForPlugin = plugin && { pane: plugin, parts: [], bytes: 0 };
    this.sendPaste(PASTE_START, true);
  }

  paste(bytes: Uint8Array): void {
    if (this.client.mode in TEXT_FIELDS) {
      this.editField(
        [...bytes.subarray(0, MAX_FIELD_PASTE_BYTES)].filter((byte) => byte >= FIRST_PRINTABLE && byte !== DELETE),
      );
    }
    const kept = this.pasteForPlugin;
    if (kept) {
      kept.bytes += bytes.length;
      if (kept.bytes <= MAX_PLUGIN_PASTE_BYTES) kept.parts.push(Buffer.from(bytes));
    }
    this.sendPaste(bytes, false);
  }

  endPaste(): void {
    this.sendPaste(PASTE_END, true);
    this.pasting = [];
    const { server, client, pasteForPlugin: kept } = this;
    this.pasteForPlugin = undefined;
    if (!kept || !(kept.pane.id in server.session.panes)) return;
    if (kept.bytes > MAX_PLUGIN_PASTE_BYTES) server.tell(client, failed("A plugin takes a paste of at most 1 MiB."));
    else if (server.plugins.send(kept.pane, client, { type: "paste", data: Buffer.concat(kept.parts).toString() }))
      server.sessionChanged();
  }

  private runBound(calls: readonly ActionCall[]): void {
    const { server, client } = this;
    for (const call of calls) {
      server.runtime.announce({ type: "bound-action", client, call });
      server.run(client, [call]);
    }
  }

  private type(pane: Pane, key: Key, isStroke: boolean): void {
    const { session, loop } = this.server;
    typeInto(session, pane, (modes) => encodeKey(key, modes));
    if (isStroke) loop.hush.begin(performance.now());
  }

  private sendPaste(bytes: Uint8Array, isMarker: boolean): void {
    const { session } = this.server;
    for (const { pane, bracketed } of this.pasting) {
      if (pane.id in session.panes && !pane.held && (bracketed || !isMarker)) typeInto(session, pane, () => bytes);
    }
  }

  /** Finding the focus takes longer than all the rest of a key's way, so it is done once for each change. */
  private route(): Route {
    const { revision, session } = this.server;
    if (this.known?.revision === revision) return this.known;
    const guest = descendedInto(session, this.client);
    const isAsked = askedAbout(session, this.client) !== undefined;
    const recipients = guest ? [guest] : isAsked ? [] : this.findRecipients();
    this.known = { revision, recipients, guest, isAsked };
    return this.known;
  }

  private findRecipients(): Pane[] {
    const { client, server } = this;
    if (client.mobile?.menu || (client.mode !== "locked" && client.mode !== client.config.baseMode)) return [];
    const pane = focusedPane(server.session, client);
    if (!pane) return [];
    return isPlugin(pane) ? [pane] : recipientsOf(server.session, pane);
  }

  private editField(bytes: number[]): void {
    const name = TEXT_FIELDS[this.client.mode];
    if (name && bytes.length > 0) this.server.run(this.client, [{ name, args: { bytes } }]);
  }
}
