import { UserError } from "../base/errors.ts";
import type { Destination } from "../protocol/remote.ts";
import type { Host } from "./ssh.ts";
import { SshCall } from "./ssh-call.ts";
import { ownWindow, terminalVariables } from "./terminal.ts";
import type { Transport } from "./transport.ts";

/** Reaches a session on another machine. It starts on an ssh call that is already open, and runs ssh again to reconnect. */
export class SshTransport implements Transport {
  readonly isLocal = false;

  constructor(
    private readonly host: Host,
    private session: Destination,
    public call: SshCall,
  ) {}

  get label(): string {
    return `session "${this.session.name}" on ${this.host.name}`;
  }

  follow(name: string): void {
    this.session = { ...this.session, name };
  }

  async connect(attempt: number): Promise<number | undefined> {
    if (attempt === 0) return this.call.openSocket();
    this.call.hangUp();
    this.call = new SshCall(this.host, { rejoin: this.session, window: ownWindow(), env: terminalVariables() }, {});
    const outcome = await this.call.outcome;
    if (outcome.type === "attach") return this.call.openSocket();
    if (outcome.type === "exit")
      throw new UserError({ code: "no_session", message: `The ${this.label} is no longer running.` });
    if (outcome.isLasting) throw outcome.error;
    return undefined;
  }
}
