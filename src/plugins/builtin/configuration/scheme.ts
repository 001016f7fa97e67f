import { defaultKeymap } from "../../../config/default-keys.ts";
import type { Keymap, KeyName, ModeKeys } from "../../../config/keymap.ts";
import { MODES, type Mode, ZELLIJ_MODES } from "../../../config/modes.ts";
import { OPTIONS, type Options } from "../../../config/options.ts";
import { keyName, keyText, parseKey, parseLiberalKey } from "../../../input/key.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { invalid } from "../../../protocol/errors.ts";
import { modeEntered } from "../kit/routes.ts";
import { findShortcuts, type Shortcut, switchTo } from "../kit/shortcuts.ts";

export type Preset = Options["keybind_preset"];

export const PRESETS = OPTIONS.keybind_preset.choices as readonly Preset[];
export const MODIFIERS: readonly string[] = ["Ctrl", "Alt", "Ctrl Alt", "Super"];

/** A preset, and the modifiers that stand for its Ctrl and its Alt. */
export interface Scheme {
  preset: Preset;
  primary: string;
  secondary: string;
}

export function baseModeOf(preset: Preset): Mode {
  return preset === "default" ? "normal" : "locked";
}

/** Enter and Esc may lock as well, so the key that counts is the one that also works while locked. */
function leadingShortcut(keys: Keymap, action: ActionCall): Shortcut | undefined {
  const shared = new Map([...keys.normal].filter(([name]) => keys.locked.has(name)));
  return findShortcuts(shared, [action])[0] ?? findShortcuts(keys.normal, [action])[0];
}

/** The key that runs an action in normal mode, from where all the other modes are entered. */
export function leaderOf(keys: Keymap, action: ActionCall): KeyName | undefined {
  return leadingShortcut(keys, action)?.name;
}

/** The scheme that a keymap is most like. */
export function schemeOf(keys: Keymap): Scheme {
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

function withModifiers(keys: ModeKeys, { primary, secondary }: Scheme): ModeKeys {
  const moved = new Map<KeyName, readonly ActionCall[]>();
  const kept = new Map<KeyName, readonly ActionCall[]>();
  for (const [key, actions] of keys) {
    const [modifier, ...rest] = key.split(" ");
    const wanted = modifier === "Alt" ? secondary : modifier === "Ctrl" && isLeader(key, actions) ? primary : undefined;
    if (wanted) moved.set(keyName(parseKey([wanted, ...rest].join(" "))!), actions);
    else kept.set(key, actions);
  }
  // A mode's own key counts for more than one that all modes share.
  return new Map([...moved, ...kept]);
}

/** A scheme's keys. Those of `current` stay that do what no preset does, unless the scheme needs their key. */
export function keysOf(scheme: Scheme, current: Keymap): Keymap {
  const presets = PRESETS.map((preset) => defaultKeymap(preset));
  const chosen = defaultKeymap(scheme.preset);
  const modeKeys = (mode: Mode): ModeKeys => {
    if (mode === "copy") return current.copy;
    const usual = presets.flatMap((keys) => [...keys[mode].values()]);
    const own = [...current[mode]].filter(([, actions]) => !usual.some((each) => Bun.deepEquals(each, actions)));
    return new Map([...own, ...withModifiers(chosen[mode], scheme)]);
  };
  return Object.fromEntries(MODES.map((mode) => [mode, modeKeys(mode)])) as Record<Mode, ModeKeys>;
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
  for (const mode of ZELLIJ_MODES) {
    const actions = keys[mode].get(old ?? "");
    if (!old || !actions || !isLeader(old, actions) || keys[mode].has(key)) continue;
    changed[mode] = new Map([...keys[mode], [key, actions] as const].filter(([name]) => name !== old));
  }
  return changed;
}
