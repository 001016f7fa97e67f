// The session's side of numbered input. protocol/input-queue.ts is the sender's.

import type { ServerMessage } from "../../protocol/messages.ts";
import type { Client } from "../../session/state.ts";
import type { InputHolds } from "../input/input-holds.ts";
import type { InputCount } from "../recovery/records/client.ts";
import type { ClientTty } from "./client-tty.ts";

export interface StreamServices {
  readonly inputHolds: Pick<InputHolds, "defer">;
  readonly recovery: { commit(): void; writeCount(stream: string, count: InputCount): void };
}

/** Counts the bytes that a client has sent. Each is counted before it has any effect, so none is ever taken twice. */
export class InputStream {
  private hasReceived = false;

  constructor(
    readonly id: string,
    private readonly count: InputCount,
    /** It changes when the client switches session. */
    private owner: { runtime: StreamServices; client: Client },
    private readonly tty: ClientTty,
    private readonly send: (message: ServerMessage) => void,
  ) {}

  /** Tells the sender where to go on from. */
  start(isSamePane: boolean): void {
    const { count } = this;
    count.isIntact &&= isSamePane;
    this.write();
    this.send({ type: "input-resumed", offset: count.offset, isIntact: count.isIntact });
  }

  moveTo(runtime: StreamServices, client: Client): void {
    this.owner = { runtime, client };
    this.write();
  }

  receive(bytes: Uint8Array): void {
    const { count, tty } = this;
    // The last connection may have been cut in the middle of a paste, whose rest must not be taken for keys.
    const start = this.hasReceived ? "" : count.unfinished;
    count.offset += bytes.length;
    count.isIntact = false;
    this.write();
    tty.receivePiece(start ? Buffer.concat([Buffer.from(start, "latin1"), bytes]) : bytes);
    this.hasReceived = true;
    count.unfinished = tty.unfinished;
    const { offset } = count;
    const { runtime, client } = this.owner;
    const finish = (): void => this.finish(offset);
    if (!runtime.inputHolds.defer(client, finish)) finish();
  }

  /** The key that ends a client's stay must not be sent again to its next session. */
  acknowledgeAll(): void {
    this.send({ type: "input-taken", offset: this.count.offset });
  }

  /** The bytes up to `offset` have had their effect, unless the client left while they were held. */
  private finish(offset: number): void {
    if (!this.tty.listener) return;
    this.owner.runtime.recovery.commit();
    this.count.isIntact = offset === this.count.offset;
    this.write();
    this.send({ type: "input-taken", offset });
  }

  private write(): void {
    this.owner.runtime.recovery.writeCount(this.id, this.count);
  }
}
