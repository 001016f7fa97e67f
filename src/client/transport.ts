import { failed, messageOf, UserError } from "../base/errors.ts";
import { connectTo } from "../os/ipc/socket.ts";
import type { InputQueue } from "../protocol/input-queue.ts";
import { socketPath } from "../storage/paths.ts";
import { usualSocketPath } from "../storage/usual-socket.ts";

/** How an attached terminal reaches a session's server: locally, through ssh, or through a web server. */
export interface Transport {
  /** For messages: `session "work"`, or `session "work" on host`. */
  readonly label: string;
  /** The server is on this machine, so it is offered the terminal and the client's whole environment. */
  readonly isLocal: boolean;
  /** Set if what is typed is numbered, so that it can wait while the link is down. */
  readonly input?: InputQueue | undefined;
  /**
   * Returns a connected, non-blocking descriptor that speaks the socket protocol. `attempt` is 0 at first, when the
   * terminal is still in its normal mode, and counts up while reconnecting. Throws a `UserError` to give up, or
   * resolves to undefined to be tried again after a pause.
   */
  connect(attempt: number): Promise<number | undefined>;
  /** From now on it leads to another session of the same server. Without this, every switch is a new attach. */
  follow?(name: string): void;
}

interface LocalTransport extends Transport {
  connect(attempt: number): Promise<number>;
}

function connectIfListening(path: string | undefined): number | undefined {
  try {
    return path === undefined ? undefined : connectTo(path);
  } catch {
    return undefined;
  }
}

/** A session's keeper holds its socket open while the server is replaced, so a refusal means that it has gone. */
export function localTransport(first: string): LocalTransport {
  let name = first;
  return {
    get label(): string {
      return `session "${name}"`;
    },
    isLocal: true,
    follow(next: string): void {
      name = next;
    },
    async connect(attempt: number): Promise<number> {
      const usual = connectIfListening(usualSocketPath(name));
      if (usual !== undefined) return usual;
      const path = socketPath(name);
      try {
        return connectTo(path);
      } catch (error) {
        if (attempt > 0) throw failed(`The server of ${this.label} has stopped unexpectedly.`);
        throw new UserError({ code: "no_session", message: `Cannot reach ${this.label}: ${messageOf(error)}.` });
      }
    },
  };
}
