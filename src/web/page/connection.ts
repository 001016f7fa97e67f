import { type InputProblem, InputQueue } from "../../protocol/input-queue.ts";
import {
  CLOSE_NO_RECONNECT,
  type ClientControl,
  findAgain,
  SESSION_GONE,
  type ServerControl,
} from "../../protocol/web.ts";
import { admit, fetchSessions, type Refusal } from "./api.ts";
import { Channels, type Closure } from "./channels.ts";
import { Listeners } from "./listeners.ts";
import type { Measures, Screen } from "./screen.ts";

const RETRY_SECONDS = [0.25, 1, 2, 4, 8, 16];
/** Output that has come but is not yet parsed. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

export type Status =
  | { state: "idle"; needsLogin?: boolean }
  | { state: "connecting" | "connected" }
  /** Without `retryAt`, an attempt is under way. */
  | { state: "reconnecting"; retryAt?: number }
  | { state: "closed"; reason: string };

/** A session that the page has been in. The browser keeps it with the address, through a reload and Back. */
export type Visit = { sessionId: string | undefined; stream: string };

/** Keeps the screen attached to one session. Every attempt asks for a new admission: the server may be a new one. */
export class Connection {
  readonly statuses = new Listeners<Status>();
  readonly controls = new Listeners<ServerControl>();
  readonly names = new Listeners<string>();
  readonly visits = new Listeners<Visit>();
  /** While there is a problem, no input is taken. */
  readonly inputProblems = new Listeners<InputProblem | undefined>();
  status: Status = { state: "idle" };
  sessionName: string | undefined;
  isReadOnly = false;
  private channels: Channels | undefined;
  /** Counts up whenever what is under way is no longer wanted. */
  private attempt = 0;
  private failures = 0;
  private visit: Visit | undefined;
  private wantedPane: string | undefined;
  private input = newInput();
  private toldProblem: InputProblem | undefined;
  /** The link has broken, and the session has not said since how much input it took. */
  private isCutOff = false;
  private backlog = 0;
  private lastError = "";
  private retry: number | undefined;

  constructor(private readonly screen: Screen) {
    screen.resizes.add((measures) => this.sendMeasures(measures));
    addEventListener("beforeunload", (event) => {
      if (this.status.state === "reconnecting" && this.input.hasTyping) event.preventDefault();
    });
    addEventListener("online", () => this.tryNow());
    document.addEventListener("visibilitychange", () => document.hidden || this.tryNow());
  }

  /** With an earlier visit, the page gets its place back, and no session is started. `pane` is a uid to start at. */
  open(name: string | undefined, visit?: Visit, pane?: string): void {
    this.wantedPane = pane;
    this.sessionName = name;
    this.failures = 0;
    this.visit = visit;
    // What was typed before a login ran out is still owed to the session.
    if (visit?.stream !== this.input.stream) this.startInput();
    this.tellProblem();
    this.screen.clear();
    void this.connect("connecting");
  }

  close(): void {
    this.sessionName = undefined;
    this.stop({ state: "idle" });
  }

  tryNow(): void {
    if (this.status.state === "reconnecting") void this.connect("reconnecting");
  }

  sendInput(text: string): void {
    const { state } = this.status;
    if (state === "idle" || state === "closed" || (this.isReadOnly && state !== "connected")) return;
    this.input.push(new TextEncoder().encode(text));
    this.tellProblem();
  }

  dismissInputProblem(): void {
    this.input.dismiss();
    this.tellProblem();
  }

  sendControl(control: ClientControl): void {
    if (this.status.state === "connected") this.channels?.sendControl(control);
  }

  /** Typing that still waits is dropped, and may leave half a command behind. */
  private startInput(): void {
    const isDropping = this.isCutOff && this.input.hasTyping;
    this.input = newInput();
    if (isDropping) this.input.problem = "doubtful";
  }

  private async connect(state: "connecting" | "reconnecting"): Promise<void> {
    this.stop({ state });
    const { attempt, screen } = this;
    try {
      // Attaching creates or resurrects, which must not happen unasked to a session that has ended meanwhile.
      const { visit, input } = this;
      const found = visit && findAgain((await fetchSessions()).sessions, this.sessionName ?? "", visit.sessionId);
      if (attempt !== this.attempt) return;
      if (visit && !found) return this.stop({ state: "closed", reason: SESSION_GONE });
      const admission = await admit(found?.name ?? this.sessionName);
      if (attempt !== this.attempt) return;
      this.isReadOnly = admission.is_read_only;
      this.setName(admission.session_name);
      screen.configure(admission.config);
      const query = {
        stream: input.stream,
        offset: input.offset,
        ...(this.wantedPane && { pane: this.wantedPane }),
        ...(visit && { follows: visit.stream, returning: "true" }),
      };
      this.channels = new Channels(admission.web_client_id, admission.session_name, query, screen.measures, {
        opened: () => this.opened(),
        output: (data) => this.draw(data),
        control: (control) => this.receiveControl(control),
        lost: (closure) => this.lost(closure),
      });
    } catch (error) {
      if (attempt === this.attempt) this.refused(error as Refusal);
    }
  }

  private opened(): void {
    this.screen.clear();
    this.setStatus({ state: "connected" });
    this.sendMeasures(this.screen.measures);
    // This also brings out a pane that is hidden, and says so if it has gone.
    if (this.wantedPane) this.sendControl({ type: "GoToPane", uid: this.wantedPane });
    this.wantedPane = undefined;
  }

  private draw(data: string | Uint8Array): void {
    this.failures = 0;
    this.backlog += data.length;
    this.screen.terminal.write(data, () => (this.backlog -= data.length));
    if (this.backlog > MAX_BACKLOG_BYTES) this.catchUp();
  }

  /**
   * A page cannot stop reading a socket, and a hidden one is given little time to parse. So it lets go of the session,
   * and attaches again, for one fresh picture, once it has caught up and is in sight.
   */
  private catchUp(): void {
    this.stop({ state: "reconnecting" });
    const { attempt } = this;
    this.screen.terminal.write("\x18", () => {
      if (attempt === this.attempt && !document.hidden) this.tryNow();
    });
  }

  private receiveControl(control: ServerControl): void {
    if (control.type === "SetConfig") this.screen.configure(control);
    else if (control.type === "QueryTerminalSize") this.sendMeasures(this.screen.measures);
    else if (control.type === "SwitchedSession") this.setName(control.new_session_name);
    else if (control.type === "InputTaken") this.input.acknowledge(control.offset);
    else if (control.type === "InputResumed") this.resumeInput(control.offset, control.is_intact);
    else if (control.type === "Attached") {
      this.visit = { sessionId: control.session_id, stream: this.input.stream };
      this.visits.tell(this.visit);
    } else if (control.type === "LogError") {
      this.lastError = control.lines.join("\n");
      console.warn(this.lastError);
    }
    this.controls.tell(control);
  }

  private resumeInput(offset: number, isIntact: boolean): void {
    this.isCutOff = false;
    this.input.resume({ offset, isIntact }, (bytes) => this.channels?.sendInput(bytes));
    if (this.isReadOnly) this.input.dismiss();
    this.tellProblem();
  }

  private tellProblem(): void {
    const { problem } = this.input;
    if (problem === this.toldProblem) return;
    this.toldProblem = problem;
    this.inputProblems.tell(problem);
  }

  private sendMeasures({ rows, cols, width, height }: Measures): void {
    this.sendControl({ type: "TerminalResize", rows, cols });
    this.sendControl({
      type: "TerminalMetrics",
      cell_pixel_width: Math.round(width / cols),
      cell_pixel_height: Math.round(height / rows),
      text_area_pixel_width: width,
      text_area_pixel_height: height,
    });
  }

  private refused(refusal: Refusal): void {
    if (refusal.needsLogin) this.stop({ state: "idle", needsLogin: true });
    else if (refusal.isTemporary) this.retryLater();
    else this.stop({ state: "closed", reason: refusal.message });
  }

  private lost({ code, reason }: Closure): void {
    // A close frame has room for only the start of an explanation.
    const whole = this.lastError.replaceAll("\n", " ").startsWith(reason) ? this.lastError : reason;
    if (code === CLOSE_NO_RECONNECT) this.stop({ state: "closed", reason: whole });
    else this.retryLater();
  }

  private retryLater(): void {
    this.isCutOff = true;
    const waitMs = 1000 * RETRY_SECONDS[Math.min(this.failures++, RETRY_SECONDS.length - 1)]!;
    this.stop({ state: "reconnecting", retryAt: Date.now() + waitMs });
    this.retry = setTimeout(() => this.tryNow(), waitMs);
  }

  private stop(status: Status): void {
    this.attempt++;
    clearTimeout(this.retry);
    this.input.pause();
    this.channels?.close();
    this.channels = undefined;
    this.setStatus(status);
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.statuses.tell(status);
  }

  private setName(name: string): void {
    this.sessionName = name;
    this.names.tell(name);
  }
}

/** `randomUUID` is missing from a page that came over plain HTTP. */
function newInput(): InputQueue {
  return new InputQueue(crypto.getRandomValues(new Uint32Array(4)).join("-"));
}
