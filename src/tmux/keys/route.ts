// Takes a client's input ahead of girih: for a prompt or a menu, for a binding, or for a pane's mode.

import { encodeOs } from "../../base/os-string.ts";
import { InputDecoder, type InputEvent } from "../../input/decoder.ts";
import { bindingFor, CTRL, isCharacter, type Key, keyCharacter, keyName, SHIFT, UNKNOWN_KEY } from "../../input/key.ts";
import { isModifierKey } from "../../input/key-codes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { reconcile } from "../../session/reconcile.ts";
import { isInSidebar, leaveSidebar } from "../../session/sidebar.ts";
import type { Client, Session } from "../../session/state.ts";
import { awaitsInput, overlayInput } from "../draw/input.ts";
import { paneModeOf } from "../draw/pane-mode.ts";
import { redraw } from "../draw/redraw.ts";
import { clientFor, isValid, isWatcher, paneFor, targetOf } from "../lookup.ts";
import type { Binding, MouseState, Origin, TmuxClient, TmuxPane, TmuxServer } from "../model.ts";
import { optionItems } from "../options/read.ts";
import { isInMode, liveScreen } from "./copy/mode.ts";
import { bindingIn, KeyLookup, modeTable } from "./lookup.ts";
import { MouseKeys } from "./mouse.ts";
import { keyNameOf, keyOfName, withModifiers } from "./names.ts";
import { maySpellOtherwise, spellKey } from "./typing.ts";

/** With more than this waiting behind a bound command, input no longer waits for it. */
const MAX_WAITING_EVENTS = 10_000;
const MAX_WAITING_BYTES = 16 * 1024 * 1024;

/** Whether a key is what a terminal means by a sequence. */
function isKeyOf(sequence: string, key: Key): boolean {
  const bytes = encodeOs(sequence);
  if (key.name === UNKNOWN_KEY) return key.bytes !== undefined && Buffer.compare(key.bytes, bytes) === 0;
  const events: InputEvent[] = [];
  new InputDecoder((event) => events.push(event)).feed(bytes);
  const [only] = events;
  return events.length === 1 && only?.type === "key" && keyName(only.key) === keyName(key);
}

/** The names that a key may be bound under, the likeliest first. */
function namesOf(server: TmuxServer, key: Key): string[] {
  const names = [keyNameOf(key) ?? []].flat();
  const userKeys = optionItems(server, "user-keys");
  for (const index in userKeys) if (isKeyOf(userKeys[index]!, key)) names.unshift(`User${index}`);
  const { name, modifiers, aliases } = key;
  // A terminal with the kitty protocol tells apart what others send alike, so a config may name either.
  if (key.keypad) names.push(...namesOf(server, { ...key, keypad: false }));
  else if (aliases) names.push(...aliases.filter(isCharacter).map((alias) => withModifiers(alias, modifiers)));
  else if (modifiers & CTRL && modifiers & SHIFT && /^[a-z]$/.test(name))
    names.push(withModifiers(keyCharacter(key), modifiers), withModifiers(keyCharacter(key), modifiers & ~SHIFT));
  return names;
}

/** One of girih's own has the keyboard: a popup, the finder, a menu, hints or a question. */
function isGirihAsking(client: Client): boolean {
  return Boolean(client.modal ?? client.menu ?? client.hints ?? client.question ?? client.numberedPanes);
}

/** An ordinary session keeps girih's keys, but a script may have put one of its panes in a mode. */
function isForGirih(pane: TmuxPane, { mode, config }: Client, key: Key): boolean {
  return !isInMode(pane) || (mode !== config.baseMode && mode !== "locked") || !!bindingFor(config.keys[mode], key);
}

class ClientKeys {
  readonly lookup: KeyLookup;
  private readonly mouse: MouseKeys;
  /** How many lists of bound commands have yet to end. */
  private running = 0;
  private readonly waiting: InputEvent[] = [];
  private waitingBytes = 0;
  private replayed: InputEvent | undefined;
  /** The keys whose presses were taken. A program must not see their releases. */
  private readonly taken = new Set<string>();
  /** Cache: the keys that went straight to the pane since the session last changed. ASCII keys are shared objects. */
  private passing: { home: Session; revision: number; keys: WeakSet<Key> } | undefined;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
  ) {
    this.lookup = new KeyLookup(server, client);
    this.mouse = new MouseKeys(server, client, (name, mouse) => this.pressNamed([name], mouse.target.pane, mouse));
  }

  filter(event: InputEvent): InputEvent | undefined {
    if (event.type === "reply" || event.type === "focus") return event;
    if (event === this.replayed || (this.waiting.length === 0 && !this.isBlocked)) return this.route(event);
    this.waiting.push(event);
    if (event.type === "paste") {
      // The bytes are a view of the buffer that is read into.
      this.waiting[this.waiting.length - 1] = { ...event, bytes: new Uint8Array(event.bytes) };
      this.waitingBytes += event.bytes.length;
    }
    this.drain();
    return undefined;
  }

  /** Returns false if the key is the pane's. */
  pressNamed(names: readonly string[], pane: TmuxPane | undefined, mouse?: MouseState): boolean {
    const match = this.lookup.match(names, pane);
    if (typeof match === "object") this.run(match, names[0], mouse);
    return match !== "unbound";
  }

  /** A command that is waiting for the user, as a prompt does, holds up no input. */
  private get isBlocked(): boolean {
    if (this.running === 0 || this.waiting.length > MAX_WAITING_EVENTS || this.waitingBytes > MAX_WAITING_BYTES)
      return false;
    return !awaitsInput(this.client) && !this.isInGirih();
  }

  private isInGirih(): boolean {
    const { viewer } = this.client;
    return !viewer || isGirihAsking(viewer.client) || focusedPane(viewer.home, viewer.client)?.popup !== undefined;
  }

  private drain(): void {
    if (this.replayed) return;
    while (this.waiting.length > 0 && !this.isBlocked) {
      const event = this.waiting.shift()!;
      if (event.type === "paste") this.waitingBytes -= event.bytes.length;
      const { viewer } = this.client;
      this.replayed = event;
      try {
        viewer?.home.clientRuntime.replay(viewer.client, event);
      } finally {
        this.replayed = undefined;
      }
    }
  }

  private route(event: InputEvent): InputEvent | undefined {
    const { server, client } = this;
    const { session, viewer } = client;
    if (!session || !viewer) return event;
    const isStroke = event.type === "key" && event.key.action !== "release" && !isModifierKey(event.key.name);
    if (event.type === "key" && !isStroke) return this.taken.delete(event.key.name) ? undefined : event;
    reconcile(viewer.home);
    const isReadOnly = client.flags.has("read-only");
    const { home } = viewer;
    if (this.passing?.home !== home || this.passing.revision !== home.revision)
      this.passing = { home, revision: home.revision, keys: new WeakSet() };
    const passing = this.passing.keys;
    if (event.type === "key" && passing.has(event.key) && !isReadOnly) return event;
    let rest: InputEvent | undefined = event;
    if (!isReadOnly && !viewer.client.modal && overlayInput(server, client, event)) rest = undefined;
    else if (!this.isInGirih()) rest = this.routeToPanes(event);
    if (event.type === "key" && rest === event) passing.add(event.key);
    if (event.type === "key" && rest) this.taken.delete(event.key.name);
    else if (event.type === "key") this.taken.add(event.key.name);
    if (!rest && !isReadOnly && (isStroke || (event.type === "mouse" && event.mouse.action !== "move")))
      viewer.home.clientRuntime.noteInput(viewer.client);
    return isReadOnly ? undefined : rest;
  }

  private routeToPanes(event: InputEvent): InputEvent | undefined {
    const { server, client } = this;
    const { home, client: own } = client.viewer!;
    const { isOrdinary } = client.session!;
    if (event.type === "mouse") return !isOrdinary && this.mouse.handle(event.mouse) ? undefined : event;
    if (event.type === "paste-start") this.lookup.reset();
    if (event.type !== "key") return event;
    const { key } = event;
    const focused = isInSidebar(own) ? undefined : focusedPane(home, own);
    const pane = focused && paneFor(server, focused);
    if (isOrdinary && (!pane || isForGirih(pane, own, key))) return event;
    if (!isOrdinary && this.pressNamed(namesOf(server, key), pane)) return undefined;
    if (pane && isInMode(pane)) return void this.pressInMode(key, pane);
    const modes = pane && maySpellOtherwise(key) ? liveScreen(pane)?.terminal.input : undefined;
    const spelled = modes ? spellKey(server, key, modes) : key;
    // How a chord is spelled depends on the program's modes, which change unseen, so it must not count as passing.
    return spelled === key && (!modes || key.modifiers === 0) ? event : { type: "key", key: spelled };
  }

  private pressInMode(key: Key, pane: TmuxPane): void {
    const { server, client } = this;
    const [names, other] = [namesOf(server, key), paneModeOf(pane)];
    const binding = other ? undefined : bindingIn(server, modeTable(server, pane), names);
    if (binding) this.run(binding, names[0]);
    else if (!client.flags.has("read-only")) other?.press(key, client);
  }

  private run({ commands }: Binding, key: string | undefined, mouse?: MouseState): void {
    const { server, client } = this;
    const { viewer } = client;
    // As with girih's own keys, any other binding is meant for the panes.
    const isForSidebar = commands.some(({ name, operands }) => name === "girih" && operands[0] === "toggle-sidebar");
    if (viewer && !isForSidebar && leaveSidebar(viewer.client)) redraw(client);
    const current = mouse && isValid(server, mouse.target) ? mouse.target : undefined;
    const origin: Origin = { client, current, mouse, key };
    const done = server.commands.run(commands, origin);
    if (!(done instanceof Promise)) return;
    this.running++;
    void done.finally(() => {
      this.running--;
      this.drain();
      server.host.changed();
    });
  }
}

const byClient = new WeakMap<TmuxClient, ClientKeys>();

function keysOf(server: TmuxServer, client: TmuxClient): ClientKeys {
  let keys = byClient.get(client);
  if (!keys) {
    keys = new ClientKeys(server, client);
    byClient.set(client, keys);
  }
  return keys;
}

/** What is left of an event for girih to handle. A key that has no binding goes to the pane by girih's own path. */
export function filterInput(server: TmuxServer, own: Client, event: InputEvent): InputEvent | undefined {
  const client = clientFor(server, own);
  return client && !isWatcher(client) ? keysOf(server, client).filter(event) : event;
}

/** `send-keys -K`. The keys are handled as if they had been typed now. */
export function pressForClient(server: TmuxServer, client: TmuxClient, names: readonly string[]): void {
  for (const name of names) {
    const key = keyOfName(name);
    if (!client.session) return;
    if (key && client.viewer) client.viewer.home.clientRuntime.replay(client.viewer.client, { type: "key", key });
    else if (!key || !overlayInput(server, client, { type: "key", key }))
      keysOf(server, client).pressNamed([name], targetOf(client.session.current).pane);
  }
}

/** Clients go back to their usual table when `key-table` changes it. */
export function followKeyTableOption(server: TmuxServer): void {
  server.events.subscribe(({ name, option }) => {
    if (name === "option-changed" && option === "key-table")
      for (const client of server.clients) keysOf(server, client).lookup.reset();
  });
}
