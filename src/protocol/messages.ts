import type { ErrorDetails } from "../base/errors.ts";
import type { ActionCall, Json } from "./action-call.ts";
import type { InputPosition } from "./input-queue.ts";
import type { ServerControl, SessionControl } from "./web.ts";

/** Fields and messages are only ever added: each side ignores fields and types of message that it does not know. */
export const PROTOCOL_VERSION = 1;

/** Window sizes are clamped to these limits, so that a wrong size cannot exhaust memory. */
export const MAX_COLUMNS = 2000;
export const MAX_ROWS = 1000;
export const MAX_CELL_PIXELS = 1024;

export interface Window {
  columns: number;
  rows: number;
  /** In pixels, or 0 if unknown. */
  width?: number;
  height?: number;
}

/** A terminal that does not know its size, such as a serial line, says 0. */
export function clampWindow(window: Window | undefined): { columns: number; rows: number } {
  const clamp = (cells: unknown, usual: number, most: number): number =>
    typeof cells === "number" && cells >= 1 ? Math.min(Math.floor(cells), most) : usual;
  return { columns: clamp(window?.columns, 80, MAX_COLUMNS), rows: clamp(window?.rows, 24, MAX_ROWS) };
}

/** A layout's file, and the swap layouts beside it, as the caller who named it has read them. */
export interface GivenLayout {
  path: string;
  base64: string;
  swapBase64?: string;
}

/** Where a request comes from. */
export interface Caller {
  /** Relative paths start here. */
  cwd?: string;
  /** The caller's name for `cwd`, if that goes through symbolic links. */
  pwd?: string;
  /** Its `PATH`, on which the commands that it runs are looked for. */
  path?: string;
  /** The pane that the caller runs in, if it is in this session. */
  paneId?: string;
  /** The uid of the pane that it runs in, from which the server works out `paneId`. */
  paneUid?: string;
  /** It named no session. If its pane is not in this one, the reply says `elsewhere` and nothing is done. */
  followsPane?: boolean;
  /** The id in its variables. The server keeps this only if the pane is in the session under another id. */
  formerPaneId?: string;
  /** The id in variables that it has from an agent's daemon, which may be any pane's. */
  stalePaneId?: string;
  /** The caller's standard input, if the command has `--stdin`. */
  input?: string;
  /** The kind of standard input, if the caller is the `pipe` command. That caller is answered with `PipeItem`s. */
  stdin?: "terminal" | "stream";
  /** The caller can join `Part`s. Otherwise every answer is sent in one message. */
  takesParts?: boolean;
  /** The caller, not the server, writes the file of a `Printed` that has a `path`. */
  opensPaths?: boolean;
  /** The file that the action's `layout` names. */
  layout?: GivenLayout;
}

/** Text to print, or the id under which the pipe takes lines of standard input. */
export type PipeItem = { output: string } | { feed: string };

export interface Request {
  type: "request";
  protocol: number;
  id: number;
  action: ActionCall;
  caller?: Caller;
}

/** A request as the words of a command line. It is answered with `Printed`. */
export interface CommandRequest extends Omit<Request, "type" | "action"> {
  type: "command";
  name: string;
  words: readonly string[];
}

/**
 * Asks a server to resume a request that the previous server may have begun. It has no `action` field, so a server that
 * cannot resume requests refuses it as `invalid`. A server also refuses it if the request might run twice.
 */
export interface Resumption {
  type: "request";
  id: number;
  resumes: Request | CommandRequest;
  /** The last cursor received for the request, in a `Cursor` or an `Item`. */
  cursor?: Json;
  /** The time since the request was first made. */
  elapsedMs: number;
}

/** A request's progress, which is opaque to clients. If the cursor is absent, the request can no longer be resumed. */
export interface Cursor {
  type: "cursor";
  id: number;
  cursor?: Json;
}

/** With a `path`, the text goes to that file and not to standard output. */
export type Printed = { text?: string; note?: string; base64?: string; status?: number; path?: string };

/** One piece of a request's next item or result. `protocol/parts.ts` joins them. */
export interface Part {
  type: "part";
  id: number;
  part: Json;
}

/** Part of the answer to a request that streams. For a `CommandRequest` it is a `Printed`. */
export interface Item {
  type: "item";
  id: number;
  item: Json;
  /** The cursor from which the stream resumes after this item. */
  cursor?: Json;
}

/** Where the config is, in absolute paths. `clean` means that there is none. */
export interface ConfigPlace {
  configFile?: string;
  configFolder?: string;
  clean?: boolean;
}

/** The flags of the `options` command, under the options' names. */
export type OptionValues = Readonly<Record<string, Json | undefined>>;

export interface Attach {
  type: "attach";
  protocol: number;
  window: Window;
  /** The client's variables, from which the server learns what its terminal can do. */
  env: Record<string, string | undefined>;
  /** The client's own config, in place of the session's. */
  place?: ConfigPlace;
  options?: OptionValues;
  /** Warnings from starting the session. The server shows them, since attaching hides standard error. */
  warnings?: string[];
  /** Start-up flags, other than `options`, that had no effect because the session was already running. */
  lateFlags?: string[];
  /** The version of the client. */
  version?: string;
  /** The id that the client had before its connection broke. */
  resume?: number;
  /**
   * The client numbers its input, and sends none until `input-resumed`. A session that knows the stream gives the client
   * its place back. Otherwise it counts from `offset`, and the client starts where that of the stream `follows` is.
   */
  input?: { stream: string; offset: number; follows?: string | undefined };
  /** The client understands `Switched`. Otherwise it changes session by reconnecting. */
  followsSwitch?: boolean;
  /** The session that the client came from, which `switch-session --last` goes back to. */
  lastSession?: string;
  /** The pane that a client which is switching session comes for. */
  focus?: string;
  /** The same for a page, by its uid. */
  focusUid?: string;
  /** It had the sidebar open in the session that it comes from. */
  sidebar?: boolean;
  /** The caller's terminal. If it is a shell pane of this server, the client focused on it switches here instead. */
  typedIn?: Attach["tty"];
  /** The client is a read-only watcher. */
  watch?: boolean;
  /** The client comes through the web server, so the session must be shared. */
  web?: boolean;
  /** With `web`: the client is a terminal, so the server does not wait for a browser's device description. */
  webTerminal?: boolean;
  /** The client's tty, for the server to open directly. Keys and their echo then bypass the client process. */
  tty?: { path: string; device: number; inode: number };
  /** The terminal's settings from before raw mode, which the server puts back if the client is killed. */
  settings?: string;
  /** The client's, if it is on this machine. */
  pid?: number;
  /** At a tmux socket, it says which command's terminal this is. */
  ticket?: string;
}

/** Answered with the session's `SessionInfo`. */
export interface Status {
  type: "status";
  id: number;
}

/** Hands the server's sessions to another executable. The new server answers as for a `Status`. */
export interface Upgrade {
  type: "upgrade";
  id: number;
  executable: string;
}

export type ClientMessage =
  | { type: "cancel"; id: number }
  | Upgrade
  | Request
  | CommandRequest
  | Resumption
  | Status
  | Attach
  | { type: "resize"; window: Window }
  | { type: "control"; control: SessionControl }
  | { type: "leave" }
  /** The client has given up on the server and restored its terminal, which the server must not touch again. */
  | { type: "left" }
  | { type: "alive" };

export interface Reply {
  type: "reply";
  id: number;
  result?: Json;
  error?: ErrorDetails;
  /**
   * An upgrade is under way, so the request should be sent again to the next server. The error is for older clients.
   */
  retry?: "unstarted" | "begun";
  /** The caller's pane is not in this session. The server names the one that has it, if it knows. */
  elsewhere?: { session?: string | undefined };
}

/** The session to which a client switches. */
export interface SwitchTarget {
  name: string;
  /** From 1. */
  tabPosition?: number;
  paneId?: string;
  /** The client has the sidebar open, and is to ask for it there. */
  sidebar?: boolean;
  /** How to start the session, if it is neither running nor saved. */
  layout?: StartRequest["layout"];
  layoutDir?: string;
  cwd?: string;
}

/** The connection now belongs to another session of the same server. The client leaves its terminal as it is. */
export interface Switched {
  type: "switched";
  session: string;
  from: string;
  clientId: number;
  sessionId?: string;
}

/** How the process of a `tmux` command is to end, or to give its terminal back for a while. */
export interface Departure {
  status?: number | undefined;
  /** Printed between brackets, or after a control client's `%exit`. */
  reason?: string | undefined;
  /** Its parent gets SIGHUP. */
  hangsUp?: boolean | undefined;
  /** It turns into this command. */
  exec?: { shell: string; command: string } | undefined;
  /** A control client reads up to an empty line first. */
  waitsForLine?: boolean | undefined;
  /** It stops itself, or runs the command, and then attaches again. */
  suspends?: boolean | undefined;
  lockCommand?: string | undefined;
}

/** The last message to an attached client. The server has let go of the terminal by then. */
export interface Ended {
  type: "ended";
  /** "redirected" answers `typedIn`: the client focused on that pane has switched instead. */
  reason: "detached" | "quit" | "refused" | "switch" | "redirected";
  /** Why it was detached, if it did not ask to be. */
  cause?: "unshared" | "unwatchable" | "disconnected";
  /** The name that the session has now. */
  session?: string;
  target?: SwitchTarget;
  /** A later connection has taken over the client's input stream. */
  isReplaced?: boolean;
  error?: ErrorDetails;
  tmux?: Departure;
}

/** With `direct`, the server reads and writes the terminal; otherwise the client relays. */
export type ServerMessage =
  | Reply
  | Item
  | Part
  | Cursor
  /** `sessionId` is the session's `created_at`. With `countsInput`, `input-resumed` follows. */
  | { type: "attached"; direct: boolean; clientId: number; sessionId?: string; countsInput?: boolean }
  | ({ type: "input-resumed" } & InputPosition)
  | { type: "input-taken"; offset: number }
  | { type: "control"; control: ServerControl }
  | Switched
  | Ended;

/** The global flags that hold for as long as a session runs. */
export interface StartFlags {
  /** The limit on tiled panes in one tab. */
  maxPanes?: number;
  dataFolder?: string;
  debug?: boolean;
  /** It was made as tmux. */
  asTmux?: boolean;
}

/** What a new server is told, on its standard input. */
export interface StartRequest {
  /** Otherwise the config or the layout names the session, or it gets a random name. */
  name?: string;
  window: Window;
  cwd: string;
  place?: ConfigPlace;
  layout: { name?: string; text?: string; given?: GivenLayout };
  /** If an exited session has the name, it is brought back, with its commands waiting for Enter or running. */
  resurrect?: "waiting" | "running";
  /** It is started from the web, and so is open to full tokens unless `web_sharing` forbids that. */
  shared?: boolean;
  startFlags?: StartFlags;
  options?: OptionValues;
}
