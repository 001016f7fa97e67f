import type { Conversation } from "../../config/agents/conversation.ts";
import type { Resumable } from "../../config/agents/declaration.ts";
import { expandPath } from "../../config/agents/expand-path.ts";
import type { FileRunner } from "../../os/files/file-workers.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { PaneState } from "../../protocol/info.ts";
import { agentInArguments, agentInLine } from "../../session/conversations/agent-command.ts";
import { type AgentArguments, readArguments } from "../../session/conversations/arguments.ts";
import type { ConversationClaim } from "../../session/conversations/claims.ts";
import { Entries } from "../../session/conversations/entries.ts";
import { type Evidence, lastChange, lettersOf, PROMPT_LETTERS } from "../../session/conversations/matching.ts";
import { looksRetitled } from "../../session/panes/shell-text.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Pane, Session } from "../../session/state.ts";
import { readLines } from "../../vt/text.ts";
import { type Candidate, searchConversations } from "./search.ts";
import { storeOf } from "./stores.ts";

/** The waits before each search after an Enter, since an agent takes a moment to store a prompt. */
const WAITS_MS = [150, 850, 4000] as const;
/** Some agents store nothing until their first answer, so a working one is searched for again, while it prints. */
const RETRY_MS = 10_000;
/** A match that has stood this long has outlasted every race between two agents' writes. */
const FIRM_AFTER_MS = 10_000;
/** An agent that ends this soon after a key was ended by the user. */
const REACTION_MS = 5000;

export interface TrackerServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileRunner;
  /** The tracker's claim has changed, so all of them are to be settled again. */
  claimed(): void;
  /** The pane's `conversation` has changed. */
  changed(): void;
  warn(error: unknown): void;
}

/** A conversation that the pane has been known to hold since `at`. */
interface Known {
  id: string;
  at: number;
  file?: string;
  source: "arguments" | "report" | "match";
}

function isFirm({ source, at }: Known): boolean {
  return source !== "match" || Date.now() - at > FIRM_AFTER_MS;
}

/** The arguments that the agent was started with. A program may overwrite its own, and then only the pane has them. */
function readStart(
  agent: Resumable,
  pane: Pane,
  process: ProcessInfo,
): (AgentArguments & { words: readonly string[]; isAlias?: boolean }) | undefined {
  const search = { agents: [agent], wasRunning: true };
  const line = process.typedLine?.().text;
  const inPane =
    pane.program.kind === "command" ? agentInArguments(search, pane.program.argv) : agentInLine(search, line ?? "");
  const argv = [process.foreground, process.worker.argv].find((each) => each && agentInArguments(search, each));
  const running = argv && !looksRetitled(argv) ? agentInArguments(search, argv) : undefined;
  if (inPane || !running || argv !== process.foreground) return running ?? inPane;
  // An alias, or a function, gives the agent the typed words after some settings of its own.
  const typed = agentInLine({ ...search, isAlias: true }, line ?? "");
  if (!typed || /[/.]/.test(typed.name)) return running;
  const added = running.words.slice(0, running.words.length - typed.words.length);
  const passesWords = typed.words.every((word, index) => running.words[added.length + index] === word);
  return { ...running, isAlias: passesWords && readArguments(agent.resume, added).kept.length === added.length };
}

/** Follows the conversation of one run of an agent in a pane, and keeps `pane.conversation` true. */
export class Tracker implements ConversationClaim {
  ids: readonly string[] = [];
  readonly job: number;
  private readonly pid: number;
  private readonly startedAt: number;
  private readonly start: ReturnType<typeof readStart>;
  private readonly entries: Entries;
  private readonly timer: Timer;
  private candidates: readonly Candidate[] = [];
  private known: Known | undefined;
  /** Something may have been said before the first entry. */
  private readonly hasPast: boolean;
  private isRecorded = false;
  private state: PaneState | undefined;
  private stage = 0;
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;
  private hasSearched = false;
  private hasWarned = false;
  private isClosed = false;

  constructor(
    private readonly services: TrackerServices,
    private readonly pane: Pane,
    readonly agent: Resumable,
    process: ProcessInfo,
    startedAt: number,
  ) {
    const start = readStart(agent, pane, process);
    const before = pane.conversation?.agent === agent.kind ? pane.conversation : undefined;
    // The same run goes on under a new server, or in another session.
    const same = before?.job === process.job ? before : undefined;
    const resumed = before?.isResuming && before.id !== undefined && before.id === start?.id ? before : undefined;
    const kept = same ?? resumed;
    this.start = start;
    this.job = process.job;
    this.pid = process.foregroundPid;
    this.startedAt = same?.startedAt ?? startedAt;
    this.entries = new Entries(agent.resume);
    this.timer = services.loop.timer(() => this.searchInTurn());
    this.hasPast = same ? !same.isEmpty : !start || start.kept.length < start.words.length;
    if (kept?.id !== undefined) this.known = { id: kept.id, file: kept.file, at: this.startedAt, source: "report" };
    else if (!same && start?.id !== undefined) this.known = { id: start.id, at: this.startedAt, source: "arguments" };
    this.update({
      ...(kept ?? { isEmpty: !this.hasPast || undefined }),
      agent: agent.kind,
      wasQuit: undefined,
      job: this.job,
      startedAt: this.startedAt,
      folder: same?.folder ?? process.worker.cwd,
      isAlias: start?.isAlias || undefined,
      runsOnce: start?.mode === "once" || undefined,
    });
    this.plan(0);
  }

  get isFirm(): boolean {
    const { known } = this;
    return this.isRecorded || (known !== undefined && known.id === this.ids[0] && isFirm(known));
  }

  /** Call with all that the agent is sent. */
  input(bytes: Uint8Array): void {
    const { changedAt } = this;
    const { conversation, activity } = this.pane;
    if (!this.entries.read(bytes, Date.now(), activity?.state)) return;
    this.plan(0);
    // Until the next search, a save must not name the conversation that the user has left.
    if (conversation && this.changedAt > changedAt) {
      this.hasSearched = false;
      this.update({ ...conversation, id: undefined, file: undefined, isEmpty: this.isUnprompted || undefined });
    }
  }

  /** Call when the pane has been inspected, or its state has changed. */
  inspected(): void {
    const [before, state] = [this.state, this.pane.activity?.state];
    this.state = state;
    const { conversation } = this.pane;
    if (conversation?.isResuming && (state === "idle" || this.entries.list.some(({ letters }) => letters !== "")))
      this.update({ ...conversation, isResuming: undefined });
    // The key that answered a dialog is no part of the next prompt.
    if (before === "blocked" && state !== before) this.entries.dropDraft();
    if (state !== before && (state === "idle" || state === "blocked")) void this.search();
    else if (state === "working" && !this.timer.isSet && this.pane.conversation?.file === undefined)
      this.timer.setIn(RETRY_MS);
  }

  report(id: string, file: string | undefined): Promise<void> {
    // An agent that this one runs as a tool has the same hooks. A true change in mid-turn shows in the stored prompts.
    const isHeld = this.known?.file !== undefined && this.known.id !== id && this.known.at >= this.changedAt;
    if (isHeld && this.pane.activity?.state === "working" && this.agent.resume.transcripts?.role) return this.search();
    if (this.known?.id !== id || this.known.source !== "report" || file !== undefined)
      this.known = { id, file, at: Date.now(), source: "report" };
    return this.search();
  }

  /** Resolves when a search that starts after this call has ended. It never rejects. */
  search(): Promise<void> {
    this.queued ??= this.running.then(() => {
      this.queued = undefined;
      this.running = this.searchNow().catch((error: unknown) => {
        if (!this.hasWarned) this.services.warn(error);
        this.hasWarned = true;
      });
      return this.running;
    });
    return this.queued;
  }

  /** Takes the id that is certainly this pane's, if one is. */
  settle(id: string | undefined): void {
    const { conversation } = this.pane;
    if (!this.hasSearched || !conversation) return;
    const found = this.candidates.find((each) => each.id === id);
    const { known } = this;
    const isKnown = known !== undefined && known.id === id;
    if (found && (!isKnown || known.at < this.changedAt))
      this.known = { id: found.id, at: Date.now(), source: "match" };
    if (found?.file !== undefined && this.known) this.known.file = found.file;
    if (!found && this.ids.length > 0 && known?.source === "match") this.known = undefined;
    // An id that is stored nowhere that girih knows of may still be good.
    const isLooked = this.isRecorded || found?.file !== undefined || this.known?.file !== undefined;
    const isEmpty = found ? found.isEmpty && isLooked : this.ids.length === 0 && this.isUnprompted;
    const folder = found?.folder ?? conversation.folder;
    this.update({ ...conversation, id, file: found?.file, folder, isEmpty: isEmpty || undefined });
  }

  /** Call when the agent has gone from a pane that stays. */
  ended(): void {
    const { conversation } = this.pane;
    if (this.pane.program.kind === "shell") this.update(undefined);
    else if (conversation && Date.now() - this.entries.endingKeyAt < REACTION_MS)
      this.update({ ...conversation, wasQuit: true });
  }

  close(): void {
    this.isClosed = true;
    this.timer.cancel();
  }

  private get changedAt(): number {
    return lastChange(this.entries.list)?.at ?? Number.NEGATIVE_INFINITY;
  }

  private get isUnprompted(): boolean {
    const change = lastChange(this.entries.list);
    if (change ? change.command !== "clears" : this.hasPast) return false;
    return !this.entries.list.some(({ at, letters, command }) => at >= this.changedAt && letters !== "" && !command);
  }

  private update(conversation: Conversation | undefined): void {
    if (Bun.deepEquals(conversation, this.pane.conversation)) return;
    this.pane.conversation = conversation;
    this.services.changed();
  }

  private plan(stage: number): void {
    const wait = WAITS_MS[stage];
    this.stage = stage;
    if (wait !== undefined) this.timer.setIn(wait);
  }

  private searchInTurn(): void {
    this.plan(this.stage + 1);
    void this.search();
  }

  private evidence(): Evidence {
    const { known, pane } = this;
    const terminal = this.services.session.paneRuntime.screenOf(pane)?.terminal;
    const rows = terminal ? readLines(terminal, terminal.screenTop, terminal.screenTop + terminal.rows) : [];
    // What was matched while a list of conversations was open says nothing of the one that is then chosen.
    const mayBeLeft = known?.source === "match" && lastChange(this.entries.list)?.command === "leaves";
    return {
      startedAt: this.startedAt,
      entries: [...this.entries.list],
      prompts: (this.start?.prompts ?? []).map((word) => lettersOf(word).slice(0, PROMPT_LETTERS)),
      screen: lettersOf(rows.join("")),
      isIdle: pane.activity?.state === "idle",
      known: known && { id: known.id, at: mayBeLeft ? this.startedAt : known.at, isFirm: isFirm(known) && !mayBeLeft },
    };
  }

  private async searchNow(): Promise<void> {
    if (this.isClosed || (this.start && this.start.mode !== "conversation")) return;
    const { resume } = this.agent;
    const { files, session } = this.services;
    const [evidence, known, store] = [this.evidence(), this.known, storeOf(resume)];
    const last = evidence.entries.at(-1);
    const { candidates, isRecorded } = await files.run(
      expandPath(store ?? resume.record?.file ?? "~", session.defaults.variables),
      searchConversations,
      {
        resume,
        pid: this.pid,
        folders: this.start?.folders ?? [],
        evidence,
        knownFile: known?.file,
        mayBeOld: last ? last.letters === "" || last.command !== undefined || !known : this.hasPast && !known,
      },
    );
    // A report or a command that came meanwhile has its own search.
    if (this.isClosed || (this.known !== known && this.known?.source === "report")) return;
    if (lastChange(evidence.entries) !== lastChange(this.entries.list)) return;
    // An argument such as `--resume latest` only looks like an id.
    const isMistaken = ({ id, file }: Candidate): boolean =>
      !isRecorded && known?.source === "arguments" && id === known.id && file === undefined && store !== undefined;
    if (candidates.some(isMistaken)) {
      this.known = undefined;
      return this.searchNow();
    }
    this.candidates = candidates;
    this.ids = candidates.map(({ id }) => id);
    this.isRecorded = isRecorded;
    this.hasSearched = true;
    this.services.claimed();
  }
}
