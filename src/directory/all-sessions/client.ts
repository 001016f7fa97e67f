// `list-panes`, `agent-list`, `events` and `wait` over all sessions. Each is made of ordinary requests to every session, so it reaches
// all servers, and resumes after a crash or an upgrade as those requests do. It also runs on Node.

import { failed, invalid } from "../../base/errors.ts";
import { deferred } from "../../base/timeout.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { CallOptions } from "../../rpc/client.ts";
import type { OpenSocket } from "../../rpc/transport.ts";
import type { Call } from "./call.ts";
import { eventsOfAll } from "./events.ts";
import { listPanesOfAll } from "./list-panes.ts";
import { Members } from "./members.ts";
import { waitInAll } from "./wait.ts";

const ACTIONS = new Map([
  ["list-panes", listPanesOfAll],
  ["agent-list", (call: Call) => listPanesOfAll(call, "agent-list")],
  ["events", eventsOfAll],
  ["wait", waitInAll],
]);

/** It makes one call. */
export class AllSessionsClient {
  private readonly outcome = deferred<Json | undefined>();
  private members: Members | undefined;

  constructor(
    private readonly openSocket: OpenSocket,
    private readonly warn: (message: string) => void,
  ) {}

  async request(
    { name, args: { allSessions: _, ...args } = {} }: ActionCall,
    { signal, onItem }: CallOptions = {},
  ): Promise<Json | undefined> {
    const run = ACTIONS.get(name);
    if (!run) throw invalid(`${name} acts on one session, and cannot be used with all of them.`);
    signal?.throwIfAborted();
    const { promise, resolve, reject } = this.outcome;
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    const cleanUps = [() => signal?.removeEventListener("abort", abort), () => this.members?.close()];
    let isOver = false;
    const call: Call = {
      args,
      members: (listener) => {
        this.members = new Members(this.openSocket, { ...listener, failed: reject });
        return this.members;
      },
      emit: (item) => onItem?.(item),
      warn: this.warn,
      resolve,
      reject,
      defer: (cleanUp) => void (isOver ? cleanUp() : cleanUps.push(cleanUp)),
    };
    run(call).catch(reject);
    return promise.finally(() => {
      isOver = true;
      for (const cleanUp of cleanUps) cleanUp();
    });
  }

  /** A client that does not read holds every session's stream back. */
  setReading(isReading: boolean): void {
    this.members?.setReading(isReading);
  }

  close(): void {
    if (this.members) this.outcome.reject(failed("The client has been closed."));
  }
}
