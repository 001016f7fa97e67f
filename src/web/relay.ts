import { failed, messageOf, UserError } from "../base/errors.ts";
import { startOrFind } from "../client/start-session.ts";
import type { Directory } from "../directory/directory.ts";
import { isLive, showSwitchTarget } from "../directory/starting.ts";
import { encodeFrame, encodeMessage, FrameKind } from "../protocol/frames.ts";
import { INPUT_WINDOW_BYTES, InputQueue } from "../protocol/input-queue.ts";
import type { ConfigPlace, Ended, ServerMessage, Switched, SwitchTarget, Window } from "../protocol/messages.ts";
import { type CLOSE_REASONS, SESSION_GONE, type ServerControl, type SessionControl } from "../protocol/web.ts";
import { AttachedLink } from "../rpc/attached-link.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { homeFolder, socketPaths } from "../storage/paths.ts";
import type { Holder } from "../storage/tokens.ts";
import { coversName, maySee } from "./access.ts";
import { WEB_TERMINAL, webDefaults } from "./environment.ts";

/** While there is no session to take it, this much input is kept before the client is no longer read. */
const MAX_EARLY_BYTES = 256 * 1024;
/** About 20 s of servers that take the connection and say nothing. */
const MAX_RETRIES = 50;
/** These describe the device, so every server that the client comes to is told the latest of each. */
const DEVICE_CONTROLS: readonly SessionControl["type"][] = [
  "DescribeDevice",
  "SetDark",
  "SoftKeyboardVisibilityChanged",
];

export interface RelayListener {
  output(bytes: Uint8Array): void;
  control(control: ServerControl): void;
  /** Called before the first output from a session that the client has moved to. */
  switched(name: string): void;
  /** The client has left a session for one that will set its terminal up from the start. */
  left(): void;
  /** `isBackedUp` may have changed. */
  drained(): void;
  ended(reason: keyof typeof CLOSE_REASONS): void;
  refused(explanation: string): void;
  /** The client has to connect again, to learn what became of its input. */
  broken(): void;
}

/** Is a session's client on behalf of a browser, and goes on being one through switches, crashes and upgrades. */
export class Relay {
  /** It is no browser. Set it before the first visit. */
  isTerminal = false;
  /** The uid of the pane that the client comes for. */
  focusUid: string | undefined;
  private target: SwitchTarget = { name: "" };
  private window: Window = { columns: 80, rows: 24 };
  private link: AttachedLink | undefined;
  private lastSession: string | undefined;
  private isReading = true;
  private isStopped = false;
  private early: Uint8Array[] = [];
  private earlyBytes = 0;
  /** Set if the client numbers its input. It holds what is sent again if the session's server is replaced. */
  private input: InputQueue | undefined;
  private follows: string | undefined;
  private hasResumed = false;
  private reportedOffset = 0;
  private readonly deviceControls = new Map<string, SessionControl>();

  constructor(
    private readonly holder: Holder,
    private readonly directory: Directory,
    private readonly place: ConfigPlace | undefined,
    private readonly listener: RelayListener,
  ) {}

  private get isReadOnly(): boolean {
    return this.holder.readOnly;
  }

  /** No more should be sent until it has drained. */
  get isBackedUp(): boolean {
    if (this.input && this.input.waiting > 2 * INPUT_WINDOW_BYTES) return true;
    return this.link?.isOpen ? this.link.queued > 0 : this.earlyBytes > MAX_EARLY_BYTES;
  }

  /** Call it before the first visit. */
  countInput(stream: string, offset: number, follows: string | undefined): void {
    this.input = new InputQueue(stream, offset);
    this.follows = follows;
  }

  /** For a client that is coming back, no session is started. */
  visit(target: SwitchTarget, isReturning = false): void {
    this.target = target;
    const running = this.isReadOnly ? this.checkWatchable(target) : this.ensureRunning(target, isReturning);
    running.then(() => this.connect()).catch((error: unknown) => this.refuse(error));
  }

  type(bytes: Uint8Array): void {
    if (this.input) this.input.push(bytes);
    else this.write(encodeFrame(FrameKind.terminal, bytes));
    this.reportTaken();
  }

  control(control: SessionControl): void {
    const isAboutDevice = DEVICE_CONTROLS.includes(control.type);
    if (isAboutDevice) this.deviceControls.set(control.type, control);
    if (this.link?.isOpen || !isAboutDevice) this.write(encodeMessage({ type: "control", control }));
  }

  resize(window: Window): void {
    this.window = window;
    this.link?.send({ type: "resize", window });
  }

  /** A session skips frames for a client that does not read them. */
  setReading(isReading: boolean): void {
    this.link?.setReading(isReading);
    this.isReading = isReading;
  }

  stop(): void {
    this.isStopped = true;
    this.link?.close();
  }

  /** The session refuses a watcher too, but knows nothing of the token, and may be too old to refuse. */
  private async checkWatchable({ name }: SwitchTarget): Promise<void> {
    const { live } = await this.directory.read();
    if (!live.some((session) => session.name === name && maySee(this.holder, session))) throw failed("Not watchable.");
  }

  private async ensureRunning(target: SwitchTarget, isReturning: boolean): Promise<void> {
    const { name, layout = {}, layoutDir, cwd = homeFolder() } = target;
    if (await isLive(name)) return;
    if (isReturning) throw failed(SESSION_GONE);
    const options = layoutDir === undefined ? undefined : { layout_dir: layoutDir };
    const order = { name, window: this.window, cwd, place: this.place, layout, options };
    await startOrFind({ ...order, resurrect: "waiting", shared: true }, webDefaults());
  }

  private write(frame: Uint8Array): void {
    if (this.link?.isOpen) this.link.write(frame);
    else {
      this.early.push(frame);
      this.earlyBytes += frame.length;
    }
  }

  private connect(): void {
    // The client may have gone while the session was being started.
    if (this.isStopped) return;
    const link: AttachedLink = new AttachedLink(
      (listener) => BunChannel.open(socketPaths(this.target.name), listener),
      {
        describe: () => ({
          window: this.window,
          env: WEB_TERMINAL,
          followsSwitch: true,
          lastSession: this.lastSession,
          sidebar: this.target.sidebar,
          focusUid: this.focusUid,
          web: true,
          webTerminal: this.isTerminal,
          watch: this.isReadOnly,
        }),
        opened: () => this.sendHeld(link),
        message: (message) => this.receive(message),
        terminal: (bytes) => this.listener.output(bytes),
        drained: () => this.listener.drained(),
        lost: () => (link.attempts < MAX_RETRIES ? link.reconnect() : this.refuse(this.gone())),
        refused: () => this.refuse(this.gone()),
        failed: (error) => this.refuse(error),
      },
      { input: this.input, follows: this.follows },
    );
    this.link = link;
    link.setReading(this.isReading);
    link.connect();
  }

  private receive(message: ServerMessage): void {
    if (this.input) this.reportInput(this.input, message);
    if (message.type === "attached") this.attached();
    else if (message.type === "switched") this.follow(message);
    else if (message.type === "ended" && message.isReplaced) this.listener.broken();
    else if (message.type === "ended") this.ended(message);
    else if (message.type === "control") {
      const { control } = message;
      if (control.type === "SwitchedSession") {
        if (!coversName(this.holder, control.new_session_name)) {
          this.listener.ended("renamed");
          return;
        }
        this.target = { ...this.target, name: control.new_session_name };
      }
      this.listener.control(control);
    }
  }

  private reportInput(input: InputQueue, message: ServerMessage): void {
    const { listener } = this;
    if (input.problem) {
      listener.broken();
      return;
    }
    if (message.type === "attached" || message.type === "switched")
      listener.control({ type: "Attached", session_id: message.sessionId });
    const isUncounted = message.type === "attached" && !message.countsInput;
    if (!this.hasResumed && (isUncounted || message.type === "input-resumed")) {
      this.hasResumed = true;
      this.reportedOffset = input.offset;
      const isIntact = message.type === "input-resumed" && message.isIntact;
      listener.control({ type: "InputResumed", offset: input.offset, is_intact: isIntact });
    }
    this.reportTaken();
    listener.drained();
  }

  private reportTaken(): void {
    const offset = this.input?.offset ?? 0;
    if (!this.hasResumed || offset === this.reportedOffset) return;
    this.reportedOffset = offset;
    this.listener.control({ type: "InputTaken", offset });
  }

  /** The session reads in order, so these can follow the attach without waiting for its answer. */
  private sendHeld(link: AttachedLink): void {
    for (const control of this.deviceControls.values()) link.send({ type: "control", control });
    for (const frame of this.early.splice(0)) link.write(frame);
    this.earlyBytes = 0;
    this.listener.drained();
  }

  private attached(): void {
    if (this.link?.clientId === undefined && !this.isReadOnly) showSwitchTarget(this.target).catch(() => {});
  }

  private follow({ session, from }: Switched): void {
    this.target = { name: session };
    this.lastSession = from;
    this.listener.switched(session);
    if (this.link) this.sendHeld(this.link);
  }

  private ended({ reason, cause, target, error }: Ended): void {
    if (error) this.refuse(new UserError(error));
    else if (reason !== "switch" || !target) this.listener.ended(reason === "quit" ? "quit" : (cause ?? "detached"));
    // A watcher is not led elsewhere, which would tell it a name that may not be shared.
    else if (this.isReadOnly) this.listener.ended("moved");
    else {
      this.link?.close();
      this.input?.switchSession();
      this.lastSession = this.target.name;
      this.listener.left();
      this.listener.switched(target.name);
      this.visit(target);
    }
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
