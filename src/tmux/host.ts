// What the adapter needs of the server that it runs in. src/server/tmux/ provides it.

import type { Eventual } from "../base/eventual.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import type { Layout } from "../config/layouts/layout.ts";
import type { Size } from "../layout/rect.ts";
import type { FileWorkers } from "../os/files/file-workers.ts";
import type { Loop } from "../os/loop/loop.ts";
import type { Children } from "../os/process/children.ts";
import type { Departure } from "../protocol/tmux.ts";
import type { Client, Session } from "../session/state.ts";
import type { BufferAccess } from "../session/text/paste-buffers.ts";

export interface HomeRequest {
  /** tmux's name. girih's is the same if that is possible and free. */
  name: string;
  cwd: string;
  size: Size;
  layout: Layout;
  /** Those of the client that asks. Without them, those of the one that started the server. */
  defaults: ProcessDefaults | undefined;
  /** Called just before the first pane starts, in the same turn. */
  prepare(home: Session): void;
}

export interface TmuxHost {
  readonly socketPath: string;
  readonly loop: Loop;
  readonly files: FileWorkers;
  readonly children: Children;
  /** The paste buffers, as a script sees them. */
  readonly buffers: BufferAccess;
  /** It is an ordinary server, which tmux's commands cannot end. */
  readonly isGuest: boolean;
  /** The running girih sessions that were made as tmux or have opted in, oldest first. */
  homes(): Session[];
  /** It never changes, and names the session after a crash or an upgrade too. */
  keyOf(home: Session): string;
  /** Opens a girih session with no bars, no keys and no frames. It resolves when the first program has started. */
  openHome(request: HomeRequest): Promise<void>;
  /** Gives a girih session the name that is nearest to tmux's. */
  renameHome(home: Session, name: string): Eventual<void>;
  /** Says that tmux has no more use for a girih session that is about to end, so that it leaves no save. */
  forgetHome(home: Session): void;
  /** Gives a client its terminal back. */
  endViewer(viewer: { home: Session; client: Client }, departure: Departure): void;
  /** From now on callers find no server, and the process exits once its sessions have ended. */
  stopServing(): void;
  readonly isGone: boolean;
  /** Asks for another turn, at whose end the adapter's state is checkpointed. */
  changed(): void;
  logError(error: unknown): void;
}
