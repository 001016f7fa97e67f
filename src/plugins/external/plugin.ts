import { dirname } from "node:path";
import { failed } from "../../base/errors.ts";
import { type Key, keyName } from "../../input/key.ts";
import type { Point, Size } from "../../layout/rect.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { EventDeclaration } from "../api/define.ts";
import type { Permission } from "../api/permissions.ts";
import { looksLikeBar, TALLEST_BAR } from "../host/bar-size.ts";
import type { PromptRenderer } from "../host/builtins.ts";
import { drawOutput } from "../host/components/index.ts";
import { Context, type PluginEndpoint } from "../host/context.ts";
import type { InstanceHandle } from "../host/instance-handle.ts";
import { INPUT_EVENTS, type PluginInput, type RunningPlugin } from "../host/running-plugin.ts";
import type { StateRound } from "../host/state-round.ts";
import { Consent } from "./consent.ts";
import { Runner, type RunnerOwner } from "./runner.ts";
import { findSource } from "./source.ts";

/** An editor saves in several steps, so the reload waits this long after the last. */
const RELOAD_DEBOUNCE_MS = 60;
const ANSWERS: Readonly<Record<string, boolean>> = { y: true, "Shift y": true, n: false, "Shift n": false };
/** How long no answer is taken after the question has changed, or after a key that was meant for another pane. */
const ANSWER_DELAY_MS = 1000;
const MAX_CRASH_REPORT = 2000;

/** A WASM or TypeScript plugin in its pane: what it last drew, or its question to the user. */
export class ExternalPlugin implements RunningPlugin, PluginEndpoint, RunnerOwner {
  readonly isBuiltin = false;
  private readonly context: Context;
  private readonly runner: Runner;
  private consent: Consent | undefined;
  /** What it has asked for in its present call. */
  private requested: Set<Permission> | undefined;
  /** The question that the user has been shown and has not answered. */
  private shownQuestion: string | undefined;
  private ignoreAnswersUntil = 0;
  /** Undefined until it has drawn. */
  private output: string | undefined;
  private shownCursor: Point | undefined;
  private isIntercepting = false;
  /** Undefined until the plugin has said. */
  private wantsFocus: boolean | undefined;
  private look: unknown;

  constructor(
    private readonly handle: InstanceHandle,
    private readonly renderPrompt: PromptRenderer,
  ) {
    this.context = new Context(handle, this);
    this.runner = new Runner(handle, this.context, this);
    this.start().catch((error) => this.runner.fail(error));
  }

  get isAsking(): boolean {
    return this.consent?.asked !== undefined;
  }

  get mayReadEnvironment(): boolean {
    return this.holds("ReadSessionEnvironmentVariables");
  }

  get cursor(): Point | undefined {
    return this.question ? undefined : this.shownCursor;
  }

  /**
   * Zellij's own plugins never ask, since it gives them everything. Loaded from a file they would not work, so the
   * question is put for them, on their last row.
   */
  private get question(): readonly Permission[] | undefined {
    const { consent } = this;
    if (!consent || consent.hasEverAsked) return consent?.asked;
    const lacking = this.context.lacking();
    return lacking.length > 0 && this.output !== undefined ? lacking : undefined;
  }

  input(event: PluginInput): void {
    const { question, consent } = this;
    const isAnswer = event.type === "key" && Object.hasOwn(ANSWERS, keyName(event.data));
    if (question && consent && (this.isAsking || isAnswer)) {
      if (event.type === "key") this.answer(consent, question, keyName(event.data));
    } else this.runner.post({ kind: "event", name: INPUT_EVENTS[event.type], payload: event.data });
  }

  intercept(key: Key): boolean {
    const takes = this.isIntercepting && this.holds("InterceptInput") && !this.isAsking;
    if (takes) this.runner.post({ kind: "event", name: "InterceptedKeyPress", payload: keyName(key) });
    return takes;
  }

  pipe(message: PipeMessage): Promise<boolean> {
    return new Promise((resolve) => this.runner.post({ kind: "pipe", message, done: () => resolve(false) }));
  }

  render(size: Size): string {
    this.runner.resize(size);
    this.updateSelectable(size);
    const { question, consent, handle } = this;
    if (question && consent) {
      this.noteQuestion(question);
      const hasFocus = focusedPane(handle.services.session, handle.client) === handle.pane;
      const prompt = { location: consent.key, permissions: question, hasFocus };
      const { theme } = handle.client.config;
      if (this.isAsking) return this.renderPrompt(prompt, theme, size);
      return `${this.output}\x18\x1b[m\x1b[${size.rows}H\x1b[2K${this.renderPrompt(prompt, theme, { ...size, rows: 1 })}`;
    }
    return this.output ?? (size.rows <= TALLEST_BAR || handle.url.startsWith("file:") ? "" : "Downloading…");
  }

  paint(terminal: Terminal, text: string): boolean {
    const { theme, arrowFonts } = this.handle.client.config;
    const began = performance.now();
    terminal.writeText("\x18\x1bc");
    drawOutput(terminal, text, { theme, arrowFonts });
    this.runner.painted(performance.now() - began);
    return true;
  }

  sendStates(round: StateRound): void {
    this.context.sendStates(round);
    if (round.occasion === "frame") return;
    const { config } = this.handle.client;
    if (config !== this.look || this.question) this.handle.redraw();
    this.look = config;
  }

  close(): Promise<void> {
    this.consent?.close();
    return this.runner.close();
  }

  holds(permission: Permission): boolean {
    return this.consent?.holds(permission) === true;
  }

  receive(name: string, payload: unknown, event: EventDeclaration): void {
    if (event.state || event.supersedes) this.runner.postState(name, payload);
    else this.runner.post({ kind: "event", name, payload });
  }

  drawn(text: string): void {
    if (text === this.output && !this.question) return;
    this.output = text;
    this.handle.redraw();
  }

  /** The requests of one call make one question. */
  requestPermissions(permissions: readonly Permission[]): void {
    const isFirst = !this.requested;
    this.requested = new Set([...(this.requested ?? []), ...permissions]);
    if (!isFirst) return;
    this.context.afterCall(() => {
      const wanted = [...this.requested!];
      this.requested = undefined;
      this.consent?.request(wanted);
    });
  }

  setSelectable(selectable: boolean): void {
    this.wantsFocus = selectable;
    this.updateSelectable();
  }

  showCursor(at: Point | undefined): void {
    this.shownCursor = at;
    this.handle.redraw();
  }

  interceptKeys(isOn: boolean): void {
    this.isIntercepting = isOn;
  }

  postToWorker(worker: string, name: string, payload: string): void {
    this.runner.postToWorker(worker, name, payload);
  }

  crash(reason: string): void {
    this.runner.fail(failed(`The plugin crashed: ${reason.trim().slice(0, MAX_CRASH_REPORT)}`));
  }

  /**
   * Delays answers when the question changes, so that a plugin cannot add a permission just before the user says
   * yes.
   */
  private noteQuestion(question: readonly Permission[]): void {
    const text = question.join();
    if ((this.shownQuestion ?? text) !== text) this.ignoreAnswersUntil = performance.now() + ANSWER_DELAY_MS;
    this.shownQuestion = text;
  }

  private answer(consent: Consent, question: readonly Permission[], key: string): void {
    this.noteQuestion(question);
    if (!Object.hasOwn(ANSWERS, key)) {
      if (consent.hasInterrupted) this.ignoreAnswersUntil = performance.now() + ANSWER_DELAY_MS;
    } else if (performance.now() >= this.ignoreAnswersUntil) {
      this.shownQuestion = undefined;
      if (this.isAsking) consent.answer(question, ANSWERS[key]!);
      else consent.answerForIt(question, ANSWERS[key]!);
    }
  }

  /** A question needs the focus to be answered. What has the look of a bar is one until it says otherwise. */
  private updateSelectable(size?: Size): void {
    const isBar = looksLikeBar(this.handle, size);
    this.handle.setSelectable(this.question !== undefined || (this.wantsFocus ?? !isBar));
  }

  private async start(): Promise<void> {
    const source = await findSource(this.handle);
    if (this.handle.signal.aborted) return;
    this.consent = new Consent(this.handle, source.key, (answer) => {
      if (answer !== undefined) this.shownQuestion = undefined;
      this.context.permissionsChanged();
      this.runner.permissionsChanged(answer);
      this.updateSelectable();
      this.handle.redraw();
    });
    await this.consent.readStored();
    if (this.handle.signal.aborted) return;
    // A script that does not start has not said what it imports, so any change beside it is worth another try.
    let sources: readonly string[] = [dirname(source.file)];
    try {
      sources = await this.runner.start(source);
    } finally {
      if (source.kind === "script" && this.handle.url.startsWith("file:")) void reloadOnSave(this.handle, sources);
    }
  }
}

async function reloadOnSave(handle: InstanceHandle, paths: readonly string[]): Promise<void> {
  if (handle.signal.aborted) return;
  const debounce = handle.services.loop.timer(() => handle.reload());
  try {
    const stop = await handle.services.watches.watchPaths(paths, () => debounce.setIn(RELOAD_DEBOUNCE_MS));
    const end = (): void => {
      stop();
      debounce.cancel();
    };
    if (handle.signal.aborted) end();
    else handle.signal.addEventListener("abort", end);
  } catch (error) {
    handle.services.log.warn(`Plugin ${handle.pane.id} will not reload on save: ${error}`);
  }
}
