import { isCondition, REPEATABLE } from "../../config/keys/branches.ts";
import type { Keymap, KeyName, ModeKeys } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import { isSequence } from "../../config/keys/sequences.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { Color } from "../../vt/color.ts";
import type { Click, Line } from "./line.ts";
import type { Painter } from "./painter.ts";

/** A bound key as bars show it. */
export interface Shortcut {
  name: KeyName;
  modifiers: readonly string[];
  /** The key without its modifiers. */
  symbol: string;
  /** Everything that the key runs. */
  actions: Click;
}

const SYMBOLS: Readonly<Record<string, string>> = {
  Left: "←",
  Down: "↓",
  Up: "↑",
  Right: "→",
  PageDown: "PgDn",
  PageUp: "PgUp",
  Enter: "ENTER",
  Esc: "ESC",
  Tab: "TAB",
  Space: "SPACE",
  Backspace: "BACKSPACE",
  Delete: "DEL",
};
/** Of several keys for one action these are shown first, because they explain themselves. */
const PLAINEST_KEYS = ["ENTER", "PgDn", "PgUp", "←", "→", "↓", "↑", "+"];
/** Rows of keys that are read at a glance with nothing between them. */
const FAMILIAR_RUNS = /^(?:[←↓↑→]+|hjkl|HJKL|\[\]|\+-)$/;
const BUILT_IN_SCHEME = /^(?:zellij|girih):/;

export function switchTo(mode: Mode): ActionCall {
  return { name: "switch-mode", args: { mode } };
}

/**
 * The best key in a mode for each wanted action that has one. A wanted action matches whatever arguments it does
 * not mention; one that it gives as `undefined` must be absent.
 */
export function findShortcuts(keys: ModeKeys, wanted: readonly ActionCall[]): Shortcut[] {
  const bindings = bindingsByAction(keys);
  const found: Shortcut[] = [];
  for (const { name, args = {} } of wanted) {
    let best: Shortcut | undefined;
    for (const { key, purpose } of bindings.get(name) ?? []) {
      if (!Object.keys(args).every((arg) => plain(args[arg]) === plain(purpose.args?.[arg]))) continue;
      const candidate = shortcut(key, keys.get(key)!);
      if (!best || awkwardness(candidate) < awkwardness(best)) best = candidate;
    }
    if (best) found.push(best);
  }
  return found;
}

/** The key that leads from one mode to another, if it also leads out again, with what it does there. */
export function toggleShortcut(keys: Keymap, from: Mode, to: Mode): [Shortcut] | undefined {
  const [entering] = findShortcuts(keys[from], [switchTo(to)]);
  const actions = entering && keys[to].get(entering.name);
  const leaves = actions?.length === 1 && actions[0]!.name === "switch-mode";
  return entering && leaves ? [{ ...entering, actions }] : undefined;
}

type Bindings = Map<string, { key: KeyName; purpose: ActionCall }[]>;
const indexedModes = new WeakMap<ModeKeys, Bindings>();

/** The keys of each action, ignoring a switch of mode after it. A key that runs several actions has no hint. */
function bindingsByAction(keys: ModeKeys): Bindings {
  const known = indexedModes.get(keys);
  if (known) return known;
  const bindings: Bindings = new Map();
  keys.forEach((actions, key) => {
    const effects = actions.filter(({ name }) => name !== "switch-mode" && name !== REPEATABLE.name);
    const purpose = effects[0] ?? actions.at(-1);
    if (!purpose || effects.length > 1 || isCondition(purpose)) return;
    if (!bindings.has(purpose.name)) bindings.set(purpose.name, []);
    bindings.get(purpose.name)!.push({ key, purpose });
  });
  indexedModes.set(keys, bindings);
  return bindings;
}

/** An argument without the differences that mean nothing: `false` for absent, `zellij:about` for `about`. */
function plain(value: Json | undefined): Json | undefined {
  if (typeof value === "string" && value.includes(":")) return value.replace(BUILT_IN_SCHEME, "");
  return value === false || value === null ? undefined : value;
}

function shortcut(name: KeyName, actions: Click): Shortcut {
  if (isSequence(name)) return { name, modifiers: [], symbol: name, actions };
  const modifiers = name.split(" ");
  const key = modifiers.pop()!;
  const isCapital = key.length === 1 && modifiers.length === 1 && modifiers[0] === "Shift";
  if (isCapital) return { name, modifiers: [], symbol: key.toUpperCase(), actions };
  return { name, modifiers, symbol: SYMBOLS[key] ?? key, actions };
}

function awkwardness({ modifiers, symbol }: Shortcut): number {
  const place = PLAINEST_KEYS.indexOf(symbol);
  return modifiers.length + (place < 0 ? PLAINEST_KEYS.length : place) / (PLAINEST_KEYS.length + 1);
}

/** What a click on a label runs. A label for several keys has no one meaning. */
export function soleActions(shortcuts: readonly Shortcut[]): Click | undefined {
  return shortcuts.length === 1 ? shortcuts[0]!.actions : undefined;
}

export function commonModifiers(shortcuts: readonly Shortcut[]): readonly string[] {
  const candidates = shortcuts[0]?.modifiers ?? [];
  return candidates.filter((modifier) => shortcuts.every(({ modifiers }) => modifiers.includes(modifier)));
}

/** A key's text, less the modifiers that are shown elsewhere. */
export function shortcutText({ modifiers, symbol }: Shortcut, shown: readonly string[]): string {
  return [...modifiers.filter((modifier) => !shown.includes(modifier)), symbol].join(" ");
}

/** What goes between the keys of one hint. */
export function separatorFor(texts: readonly string[]): string {
  return texts.length === 1 || FAMILIAR_RUNS.test(texts.join("")) ? "" : "|";
}

/** Keys as they stand before a ribbon, each its own button: `n`, `Ctrl c`, `d|u` or `Alt <[]>`. */
export function paintShortcuts(painter: Painter, shortcuts: readonly Shortcut[], color: Color): Line {
  if (shortcuts.length === 0) return [];
  const common = shortcuts.length > 1 ? commonModifiers(shortcuts) : [];
  const texts = shortcuts.map((key) => shortcutText(key, common));
  const separator = separatorFor(texts);
  const keys = shortcuts.map(({ actions }, index) =>
    painter.text((index > 0 ? separator : "") + texts[index], color, actions),
  );
  if (common.length === 0) return [painter.text(" "), ...keys, painter.text(" ")];
  return [painter.text(` ${common.join("-")} `, color), painter.text("<"), ...keys, painter.text("> ")];
}

/** Keys as they stand in running text: `<n>`, `<d|u>` or `Alt + <←↓↑→>`. */
export function keysText(shortcuts: readonly Shortcut[]): string {
  const common = commonModifiers(shortcuts);
  const texts = shortcuts.map((key) => shortcutText(key, common));
  return `${common.length > 0 ? `${common.join("-")} + ` : ""}<${texts.join(separatorFor(texts))}>`;
}

/** A key's name as bars and pages show it: `Ctrl a`, `ENTER`, `Alt ←`. */
export function keyLabel(name: KeyName): string {
  return shortcutText(shortcut(name, []), []);
}
