import type { SessionInfo } from "../../protocol/info.ts";

/** The names of the descriptors that pass between a server and its keeper. A name never stands for two files. */
export const JOURNAL_FILES = ["journal-0", "journal-1"] as const;
export const PTY_PREFIX = "pty:";
export const LISTENING_PREFIX = "listening:";
/** Only an upgrade passes these on. */
export const CONNECTION_PREFIX = "connection:";
export const KEEPER_LINK = "keeper";

/** From a server to its keeper. With `hold` come the descriptors that are new. */
export type ToKeeper = { type: "hold"; drop: string[]; session: SessionInfo } | { type: "goodbye" };

/** The first thing that a server reads when it takes a session over. It comes with all the descriptors. */
export type Succession =
  /** From the keeper, over what is then their link. A `cautious` server leaves out plugins and saved text. */
  | { type: "crash"; keeperPid: number; cautious: boolean }
  /** From the old server, in the same process. The request that asked for it has yet to be answered. */
  | { type: "upgrade"; keeperPid: number | undefined; children: number[]; connection: string; requestId: number }
  /** Only shows that this executable can read the checkpoint. */
  | { type: "rehearsal" };

/** What a rehearsal prints if it succeeds. */
export const REHEARSED = "ready";
/** What a server prints if it cannot read its handoff, as the versions before the handoff file cannot. */
export const NO_HANDOFF = "There is no session to take over.";
