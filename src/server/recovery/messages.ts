import type { SessionInfo } from "../../protocol/info.ts";

/** The names of the descriptors that pass between a server and its keeper. A name never stands for two files. */
export const JOURNAL_FILES = ["journal-0", "journal-1"] as const;
export const LISTENING_PREFIX = "listening:";
/** Only an upgrade passes these on. */
export const CONNECTION_PREFIX = "connection:";
export const KEEPER_LINK = "keeper";
export const LOG_FILE = "log";

export const TMUX_SOCKET = `${LISTENING_PREFIX}tmux`;

/** The records of a server that answers as tmux. */
export const [TMUX_START_KEY, TMUX_MODEL_KEY] = ["tmux-start", "tmux-model"];

/** The key of the one session of a server of 0.1.0, whose descriptors and records are not scoped. */
export const SOLE_SESSION = "0";

/** A session's descriptors, and its records in the journal, have its key before their names. */
export function scoped(sessionKey: string, name: string): string {
  return `${sessionKey}/${name}`;
}

/** The key is unset for what is the server's own. */
export function unscoped(fullName: string): { sessionKey: string | undefined; name: string } {
  const slash = fullName.indexOf("/");
  return { sessionKey: slash < 0 ? undefined : fullName.slice(0, slash), name: fullName.slice(slash + 1) };
}

/**
 * The program and pane that own a PTY. They are encoded in the descriptor's name, so that it is known even without a
 * checkpoint.
 */
export interface PtyOwner {
  pid: number;
  /** A server of checkpoint format 2 leaves this out. */
  pane?: { id: string; uid: string };
}

export function ptyName(pid: number, { id, uid }: NonNullable<PtyOwner["pane"]>): string {
  return ["pty", pid, id, uid].join(":");
}

export const PIPE_PREFIX = "pipe:";

/** The socket of a pane's pipe, by the pid of its writer. */
export function pipeName(pid: number): string {
  return PIPE_PREFIX + pid;
}

export function ptyOwner(name: string): PtyOwner | undefined {
  const [kind, pid, id, uid] = unscoped(name).name.split(":");
  return kind === "pty" ? { pid: Number(pid), pane: id && uid ? { id, uid } : undefined } : undefined;
}

export type ToKeeper =
  /** New descriptors are sent with this message. Sessions are by key, and null for one that has ended. */
  | { type: "hold"; drop: string[]; sessions: Record<string, SessionInfo | null> }
  /** The server has started, and is about to read the checkpoint. Its log may come with this. */
  | { type: "started" }
  /** The server has restored and drawn its sessions, so a later crash is not the checkpoint's fault. */
  | { type: "resumed" }
  /** The server is about to exit, because it could not restore the session with this key. */
  | { type: "failed-on"; session: string }
  | { type: "turning" }
  | { type: "idle" }
  | { type: "statuses"; pids: number[] }
  /** The keeper exits, or runs the executable `successor` on the link that comes with this. */
  | { type: "goodbye"; successor?: string };

/** The status is null if it cannot be known, and unset if it is not known yet. */
export type ProgramStatus = { pid: number; status?: number | null };

export type FromKeeper = { type: "ping" } | { type: "statuses"; statuses: ProgramStatus[] };

/** What a server leaves out, because those before it failed: plugins, then screens too, then the whole checkpoint. */
export type Caution = "none" | "no-plugins" | "no-screens" | "plain-panes";

/** The sessions to take over: their names by their keys. A server of 0.1.0 does not send this. */
export type SessionNames = Record<string, string | undefined>;

/** The first thing that a server reads when it takes over. It comes with all the descriptors. */
export type HandoffReason =
  /** Sent by the keeper, over the socket that becomes its link to the new server. */
  | {
      type: "crash";
      sessions: SessionNames;
      keeperPid: number;
      wasStuck: boolean;
      caution: Caution;
      /** By key, in place of `caution`, for the sessions on which servers have failed. */
      sessionCautions?: Record<string, Caution>;
    }
  /** From the old server, in the same process. The request that asked for it has yet to be answered. */
  | {
      type: "upgrade";
      sessions: SessionNames;
      keeperPid: number | undefined;
      children: number[];
      connection: string;
      requestId: number;
    }
  /** A dry run: only checks that this executable can read the checkpoint. */
  | { type: "rehearsal"; sessions: SessionNames };

/** What a dry run prints if it succeeds. */
export const DRY_RUN_PASSED = "ready";
/** What a server prints if it cannot read its handoff, as the versions before the handoff file cannot. */
export const NO_HANDOFF = "There is no session to take over.";
