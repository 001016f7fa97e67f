import type { Keymap } from "../config/keymap.ts";
import type { Mode } from "../config/modes.ts";
import type { Theme } from "../config/theme.ts";
import type { Size } from "../layout/rect.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { TabInfo } from "../protocol/info.ts";
import type { Held, Notice } from "../session/state.ts";

/** The mode and settings of the client that a plugin instance draws for. */
export interface ModeInfo {
  mode: Mode;
  baseMode: Mode;
  keys: Keymap;
  theme: Theme;
  sessionName: string;
  hideSessionName: boolean;
  /** The host's font has the arrow glyphs that separate ribbons. */
  arrowFonts: boolean;
}

/** The client's focused pane. */
export interface FocusInfo {
  /** The pane has no title row, so the tab bar shows its marks. */
  untitled: boolean;
  floating: boolean;
  scroll?: { position: number; total: number };
  held?: Held;
}

export type { Notice };

export interface PluginMouse {
  action: "click" | "hover" | "leave" | "wheel-up" | "wheel-down";
  /** Within the plugin's pane. */
  x: number;
  y: number;
}

/** Every event, by name. The state events (`mode` to `notice`) are also sent on subscribing. */
export interface PluginEvents {
  mode: ModeInfo;
  /** A tab that has no name of its own and one untitled pane carries that pane's title as its `label`. */
  tabs: readonly (TabInfo & { label: string })[];
  focus: FocusInfo | undefined;
  notice: Notice | undefined;
  mouse: PluginMouse;
}

export type PluginEvent = {
  [Type in keyof PluginEvents]: { type: Type; data: PluginEvents[Type] };
}[keyof PluginEvents];

/** What a plugin can do. Every change to the session is an action. */
export interface PluginHost {
  /** The settings given to the plugin where it was opened. */
  readonly configuration: Readonly<Record<string, string>>;
  subscribe(...types: (keyof PluginEvents)[]): void;
  /** Runs actions as this instance's client. */
  run(...calls: ActionCall[]): void;
  /** A pane that is not selectable never takes the focus and does not keep its tab open. */
  setSelectable(selectable: boolean): void;
}

/** There is one instance for each plugin pane and client. */
export interface Plugin {
  /** Returns true to be drawn again. */
  update(event: PluginEvent): boolean;
  /** The pane's whole content: text with SGR sequences, rows separated by `\n`. */
  render(size: Size): string;
}

export type PluginFactory = (host: PluginHost) => Plugin;
