// Types into panes' programs as tmux does.

import { encodeKey } from "../../input/encode-key.ts";
import { encodeLegacyKey } from "../../input/encode-legacy.ts";
import { CTRL, type Key, LOCKS, SHIFT } from "../../input/key.ts";
import type { InputModes } from "../../input/modes.ts";
import { type Encode, typeInto } from "../../session/focus/typing.ts";
import type { TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { isZoomed } from "../panes/geometry.ts";
import { isInMode } from "./copy/mode.ts";
import { keyOfName, parseKeyName } from "./names.ts";

/** What the terminfo entries of tmux and screen promise, where xterm's differs. */
const OWN_SEQUENCES: Readonly<Record<string, string>> = { Home: "\x1b[1~", End: "\x1b[4~" };

/** Whether `spellKey` could change a key. Plain typing is not slowed by asking. */
export function maySpellOtherwise({ name, modifiers }: Key): boolean {
  const isCapital = modifiers === SHIFT && name.length === 1 && name !== " ";
  return (modifiers !== 0 && !isCapital) || name === "Home" || name === "End" || name === "Backspace";
}

/** Gives a key the bytes that tmux's options ask for. A program that uses the kitty protocol does not see them. */
export function spellKey(server: TmuxServer, key: Key, modes: InputModes): Key {
  if (key.action === "release" || !maySpellOtherwise(key)) return key;
  const isBare = (key.modifiers & ~LOCKS) === 0;
  if (isBare && key.name === "Backspace") {
    const name = parseKeyName(option(server, "backspace"));
    const other = name === undefined ? undefined : keyOfName(name);
    return other && name !== "C-?" ? { ...key, bytes: encodeKey(other, { ...modes, kittyKeyboard: 0 }) } : key;
  }
  if (isBare) return key.name in OWN_SEQUENCES ? { ...key, bytes: Buffer.from(OWN_SEQUENCES[key.name]!) } : key;
  const modifyOtherKeys = otherKeysLevel(server, modes);
  // With Ctrl, Shift does not make Tab a back tab.
  if (modifyOtherKeys === 0 && key.name === "Tab" && key.modifiers & CTRL)
    return { ...key, bytes: Buffer.from(encodeLegacyKey({ ...key, modifiers: key.modifiers & ~SHIFT }, modes)) };
  if (modifyOtherKeys === 0) return key;
  const text = encodeLegacyKey(key, { ...modes, modifyOtherKeys });
  const extended = /^\x1b\[27;(\d+);(\d+)~$/.exec(text);
  if (!extended) return key;
  const isCsiU = option(server, "extended-keys-format") === "csi-u";
  return { ...key, bytes: Buffer.from(isCsiU ? `\x1b[${extended[2]};${extended[1]}u` : text) };
}

/** The level of modifyOtherKeys in force. */
export function otherKeysLevel(server: TmuxServer, modes: InputModes): InputModes["modifyOtherKeys"] {
  return modes.modifyOtherKeys || (option(server, "extended-keys") === "always" ? 1 : 0);
}

export function takesInput(pane: TmuxPane): boolean {
  return !pane.pane.held && !pane.isInputOff && !isInMode(pane);
}

/** The panes whose programs get what is typed into one. */
export function recipientsOf(server: TmuxServer, pane: TmuxPane): TmuxPane[] {
  if (!takesInput(pane)) return [];
  const isSynced = (each: TmuxPane): boolean => option(server, "synchronize-panes", each);
  if (!isSynced(pane) || isZoomed(pane.window)) return [pane];
  return [pane, ...pane.window.panes.filter((other) => other !== pane && takesInput(other) && isSynced(other))];
}

export function typeIntoPane(server: TmuxServer, pane: TmuxPane, encode: Encode): void {
  for (const recipient of recipientsOf(server, pane)) typeInto(recipient.window.home, recipient.pane, encode);
}
