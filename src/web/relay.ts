import { version } from "../../package.json";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { isLive, startOrFind, steer } from "../directory/starting.ts";
import { encodeFrame, encodeMessage, FrameKind } from "../protocol/frames.ts";
import {
  type ConfigPlace,
  type Ended,
  PROTOCOL_VERSION,
  type ServerMessage,
  type SwitchTarget,
  type Window,
} from "../protocol/messages.ts";
import type { ServerControl, SessionControl } from "../protocol/web.ts";
import { homeFolder } from "../storage/paths.ts";
import { WEB_TERMINAL, webDefaults } from "./environment.ts";
import { SessionSocket } from "./session-socket.ts";

/** While there is no session to take it, this much input is kept before the client is no longer read. */
const MAX_EARLY_BYTES = 256 * 1024;
/** The pause before each attempt to reconnect grows by this much. */
const RETRY_STEP_MS = 100;
const MAX_RETRIES = 20;
/** These describe the device, so every server that the client comes to is told the latest of each. */
const STANDING_CONTROLS: readonly SessionControl["type"][] = [
  "DescribeDevice",
  "SetDark",
  "SoftKeyboardVisibilityChanged",
];

export interface RelayListener {
  output(bytes: Uint8Array): void;
  control(control: ServerControl): void;
  /** Called before the first output from a session that the client has moved to. */
  switched(name: string): void;
  /** `isBackedUp` may have changed. */
  drained(): void;
  ended(reason: "detached" | "quit"): void;
  refused(explanation: string): void;
}

/** Is a session's client on behalf of a browser, and goes on being one through switches, crashes and upgrades. */
export class Relay {
  /** It is no browser. Set it before the first visit. */
  isTerminal = false;
  private target: SwitchTarget = { name: "" };
  private window: Window = { columns: 80, rows: 24 };
  private socket: SessionSocket | undefined;
  private isAttached = false;
  private isReading = true;
  private isStopped = false;
  /** With it, a later server gives the client back its place. */
  private clientId: number | undefined;
  private retries = 0;
  private early: Uint8Array[] = [];
  private earlyBytes = 0;
  private readonly standing = new Map<string, SessionControl>();

  constructor(
    private readonly isReadOnly: boolean,
    private readonly place: ConfigPlace | undefined,
    private readonly listener: RelayListener,
  ) {}

  /** No more should be sent until it has drained. */
  get isBackedUp(): boolean {
    return this.isAttached ? this.socket?.isBackedUp === true : this.earlyBytes > MAX_EARLY_BYTES;
  }

  visit(target: SwitchTarget): void {
    this.target = target;
    this.clientId = undefined;
    this.connectAfter(this.isReadOnly ? Promise.resolve() : this.ensureRunning(target));
  }

  type(bytes: Uint8Array): void {
    this.write(encodeFrame(FrameKind.terminal, bytes));
  }

  control(control: SessionControl): void {
    const stands = STANDING_CONTROLS.includes(control.type);
    if (stands) this.standing.set(control.type, control);
    if (this.isAttached || !stands) this.write(encodeMessage({ type: "control", control }));
  }

  resize(window: Window): void {
    this.window = window;
    if (this.isAttached) this.socket?.send({ type: "resize", window });
  }

  /** A session skips frames for a client that does not read them. */
  setReading(isReading: boolean): void {
    if (isReading !== this.isReading) this.socket?.setReading(isReading);
    this.isReading = isReading;
  }

  stop(): void {
    this.isStopped = true;
    this.disconnect();
  }

  private async ensureRunning({ name, layout = {}, layoutDir, cwd = homeFolder() }: SwitchTarget): Promise<void> {
    if (await isLive(name)) return;
    const options = layoutDir === undefined ? undefined : { layout_dir: layoutDir };
    const order = { name, window: this.window, cwd, place: this.place, layout, options };
    await startOrFind({ ...order, resurrect: "waiting", shared: true }, webDefaults());
  }

  private write(frame: Uint8Array): void {
    if (this.isAttached) this.socket?.write(frame);
    else {
      this.early.push(frame);
      this.earlyBytes += frame.length;
    }
  }

  private connectAfter(ready: Promise<unknown>): void {
    ready.then(() => this.connect()).catch((error: unknown) => this.refuse(error));
  }

  private async connect(): Promise<void> {
    this.socket = await SessionSocket.open(this.target.name, {
      message: (message) => this.receive(message),
      terminal: (bytes) => this.listener.output(bytes),
      drained: () => this.listener.drained(),
      closed: () => this.lost(),
    });
    // The client may have gone meanwhile.
    if (this.isStopped) return this.disconnect();
    // A session's keeper holds its socket open while the server is replaced, so a refusal means that it has gone.
    if (!this.socket) throw this.gone();
    this.socket.setReading(this.isReading);
    this.attach();
  }

  private receive(message: ServerMessage): void {
    if (message.type === "attached") this.attached(message.clientId);
    else if (message.type === "ended") this.ended(message);
    else if (message.type === "control") {
      const { control } = message;
      if (control.type === "SwitchedSession") this.target = { ...this.target, name: control.new_session_name };
      this.listener.control(control);
    }
  }

  private attach(): void {
    this.socket?.send({
      type: "attach",
      protocol: PROTOCOL_VERSION,
      version,
      window: this.window,
      env: WEB_TERMINAL,
      resume: this.clientId,
      web: true,
      webTerminal: this.isTerminal,
      watch: this.isReadOnly,
    });
    // The session reads in order, so all else can follow without waiting for its answer.
    this.isAttached = true;
    for (const control of this.standing.values()) this.socket?.send({ type: "control", control });
    for (const frame of this.early.splice(0)) this.socket?.write(frame);
    this.earlyBytes = 0;
    this.listener.drained();
  }

  private attached(clientId: number): void {
    if (this.clientId === undefined && !this.isReadOnly) steer(this.target).catch(() => {});
    this.clientId = clientId;
    this.retries = 0;
  }

  private ended({ reason, target, error }: Ended): void {
    if (error) this.refuse(new UserError(error));
    else if (reason !== "switch" || !target) this.listener.ended(reason === "quit" ? "quit" : "detached");
    // A watcher is not led elsewhere, which would tell it a name that may not be shared.
    else if (this.isReadOnly) this.listener.ended("detached");
    else {
      this.disconnect();
      this.listener.switched(target.name);
      this.visit(target);
    }
  }

  private lost(): void {
    this.disconnect();
    if (this.retries >= MAX_RETRIES) this.refuse(this.gone());
    else this.connectAfter(Bun.sleep(this.retries++ * RETRY_STEP_MS));
  }

  private disconnect(): void {
    this.socket?.close();
    this.socket = undefined;
    this.isAttached = false;
  }

  private gone(): UserError {
    return failed(`The server of session "${this.target.name}" has stopped unexpectedly.`);
  }

  /** A read-only token gets the same words whether a session is private, has exited or never was. */
  private refuse(error: unknown): void {
    if (this.isStopped) return;
    const hint = error instanceof UserError && error.hint ? `\n${error.hint}` : "";
    const explanation = this.isReadOnly ? "No shared session of that name is running." : messageOf(error) + hint;
    this.listener.refused(explanation);
  }
}
