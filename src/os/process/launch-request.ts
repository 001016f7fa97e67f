// What the server and a launcher say to each other, as one line of JSON each way.

import type { Limits } from "../../base/process-defaults.ts";

/** On macOS a launcher is whichever girih is installed now, which may be newer than the server. */
export const LAUNCH_VERSION = 1;

/** A launcher with this flag keeps its standard streams for the program, and has its socket as descriptor 3. */
export const PIPED_SOCKET_FLAG = "--piped";

/** The folder that is first on a pane's PATH: see shims.ts. */
export interface Shims {
  folder: string;
  executable: string;
  hasZellij: boolean;
  /** Once written, it stays. */
  hasTmux?: boolean;
}

export interface Launch {
  argv: readonly string[];
  /** The program is told that it is a login shell, by a dash before its name. */
  isLogin?: boolean;
  /** Run in place of `argv` if its first word is the path of a file. */
  preferredArgv?: readonly string[];
  /** Its `PATH` is where the program is looked for. The launcher sets `PWD`. */
  env: Readonly<Record<string, string>>;
  cwd: string;
  /** What the user may call `cwd`, through symbolic links. It is used only if it is the same directory. */
  spelling?: string;
  /** If `cwd` cannot be entered, the program starts in the nearest directory above it, or at home. */
  mayStartNearby: boolean;
  /** The launcher writes them again if they are missing, or if `hasZellij` has changed. */
  shims?: Shims;
  /** The program is a shell whose start-up files are not to hide the shims. */
  keepsShimsFirst?: boolean;
  limits?: Limits;
  umask?: number;
}

export interface LaunchRequest extends Launch {
  version: number;
  /** The path of the PTY's program side, if the program is a pane's. */
  terminal?: string;
}

/** Why a launch failed. A launcher that succeeds sends nothing: its socket closes as the program starts. */
export interface LaunchFailure {
  /** As a shell's: 127 if there is no such program, and 126 if there is one that cannot be run. */
  status: 126 | 127;
  /** Unset if the program was not found. */
  reason?: string;
}
