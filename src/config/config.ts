import { defaultKeymap } from "./default-keys.ts";
import type { Keymap } from "./keymap.ts";
import type { Mode } from "./modes.ts";
import { defaultOptions, type Options } from "./options.ts";
import { DEFAULT_THEME, type Theme } from "./theme.ts";

export interface Config {
  options: Options;
  keys: Keymap;
  /** The mode in which unbound keys reach the pane. */
  baseMode: Mode;
  theme: Theme;
}

export function defaultConfig(): Config {
  return { options: defaultOptions(), keys: defaultKeymap(), baseMode: "normal", theme: DEFAULT_THEME };
}

/** A change made at run time: options, the text of a config file, or the choice of the dark or the light theme. */
export interface ConfigChange {
  options?: Partial<Options>;
  text?: string;
  dark?: boolean;
}
