import type { SessionInfo } from "../../protocol/info.ts";

/** The names of the descriptors that pass between a server and its keeper. A name never stands for two files. */
export const JOURNAL_FILES = ["journal-0", "journal-1"] as const;
export const LISTENING_PREFIX = "listening:";
/** Only an upgrade passes these on. */
export const CONNECTION_PREFIX = "connection:";
export const KEEPER_LINK = "keeper";
export const LOG_FILE = "log";

/** Whose a PTY is. It is spelt out in the descriptor's name, so that it is known even without a checkpoint. */
export interface PtyOwner {
  pid: number;
  /** A server of checkpoint format 2 leaves this out. */
  pane?: { id: string; uid: string };
}

export function ptyName(pid: number, { id, uid }: NonNullable<PtyOwner["pane"]>): string {
  return ["pty", pid, id, uid].join(":");
}

export function ptyOwner(name: string): PtyOwner | undefined {
  const [kind, pid, id, uid] = name.split(":");
  return kind === "pty" ? { pid: Number(pid), pane: id && uid ? { id, uid } : undefined } : undefined;
}

export type ToKeeper =
  /** With it come the descriptors that are new. */
  | { type: "hold"; drop: string[]; session: SessionInfo }
  /** The server's runtime is up, and it is about to read the session. Its log may come with this. */
  | { type: "started" }
  | { type: "turning" }
  | { type: "idle" }
  | { type: "statuses"; pids: number[] }
  /** The keeper exits, or runs the executable `successor` on the link that comes with this. */
  | { type: "goodbye"; successor?: string };

/** The status is null if it cannot be known, and unset if it is not known yet. */
export type ProgramStatus = { pid: number; status?: number | null };

export type FromKeeper = { type: "ping" } | { type: "statuses"; statuses: ProgramStatus[] };

/** What a server leaves out, because those before it failed: plugins and screens, or the whole checkpoint. */
export type Caution = "none" | "no-plugins" | "plain-panes";

/** The first thing that a server reads when it takes a session over. It comes with all the descriptors. */
export type HandoffReason =
  /** From the keeper, over what is then their link. */
  | { type: "crash"; keeperPid: number; name: string; wasStuck: boolean; caution: Caution }
  /** From the old server, in the same process. The request that asked for it has yet to be answered. */
  | {
      type: "upgrade";
      name?: string;
      keeperPid: number | undefined;
      children: number[];
      connection: string;
      requestId: number;
    }
  /** Only shows that this executable can read the checkpoint. */
  | { type: "rehearsal" };

/** What a rehearsal prints if it succeeds. */
export const DRY_RUN_PASSED = "ready";
/** What a server prints if it cannot read its handoff, as the versions before the handoff file cannot. */
export const NO_HANDOFF = "There is no session to take over.";
