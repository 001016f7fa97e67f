// What the rest of the server knows of its tmux side, which is loaded only if it is used.

import type { Session } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";

export interface TmuxPort {
  /** The server is not to exit, though it has no sessions. */
  readonly holdsServer: boolean;
  /** Neither of these runs a command, since the attachment is only half made. */
  arrived(home: Session, attachment: AttachedClient): void;
  left(attachment: AttachedClient): void;
  /** Comes before the sessions are drawn. */
  endTurn(): void;
  /** Comes before the sessions end on a signal. */
  shutDown(): void;
  descriptors(): [string, number][];
}
