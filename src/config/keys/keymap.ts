import type { ActionCall } from "../../protocol/action-call.ts";
import type { Mode } from "./modes.ts";

/** A key's canonical name, such as `Ctrl g`, `Alt Shift p` or `PageDown`; see `keyName` in input/. */
export type KeyName = string;

export type ModeKeys = ReadonlyMap<KeyName, readonly ActionCall[]>;

/** A mode that the config declares. */
export interface UserMode {
  name: string;
  /** It ends after one key, as the prefix does. */
  oneKey: boolean;
  keys: ModeKeys;
}

export type Keymap = Readonly<Record<Mode, ModeKeys>>;
