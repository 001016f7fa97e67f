import { invalid } from "../../../base/errors.ts";
import { combine } from "../../../config/combine.ts";
import type { ConfigChange } from "../../../config/config.ts";
import { defaultKeymap } from "../../../config/keys/default-keys.ts";
import { isSameBinding, keyChanges, toKeyEdit } from "../../../config/keys/key-changes.ts";
import { buildKeymap, type KeyEdit } from "../../../config/keys/keybinds.ts";
import type { Keymap, KeyName, ModeKeys } from "../../../config/keys/keymap.ts";
import { MODES, type Mode, ZELLIJ_MODES } from "../../../config/keys/modes.ts";
import type { ConfigLayer } from "../../../config/layer.ts";
import { OPTIONS, type Options } from "../../../config/options/options.ts";
import { keyName, keyText, parseKey, parseLiberalKey } from "../../../input/key.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { modeEntered } from "../../kit/routes.ts";
import { findShortcuts, type Shortcut, switchTo } from "../../kit/shortcuts.ts";

export type Preset = Options["keybind_preset"];

export const PRESETS = OPTIONS.keybind_preset.choices as readonly Preset[];
export const MODIFIERS: readonly string[] = ["Ctrl", "Alt", "Ctrl Alt", "Super"];

/** A preset, and the modifiers that stand for its Ctrl and its Alt. */
export interface Scheme {
  preset: Preset;
  primary: string;
  secondary: string;
}

const USUAL_SCHEME: Scheme = { preset: "default", primary: "Ctrl", secondary: "Alt" };

export function baseModeOf(preset: Preset): Mode {
  return preset === "default" ? "normal" : "locked";
}

/** Enter and Esc may lock as well, so the key that counts is the one that also works while locked. */
function leadingShortcut(keys: Keymap, action: ActionCall): Shortcut | undefined {
  const shared = new Map([...keys.normal].filter(([name]) => keys.locked.has(name)));
  const others = new Map([...keys.normal].filter(([name]) => name !== "Enter" && name !== "Esc"));
  return findShortcuts(shared, [action])[0] ?? findShortcuts(others, [action])[0];
}

/** The key that runs an action in normal mode, from where all the other modes are entered. */
export function leaderOf(keys: Keymap, action: ActionCall): KeyName | undefined {
  return leadingShortcut(keys, action)?.name;
}

/** The scheme that a keymap is most like. */
function nearestScheme(keys: Keymap): Scheme {
  const modifiersOf = (action: ActionCall): string | undefined => leadingShortcut(keys, action)?.modifiers.join(" ");
  return {
    preset: modifiersOf(switchTo("pane")) === "" ? "unlock-first" : "default",
    primary: modifiersOf(switchTo("locked")) || "Ctrl",
    secondary: modifiersOf({ name: "toggle-floating-panes" }) || "Alt",
  };
}

function isLeader(key: KeyName, actions: readonly ActionCall[]): boolean {
  return key !== "Ctrl c" && actions.every(({ name }) => name === "switch-mode" || name === "quit");
}

/** The key that a preset's binding is on under a scheme. */
function keyUnder({ primary, secondary }: Scheme, key: KeyName, actions: readonly ActionCall[]): KeyName {
  const [modifier, ...rest] = key.split(" ");
  const wanted = modifier === "Alt" ? secondary : modifier === "Ctrl" && isLeader(key, actions) ? primary : undefined;
  return wanted ? keyName(parseKey([wanted, ...rest].join(" "))!) : key;
}

/** Moves the preset's bindings to other modifiers. What the user has bound or unbound stays as it is. */
function withModifiers(keys: Keymap, from: Scheme, to: Scheme): Keymap {
  const preset = defaultKeymap(to.preset);
  const modeKeys = (mode: Mode): ModeKeys => {
    const moves = [...preset[mode]]
      .map(([key, actions]) => ({ old: keyUnder(from, key, actions), key: keyUnder(to, key, actions), actions }))
      .filter(({ old, key, actions }) => old !== key && isSameBinding(keys[mode].get(old), actions));
    const moved = new Map(keys[mode]);
    for (const { old } of moves) moved.delete(old);
    for (const { key, actions } of moves) if (!moved.has(key)) moved.set(key, actions);
    // A binding whose new key is taken keeps its old one.
    for (const { old, key, actions } of moves)
      if (moved.get(key) !== actions && !moved.has(old)) moved.set(old, actions);
    return moved;
  };
  const entries = MODES.map((mode) => [mode, mode === "copy" ? keys.copy : modeKeys(mode)]);
  return Object.fromEntries(entries) as Record<Mode, ModeKeys>;
}

/** `keybinds clear-defaults=true` leaves nothing of the preset, as in the files that Zellij writes. */
function clearsPreset(layers: readonly ConfigLayer[]): boolean {
  return layers.some(({ keyEdits }) => keyEdits?.some(({ clear, modes }) => clear && modes.length > 1));
}

export function schemeOf(layers: readonly ConfigLayer[]): Scheme {
  const { keys, options } = combine(layers);
  const likeness = nearestScheme(keys);
  return clearsPreset(layers) ? likeness : { ...likeness, preset: options.keybind_preset };
}

/** For a config that lists a whole preset's keys: swaps them for another preset's, and keeps the user's changes. */
function withPresetReplaced(keys: Keymap, from: Scheme, to: Scheme, prefix: string | undefined): Keymap {
  const keysOfPreset = ({ preset }: Scheme, edits: readonly KeyEdit[] = []): Keymap =>
    buildKeymap({ keybind_preset: preset, prefix }, edits);
  const keysUnder = (scheme: Scheme): Keymap => withModifiers(keysOfPreset(scheme), USUAL_SCHEME, scheme);
  const old = keysUnder(from);
  const isBound = (key: KeyName): boolean => ZELLIJ_MODES.some((mode) => keys[mode].has(key));
  const own = keyChanges(old, keys).map(
    (change): KeyEdit =>
      change.actions || isBound(change.key) ? toKeyEdit(change) : { modes: ZELLIJ_MODES, unbind: [change.key] },
  );
  return keysOfPreset(to, [...keyChanges(keysOfPreset(to), keysUnder(to)).map(toKeyEdit), ...own]);
}

/** The keys of a config under another scheme. The user's own bindings and unbinds lie over it. */
export function keysOf(scheme: Scheme, layers: readonly ConfigLayer[]): Keymap {
  const from = schemeOf(layers);
  const { keys, options } = combine([...layers, { options: { keybind_preset: scheme.preset } }]);
  if (clearsPreset(layers) && scheme.preset !== from.preset)
    return withPresetReplaced(keys, from, scheme, options.prefix);
  return withModifiers(keys, from, scheme);
}

/** The least that has to be laid over some layers for these keys and this base mode. */
export function changeOver(
  layers: readonly ConfigLayer[],
  { scheme, keys, baseMode }: { scheme: Scheme; keys: Keymap; baseMode: Mode | undefined },
): Pick<ConfigChange, "text" | "keyEdits"> {
  const isNewPreset = !clearsPreset(layers) && combine(layers).options.keybind_preset !== scheme.preset;
  const config = combine([...layers, { options: isNewPreset ? { keybind_preset: scheme.preset } : {} }]);
  const lines = isNewPreset ? [`keybind_preset "${scheme.preset}"`] : [];
  if (baseMode && baseMode !== config.baseMode) lines.push(`default_mode "${baseMode}"`);
  const unlocks = keys.locked.values().some((actions) => actions.some(({ name }) => name === "switch-mode"));
  if ((baseMode ?? config.baseMode) === "locked" && !unlocks)
    throw invalid("No key would unlock. Give Locked mode a key first.");
  return { text: lines.join("\n"), keyEdits: keyChanges(config.keys, keys).map(toKeyEdit) };
}

/** Moves the key of a mode, or of quitting, in every mode that has it. Throws if the new key will not do. */
export function withLeader(keys: Keymap, baseMode: Mode, action: ActionCall, typed: string): Keymap {
  const parsed = parseLiberalKey(typed);
  if (!parsed) throw invalid(`"${typed}" is not a key. Write one such as Ctrl a, Alt Space or F2.`);
  const [old, key, target] = [leaderOf(keys, action), keyName(parsed), modeEntered([action])];
  if (key === old) return keys;
  const isTyped = keyText(parsed) !== undefined || ["Enter", "Tab", "Backspace"].includes(key);
  if (isTyped && (baseMode === "normal" || target === "locked"))
    throw invalid(`${key} could no longer be typed in a pane. Add a modifier.`);
  const taken = keys.normal.get(key) ?? (target === "locked" ? keys.locked.get(key) : undefined);
  if (taken) throw invalid(`${key} is taken: it runs ${taken.map(({ name }) => name).join(", ")}.`);

  const changed: Record<Mode, ModeKeys> = { ...keys, normal: new Map([...keys.normal, [key, [action]]]) };
  if (target === "locked" && !old) changed.locked = new Map([...keys.locked, [key, [switchTo("normal")]]]);
  for (const mode of ZELLIJ_MODES) {
    const actions = keys[mode].get(old ?? "");
    if (!old || !actions || !isLeader(old, actions) || keys[mode].has(key)) continue;
    changed[mode] = new Map([...keys[mode], [key, actions] as const].filter(([name]) => name !== old));
  }
  return changed;
}
