import type { Eventual } from "../../base/eventual.ts";
import type { Keymap } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { Key } from "../../input/key.ts";
import type { Direction, Point, Size } from "../../layout/rect.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { TabInfo } from "../../protocol/info.ts";
import type { ActivityMarks } from "../../session/activity/attention.ts";
import type { Asked } from "../../session/focus/questions.ts";
import type { MobileMenu } from "../../session/mobile/mobile.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { Held, Notice, OuterSession } from "../../session/state.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { ClientSettings } from "../host/services.ts";
import type { CommandName, CommandPayload, CommandResult, DeclaredEvent, EventName } from "./registry.ts";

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
  /** What is being searched for in it. */
  caption?: string;
  held?: Held;
}

/** The sessions on either side of this one, as the client has them. */
export interface NestingInfo {
  host: OuterSession | undefined;
  /** The one in the focused pane. While `descended`, it gets all the keys. */
  guest: { name: string; descended: boolean; ascendKeys: readonly string[] } | undefined;
}

/** What a terminal in mobile mode shows around its pane. */
export interface MobileInfo {
  menu: MobileMenu | undefined;
  /** The modifiers that the next key gets. */
  sticky: number;
  question: Asked | undefined;
  isFitted: boolean;
  waysToPan: readonly Direction[];
  panes: readonly (ActivityMarks & { id: string; title: string; tabName: string; isFocused: boolean })[];
  /** Known soon after their list is opened. */
  otherSessions: readonly (ActivityMarks & { name: string })[] | undefined;
}

export type { Notice };

export interface PluginMouse {
  action:
    | "click"
    | "right-click"
    | "drag"
    | "release"
    | "hover"
    | "leave"
    | "wheel-up"
    | "wheel-down"
    | "wheel-left"
    | "wheel-right";
  /** Within the plugin's pane. */
  x: number;
  y: number;
}

/** Every event, by name. The state events (`mode` to `question`) are also sent on subscribing. */
export interface PluginEvents {
  mode: ModeInfo;
  /** A tab that has no name of its own and one untitled pane carries that pane's title as its `label`. */
  tabs: readonly (TabInfo & ActivityMarks & { label: string })[];
  focus: FocusInfo | undefined;
  /** The panes that the client has marked, while it has any or is marking. */
  group: { size: number; marking: boolean } | undefined;
  nesting: NestingInfo;
  /** Only for a terminal in mobile mode. */
  mobile: MobileInfo;
  /** What the mouse can do where the pointer is. */
  hint: string | undefined;
  /** Of the plugins in sight, only the one with the highest `noticeRank` gets notices and questions. */
  notice: Notice | undefined;
  question: Asked | undefined;
  mouse: PluginMouse;
  /** A key that has no binding, typed while the plugin's pane has the focus; or one that an overlay wants. */
  key: Key;
  /** Text pasted while the plugin's pane has the focus. */
  paste: string;
}

export type PluginEvent = {
  [Type in keyof PluginEvents]: { type: Type; data: PluginEvents[Type] };
}[keyof PluginEvents];

/** What a plugin can do. Every change to the session is an action. */
export interface PluginHost {
  readonly paneId: string;
  /** The settings given to the plugin where it was opened. */
  readonly configuration: Readonly<Record<string, string>>;
  subscribe(...types: (keyof PluginEvents)[]): void;
  /** Runs actions as this instance's client. */
  run(...calls: ActionCall[]): void;
  /** A pane that is not selectable never takes the focus and does not keep its tab open. */
  setSelectable(selectable: boolean): void;
  /** Asks to be drawn again, outside `update`. */
  redraw(): void;
}

/** The host of any plugin but a bar. It adds the declared commands and events, which a default session never loads. */
export interface AppHost extends Omit<PluginHost, "subscribe"> {
  subscribe(...types: (keyof PluginEvents | EventName)[]): void;
  settings(): ClientSettings;
  /** Throws, or rejects, with a `UserError` if the command fails. */
  command<Name extends CommandName>(
    name: Name,
    ...payload: undefined extends CommandPayload<Name> ? [CommandPayload<Name>?] : [CommandPayload<Name>]
  ): Eventual<CommandResult<Name>>;
}

/** A built-in plugin to run as an overlay. Each client has one instance of it, whichever tab it is in. */
export interface OverlayRequest {
  name: string;
  configuration: Readonly<Record<string, string>>;
}

/** A framed box in a bottom corner of the tab, or over the focused pane. The size is that of its content. */
export interface Box extends Size {
  title: string;
  side: "left" | "right" | "pane";
}

/** An overlay lies over one client's view of the panes. It is no pane of the session, and never has the focus. */
interface Overlay {
  /** Undefined while it has nothing to show. A box larger than `room` is cut. */
  box(room: Size): Box | undefined;
  /** Asked before any binding. A key `isTyped` if it would otherwise go to the focused pane. */
  wantsKey(key: Key, isTyped: boolean): boolean;
}

/** There is one instance for each plugin pane and client. */
export interface Plugin {
  /** Returns true to be drawn again. */
  update(event: PluginEvent): boolean;
  /** The pane's whole content: text with SGR sequences, rows separated by `\n`. */
  render(size: Size): string;
  /** Takes a message, and returns true to be drawn again. The sender waits for a promise. */
  pipe?(message: PipeMessage): Eventual<boolean>;
  /** Called after each change of the session, whether or not the plugin is in sight. */
  sessionChanged?(): void;
  /** The instance has ended, and will not be called again. */
  close?(): Eventual<void>;
  /** Writes what `render` gave, and returns true, if it is more than rows of text with SGR sequences. */
  paint?(terminal: Terminal, text: string): boolean;
  /** Asked before any binding, whether or not it has the focus. Returns whether it takes the key. */
  intercept?(key: Key): boolean;
  /** Where the cursor shows while its pane has the focus. It is read after `render`. */
  readonly cursor?: Point | undefined;
  /** Set if it can show notices and questions. */
  readonly noticeRank?: number;
  /** What runs over the tab while this plugin is in sight. */
  readonly companion?: OverlayRequest;
  /** Set if it can run as an overlay. */
  readonly overlay?: Overlay;
}

export type PluginFactory = (host: PluginHost) => Plugin;

export type AppEvent = PluginEvent | DeclaredEvent;

/** A plugin that runs whether or not it is in sight. Events never come while another of its methods is running. */
export interface App extends Pick<Plugin, "render" | "pipe" | "close" | "cursor"> {
  update(event: AppEvent): boolean;
}

export type AppFactory = (host: AppHost) => App;
