// What girih's `tmux` command and a server say to each other at a tmux socket, in the frames of frames.ts. Raw frames
// are the command's standard output one way, and what it has been asked to read the other.

import type { ProcessDefaults } from "../base/process-defaults.ts";
import type { ConfigPlace, Departure } from "./messages.ts";

export type { Departure };

export const TMUX_VERSION = "3.6a";

/** The name under which girih binds a tmux socket starts with this: see storage/tmux-socket.ts. */
export const TMUX_SOCKET_MARK = ".girih-";

/** A new server with this flag has its tmux socket, and a file with a `TmuxStart`, as these descriptors. */
export const AS_TMUX_FLAG = "--tmux";
export const [TMUX_SOCKET_FD, TMUX_START_FD] = [5, 6];

/** What the command that starts a server hands to it. */
export interface TmuxStart {
  /** A full path. */
  socketPath: string;
  /** Those of `-f`. With none, the usual ones are read. */
  configFiles: string[];
  cwd: string;
  defaults: ProcessDefaults;
  /** The first value of `default-shell`. */
  shell: string;
  /** Where girih's own config is. */
  place?: ConfigPlace | undefined;
  isVerbose: boolean;
  /** An ordinary server has taken the socket on, for `tmux_shim` or `tmux-env`. It lives by girih's rules. */
  isGuest?: boolean | undefined;
}

/** What the save of a session that was made as tmux has besides. */
export interface SavedAsTmux extends Pick<TmuxStart, "socketPath" | "configFiles"> {
  /** See tmux/survival/save.ts. */
  model?: unknown;
}

/** The first message of a command. */
export interface TmuxCall {
  type: "tmux";
  words: readonly string[];
  pid: number;
  cwd: string;
  defaults: ProcessDefaults;
  /** That of its standard input. */
  tty?: string | undefined;
  /** Set if it has a terminal that could attach. */
  size?: { columns: number; rows: number } | undefined;
  isControl?: boolean | undefined;
  /** The words are those of a `resume-point`, and get no reply. */
  isResuming?: boolean | undefined;
  /** It has started the server, and waits for the config files. */
  isStarter?: boolean | undefined;
  features?: readonly string[] | undefined;
  /** In place of running the words. `startup` is what girih would have opened the session with. */
  resurrects?: { startup: unknown; model: unknown } | undefined;
}

export type FromTmuxCommand =
  | TmuxCall
  /** A read has reached the end, or a write is complete. The error is the system's text. */
  | { type: "file-done"; error?: string | undefined };

/** A control client has had the replies to this much of its input. If it loses the server now, it calls with `words`. */
export interface ResumePoint {
  inputBytes: number;
  words: readonly string[];
}

export type ToTmuxCommand =
  | ({ type: "resume-point" } & ResumePoint)
  | { type: "error"; text: string }
  /** `-` is standard input. */
  | { type: "read"; path: string }
  /** Raw frames go to the file in place of standard output, until `close`. */
  | { type: "write"; path: string; appends: boolean }
  | { type: "close" }
  /** Its terminal is to attach through another connection, with this ticket. */
  | { type: "attach"; ticket: string }
  | ({ type: "exit" } & Departure)
  /** The server is about to exit and has run nothing, so it counts as absent. */
  | { type: "gone" };
