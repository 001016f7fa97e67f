import type { EventCommand } from "./event-commands.ts";
import { defaultKeymap } from "./keys/default-keys.ts";
import type { KeyEdit } from "./keys/keybinds.ts";
import type { Keymap, UserMode } from "./keys/keymap.ts";
import type { Mode } from "./keys/modes.ts";
import { defaultOptions, type FrameStyle, type Options } from "./options/options.ts";
import type { Segment } from "./segments.ts";
import { girihTheme } from "./themes/girih.ts";
import type { Theme } from "./themes/theme.ts";

/** A plugin's URL or alias, and what it is given when it starts. */
export interface PluginReference {
  url: string;
  configuration: Record<string, string>;
  /** It was declared with `_allow_exec_host_cmd`. */
  mayExec?: true;
}

export interface UiConfig {
  roundedCorners: boolean;
  hideSessionName: boolean;
}

export interface WebClientConfig {
  font: string;
  fontSize?: number;
  cursorBlink: boolean;
  cursorStyle?: string;
  cursorInactiveStyle?: string;
  macOptionIsMeta: boolean;
  baseUrl?: string;
  /** Packed colours, under their names in the config file. */
  theme: Record<string, number>;
}

export interface Config {
  options: Options;
  keys: Keymap;
  userModes: ReadonlyMap<string, UserMode>;
  /** The mode in which unbound keys reach the pane. */
  baseMode: Mode;
  theme: Theme;
  /** Ribbons end in Powerline's arrows. */
  arrowFonts: boolean;
  /** What `pane_frames` and `pane_frame_style` come to. */
  frameStyle: FrameStyle;
  aliases: Record<string, PluginReference>;
  /** Set in every pane. */
  env: Record<string, string>;
  ui: UiConfig;
  /** What the tab bar shows at its right end. */
  segments: readonly Segment[];
  /** Plugins that start in the background with the session. */
  loadPlugins: PluginReference[];
  eventCommands: EventCommand[];
  webClient: WebClientConfig;
  /** Where layouts are looked up by name, before the built-in ones. */
  layoutFolder: string | undefined;
}

const ALIASED_PLUGINS = [
  "tab-bar",
  "status-bar",
  "strider",
  "compact-bar",
  "session-manager",
  "configuration",
  "plugin-manager",
  "about",
  "command-palette",
  "sidebar",
];

function builtin(name: string, configuration: Record<string, string> = {}): PluginReference {
  return { url: `zellij:${name}`, configuration };
}

export function defaultConfig(keys: Keymap = defaultKeymap()): Config {
  const options = defaultOptions();
  return {
    options,
    keys,
    userModes: new Map(),
    baseMode: options.default_mode,
    theme: girihTheme("unknown"),
    arrowFonts: false,
    frameStyle: options.pane_frame_style,
    aliases: {
      ...Object.fromEntries(ALIASED_PLUGINS.map((name) => [name, builtin(name)])),
      "welcome-screen": builtin("session-manager", { welcome_screen: "true" }),
      filepicker: builtin("strider", { cwd: "/" }),
    },
    env: {},
    segments: [],
    ui: { roundedCorners: false, hideSessionName: false },
    loadPlugins: [builtin("link")],
    eventCommands: [],
    webClient: { font: "monospace", cursorBlink: false, macOptionIsMeta: true, theme: {} },
    layoutFolder: undefined,
  };
}

/** A change made at run time: options, the text of a config file, keys, or the choice of the dark or the light theme. */
export interface ConfigChange {
  options?: Partial<Options>;
  text?: string;
  keyEdits?: readonly KeyEdit[];
  dark?: boolean;
  /** A person wrote `text`, so settings in it that have no effect are warned of. */
  warns?: boolean;
}
