// What the rest of the server knows of its tmux side, which is loaded only if it is used.

import type { Variables } from "../../base/process-defaults.ts";
import type { SavedAsTmux } from "../../protocol/tmux.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";

export interface TmuxPort {
  /** The server is not to exit, though it has no sessions. */
  readonly holdsServer: boolean;
  /** It has been killed, and tells callers that there is no server. */
  readonly isGone: boolean;
  /** Neither of these runs a command, since the attachment is only half made. */
  arrived(home: Session, attachment: AttachedClient): void;
  left(attachment: AttachedClient): void;
  /** Comes before the sessions are drawn. */
  endTurn(): void;
  /** These come before and after the sessions end on a signal. */
  stopServing(): void;
  shutDown(): void;
  descriptors(): [string, number][];
  /** Its records for the journal: all, or those that have changed since they were last taken. */
  records(all?: boolean): [key: string, value: Uint8Array][];
  /** A command has been taken and not yet answered. */
  readonly isBusy: boolean;
  /** While it does not, callers wait in the socket's queue. */
  setAccepting(isAccepting: boolean): void;
  /** Gives a session its adapter, even before it has a pane. */
  adopt(home: Session): void;
  /** `TMUX` and `TMUX_PANE`. */
  variablesOf(home: Session, pane: Pane): Variables;
  removeSocket(): void;
  toSave(home: Session): SavedAsTmux | undefined;
}
