// A server as tmux sees it. The `Data` interfaces are plain JSON, and are what records.ts keeps through a crash.

import type { Eventual } from "../base/eventual.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import type { MouseEvent } from "../input/mouse.ts";
import type { Point, Size } from "../layout/rect.ts";
import type { Departure } from "../protocol/tmux.ts";
import type { SessionAdapter } from "../session/adapter.ts";
import type { Client, Pane, Session, Tab } from "../session/state.ts";
import type { ClientProcess } from "./client-process.ts";
import type { TmuxHost } from "./host.ts";
import type { CommandTable } from "./language/lookup.ts";
import type { Argument, CommandList, Place, Signature } from "./language/syntax.ts";
import type { Cell } from "./layout/cell.ts";
import type { Preset } from "./layout/presets.ts";

/** An array is stored by index, since it may have gaps. */
export type OptionValue = string | number | boolean | Record<number, string>;

/** Only what has been set there. */
export type OptionStore = Record<string, OptionValue>;

/** A variable whose value is null is removed from the environment of new programs. */
export type Environment = Record<string, { value: string | null; isHidden?: boolean; isFromClient?: boolean }>;

export interface PaneData {
  /** The N of `%N`. */
  readonly id: number;
  options: OptionStore;
  /** What it was started with, as `pane_start_command` has it. Empty for a shell. */
  startCommand: string[];
  /** `select-pane -d` has turned its input off. */
  isInputOff?: boolean;
  /** What copy mode last searched for. */
  search?: { text: string; isRegex: boolean };
  /** Set when its program has ended and `remain-on-exit` has kept it. It has a status or a signal, if that is known. */
  dead?: { at: number; status?: number; signal?: number };
}

export interface TmuxPane extends PaneData {
  window: TmuxWindow;
  /** girih's pane, in `window.home`. It is another object, with the same uid, after a move to another home. */
  pane: Pane;
}

export interface WindowData {
  /** The N of `@N`. */
  readonly id: number;
  name: string;
  options: OptionStore;
  /** Unset until the window has been laid out. */
  layout?: Cell;
  /** The size that it was last given. Its layout is larger if the panes need the room. */
  size?: Size;
  /** Its size under `window-size manual`. */
  manualSize?: Size;
  /** The named layout that it was last given. */
  preset?: Preset;
  /** For `select-layout -o`, as a layout string. */
  oldLayout?: string | undefined;
  /** In milliseconds since the epoch, like every time here. */
  activeAt: number;
}

export interface TmuxWindow extends WindowData {
  /** The girih session that holds its tab. */
  home: Session;
  tab: Tab;
  /** In the order of their indexes. In an ordinary session, floating terminals are here too, and have no cell. */
  panes: TmuxPane[];
  active: TmuxPane;
  /** The panes that were active before, latest first. */
  lastPanes: TmuxPane[];
  links: Link[];
}

export interface LinkData {
  index: number;
  /** What has happened in the window since it was last the current one. */
  alerts: { bell?: boolean; activity?: boolean; silence?: boolean };
}

/** A window's place in a session. A window can have several, even in one session. */
export interface Link extends LinkData {
  readonly session: TmuxSession;
  window: TmuxWindow;
}

export interface SessionData {
  /** The N of `$N`. */
  readonly id: number;
  name: string;
  cwd: string;
  options: OptionStore;
  environment: Environment;
  /** Sessions of one group have the same windows at the same indexes. */
  group?: string;
  readonly createdAt: number;
  activeAt: number;
  attachedAt?: number;
  /** It was started by girih and not as tmux, and keeps girih's bars, keys and frames. */
  isOrdinary?: boolean;
}

export interface TmuxSession extends SessionData {
  /** The girih session that has its name. It has none while all its windows live in those of others. */
  home: Session | undefined;
  /** By index. */
  links: Link[];
  current: Link;
  /** Those that were current before, latest first. */
  lastLinks: Link[];
}

/** Where the output of a client's commands goes. */
export interface Sink {
  /** Text is a line, without its newline. Bytes are written as they are. */
  print(output: string | Uint8Array): void;
  error(message: string): void;
  /** Only a control client has it. The line is never part of a reply. */
  notify?(line: string): void;
  /** These bracket each command, for a control client's guards. */
  begin?(origin: Origin): void;
  end?(origin: Origin, hasFailed: boolean): void;
}

/** A caller of the command line, an attached terminal or a control client. */
export interface TmuxClient {
  /** Its terminal's path, or `client-PID`. */
  name: string;
  pid: number;
  tty: string | undefined;
  cwd: string;
  defaults: ProcessDefaults;
  readonly createdAt: number;
  activeAt: number;
  isControl: boolean;
  /** From `refresh-client -C`. Without it, a control client has no say in the size of a window. */
  controlSize?: Size | undefined;
  /** The same for single windows, by id. */
  windowSizes?: Map<number, Size>;
  /** As in `client_flags`: read-only, ignore-size, no-output and so on. */
  flags: Set<string>;
  keyTable: string;
  /** Set while it is attached. */
  session?: TmuxSession | undefined;
  lastSession?: TmuxSession | undefined;
  /** girih's client, while its terminal is attached. */
  viewer?: { home: Session; client: Client } | undefined;
  /** Unset if it came by `girih attach` or the web, and after a crash or an upgrade. */
  process?: ClientProcess | undefined;
  /** Of its terminal, if it has one that can attach. While it has a viewer, that has the current size. */
  size?: Size | undefined;
  /** Those of `-T`. */
  features?: readonly string[] | undefined;
  /** It has given its terminal back for a while, to be locked or stopped. */
  isSuspended?: boolean | undefined;
  /** With it the terminal of a `tmux` command attaches, and comes back. */
  ticket?: string | undefined;
  /** What that terminal is told when it comes, if it was sent away before. */
  departure?: Departure | undefined;
  sink: Sink;
  /** What its process is to exit with. */
  status: number;
}

export interface Target {
  session: TmuxSession;
  link: Link;
  window: TmuxWindow;
  pane: TmuxPane;
}

/** Takes the rest of a drag, in place of bindings. */
export interface Drag {
  move(mouse: MouseState): void;
  end?(): void;
}

/** The mouse event that a binding runs for. */
export interface MouseState {
  /** Where it happened. For a drag, where that began. */
  target: Partial<Target>;
  /** In the cells of the client's terminal. */
  event: MouseEvent;
  /** In the cells of the window: where the pointer is, where it was before, and the top left of its pane. */
  at: Point;
  from: Point;
  corner: Point;
  status?: { line: number; range?: { type: string; argument: string } | undefined } | undefined;
  /** A double click repeats the second click, which a program has been sent already. */
  isEcho?: boolean;
  /** Does nothing unless the event is part of a drag. */
  follow(drag: Drag): void;
}

/** What a format is expanded for. What is left out follows from the rest. */
export interface Scope extends Partial<Target> {
  client?: TmuxClient | undefined;
  /** Whose command it is, if that is not `client`. The jobs of `#()` are its own. */
  caller?: TmuxClient | undefined;
  /** The name of a paste buffer. */
  buffer?: string | undefined;
  mouse?: MouseState | undefined;
  /** These come before all other variables. */
  variables?: Readonly<Record<string, string>> | undefined;
}

/** What the commands of one list share. */
export interface Origin {
  client?: TmuxClient | undefined;
  /** The default target. A command that makes or selects something moves it there, for those that follow. */
  current?: Partial<Target> | undefined;
  mouse?: MouseState | undefined;
  variables?: Scope["variables"];
  /** The name of the key that they are bound to. */
  key?: string | undefined;
  /** A hook runs them, so they fire no hooks. */
  isHook?: boolean;
  /** How many files are being sourced, one from another. */
  fileDepth?: number;
  /** A control client has sent them as a line. */
  isControlLine?: boolean;
}

export interface CommandRunner {
  readonly table: CommandTable<Signature>;
  /** Whether the code that asks is run by a hook's command in the server's queue. */
  readonly isInHook: boolean;
  /** Whether the server's own queue has commands left. */
  readonly isBusy: boolean;
  /** Throws tmux's error for text that does not parse. A block has been parsed already. */
  parse(source: Argument, origin?: Origin, place?: Place): CommandList;
  parseWords(words: readonly Argument[]): CommandList;
  print(commands: CommandList): string;
  /** Queues commands behind those of their client, or of the server. It reports their errors, and never throws. */
  run(commands: CommandList, origin: Origin): Eventual<void>;
  /** Takes a place in the server's queue, for commands that are made when their turn comes. */
  later(make: () => { lists: CommandList[]; origin: Origin } | undefined): void;
}

/** `name` is that of the hook, if there is one. */
export interface Notification extends Partial<Target> {
  name: string;
  client?: TmuxClient | undefined;
  buffer?: string;
  option?: string;
}

export interface Notifications {
  /** Calls back at once, perhaps in the middle of a change, until the function that it returns is called. */
  subscribe(listener: (notification: Notification) => void): () => void;
  emit(notification: Notification): void;
}

export interface Binding {
  readonly commands: CommandList;
  readonly note?: string | undefined;
  readonly repeats?: boolean | undefined;
}

export interface ServerData {
  /** What differs from the default bindings, by key and table with a space between. Null is one that was unbound. */
  bindings?: Record<string, Binding | null>;
  readonly startedAt: number;
  /** The server's own, and the global ones of sessions and of windows. */
  options: Record<"server" | "session" | "window", OptionStore>;
  environment: Environment;
  next: Record<"session" | "window" | "pane", number>;
  /** By uid. A pane has its id from when its program starts until it closes, even while it is out of sight. */
  paneIds: Record<string, number>;
  /** Those of `wait-for` that are locked, and those that were signalled while nobody waited. */
  channels: Record<"locked" | "signalled", string[]>;
  configFiles: string[];
}

export interface TmuxServer extends ServerData {
  readonly host: TmuxHost;
  readonly events: Notifications;
  readonly commands: CommandRunner;
  adapterFor(home: Session): SessionAdapter;
  /** By id. */
  readonly sessions: Map<number, TmuxSession>;
  readonly windows: Map<number, TmuxWindow>;
  readonly panes: Map<number, TmuxPane>;
  /** Oldest first, attached or not. */
  readonly clients: Set<TmuxClient>;
  marked?: Target | undefined;
  /** Set while the config runs at the start, to the directory that it runs in. */
  loading?: { cwd: string } | undefined;
}
