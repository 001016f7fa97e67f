// Learns which typed line started each of a shell's jobs, with no help from the shell.
//
// A process's arguments are not that line: they lack its variables, pipes and redirections, and a program may overwrite
// them. So the line is read off the screen at the moment that the shell takes it. Line editors give that moment away by
// turning bracketed paste off; for a shell without one it is the first line feed after Enter.

import {
  changesShell,
  expandsValues,
  hasSteps,
  isCommandOf,
  mayContinue,
  mayEndInQuotedBlank,
  namesIn,
  refersBack,
  returnsToFolder,
  startsBackgroundJob,
} from "../../../session/panes/shell-text.ts";
import type { ProcessInfo } from "../../../session/ports.ts";
import type { PastLines, TypedLine } from "../../../session/state.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { endingOf, type FoundLine, findLine, isContinuation, promptWithin } from "./find-line.ts";
import {
  cursorRow,
  isOnFreshRow,
  linesAboveCursor,
  type Prompt,
  promptAtCursor,
  rowText,
  startsLike,
} from "./screen-line.ts";

const [CTRL_C, CTRL_D, LF, CR, CTRL_V, TILDE] = [0x03, 0x04, 0x0a, 0x0d, 0x16, 0x7e];
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
const INPUT_TOKEN = /(\x1b\[20[01]~|\r\n?|\n)/;
/** Signal keys, Ctrl-L and focus reports put nothing on a line. */
const NO_TEXT = /^(?:[\x03\x04\x0c\x1a\x1c]|\x1b\[[IO])+$/;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f]/;
const PASTE_MODE = Buffer.from("\x1b[?2004");
const MODE_OFF = "l".charCodeAt(0);
/** After turning bracketed paste off, zsh still has to move the cursor below the line. */
const MOVES = /^(?:\r|\x1b\[\d*[BCD])*\n?/;
const MAX_MOVES_BYTES = 256;
const MAX_LINE_BYTES = 64 * 1024;
const MAX_WAITING_ENTERS = 32;
const MAX_SPARE_READS = 4;
/** A shell that has not taken a line after this long took its Enter for something else, such as a choice in a menu. */
const ENTER_LAPSES_MS = 1000;

export interface Shell {
  pid: number;
  name: string;
  cwd: string | undefined;
}

/** What the watch needs to know of the pane's processes. */
export interface Processes {
  foregroundJob(): number | undefined;
  /** The shell that has the terminal, if one has, and whether it has no job in the background. */
  waitingShell(): (Shell & { isAlone: boolean }) | undefined;
}

/** The input since the last Enter. */
interface Draft {
  job?: number;
  prompt?: Prompt;
  /** All of it, as long as it is plain text. Single keys are collected only for a line editor, so a password is not. */
  sent?: string;
  /** Ctrl-V has put a character on the line that the screen may show as another. */
  hasQuotedKey?: boolean;
  isPrivate?: boolean;
}

/** An Enter that the shell may yet read. */
interface Enter extends Draft {
  at: number;
  /** The shell that had the terminal. */
  shell?: Shell & { isAlone: boolean };
  /** That shell was waiting for this very line, which is therefore not typed ahead. */
  isDirect?: boolean;
  shown?: string;
  /** No job of the shell's can have printed since its prompt. */
  isAlone?: boolean;
  /** A program's own line editor was running, and no other has started since. */
  isInProgram?: boolean;
}

/** The last line that a shell took. */
interface Taken extends Partial<FoundLine> {
  isPrivate?: boolean;
  shell?: Shell;
  isDirect?: boolean;
  /** It is surely a command of that shell. Otherwise it counts only if it names the program that is found running. */
  isCommand?: boolean;
  /** No earlier line had changed the shell. */
  isShellFresh?: boolean;
  /** Why the screen may not show what the shell took: other keys were typed, or a job could print on the line. */
  doubt?: "keys" | "jobs" | undefined;
}

/** A stretch of output up to the next place at which a shell may have taken a line. */
interface Piece {
  /** Bytes that are still to be written. */
  left: number;
  /** Whether bracketed paste was on at its start. */
  wasOn: boolean;
  endsAt: "feed" | "mode" | undefined;
}

export class LineWatch {
  /** When a line was last begun or entered, or a key pressed that ends programs. */
  inputAt = Number.NEGATIVE_INFINITY;
  /** It is replaced, never changed in place. */
  past: PastLines | undefined;
  /** The last line may have left a job behind the prompt, even one that has ended since. */
  private hadJobs = false;
  private draft: Draft | undefined;
  private enters: Enter[] = [];
  private isPasting = false;
  /** There may be text on the line from before the draft began. */
  private hasLeftovers = false;
  private usual: Prompt | undefined;
  /** The prompt as the shell has marked it with OSC 133, until the next line is taken. */
  private marked: Prompt | undefined;
  /** The pid and name of the last shell that was seen to use bracketed paste. */
  private editor: string | undefined;
  private taken: Taken | undefined;
  /** The shell has been back at its prompt since `taken`. */
  private isOver = false;
  /** Set while the terminal is paused in the middle of one. */
  private piece: Piece | undefined;
  /** The editor has stopped, but has yet to leave the line: zsh and fish 4 may draw it once more. The next line feed ends it. */
  private redrawing: { isOneLine: boolean; hasBegun?: boolean } | undefined;
  private takenRow = -1;
  /** How many more lines may be read with no Enter waiting. Those sent while a shell starts are echoed twice. */
  private spareReads = 0;
  /** The last answer of `waitingShell`, which holds until the pane prints. */
  private asked: { stamp: number; job?: number; shell: Enter["shell"] } | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly processes: Processes,
    private readonly tookLine: () => void,
  ) {}

  /** Whether anything has been typed since the last Enter: at this prompt, or ahead of it. */
  get typedSinceEnter(): "here" | "ahead" | undefined {
    return this.draft ? "here" : this.hasLeftovers ? "ahead" : undefined;
  }

  /** The last line that a shell took, and the prompt that it usually shows, as far as they are known. */
  get lastLine(): { text: string | undefined; prompt: string | undefined } {
    return { text: this.taken?.text, prompt: this.usual?.left };
  }

  get isUntouched(): boolean {
    return !this.typedSinceEnter && !this.taken && this.enters.length === 0;
  }

  /** Whether a shell that has the terminal is still at work on its last line. */
  isWorking(shell: Shell): boolean {
    return (
      this.taken?.text !== undefined && !this.isOver && this.isEditor(shell) && !this.terminal.input.bracketedPaste
    );
  }

  /** Whether output has to go through `write`. */
  get isListening(): boolean {
    return this.spareReads > 0 || this.draft !== undefined || this.enters.length > 0;
  }

  /** For a pane that an earlier server watched. `offered` is a line that it had put at the prompt. */
  adopt(offered: string | undefined, wasPrivate: boolean): void {
    this.hasLeftovers = true;
    this.taken = { isPrivate: wasPrivate };
    if (offered !== undefined) this.draft = { sent: offered };
  }

  /** Call before the program can read the bytes. Past a line's first key, a key makes no system call. */
  input(bytes: Uint8Array): void {
    if (this.draft && !this.isPasting && !bytes.some(isBoundary)) {
      if (this.draft.sent !== undefined) this.addText(Buffer.from(bytes).toString(), false);
      return;
    }
    this.inputAt = performance.now();
    if (bytes.length > MAX_LINE_BYTES) {
      this.isPasting = false;
      this.draft = {};
      this.enters = [{ at: performance.now() }];
      return;
    }
    let isFirstText = !this.draft;
    for (const token of Buffer.from(bytes).toString().split(INPUT_TOKEN)) {
      if (token === PASTE_START || token === PASTE_END) this.isPasting = token === PASTE_START;
      else if (!this.isPasting && /^[\r\n]/.test(token)) {
        this.enter();
        isFirstText = true;
      } else if (token !== "" && (this.draft || !NO_TEXT.test(token))) this.addText(token, isFirstText);
    }
  }

  /** OSC 133 has marked the end of a prompt. */
  promptEnded(): void {
    const prompt = promptAtCursor(this.terminal);
    // Zsh's mark may come after it has drawn text that was put on the line.
    const left = promptWithin(prompt.left, this.usual?.left);
    this.marked = left === undefined ? undefined : { ...prompt, left };
  }

  /** Writes output to the terminal, stopping to read each line that a shell takes. Returns as `Terminal.write` does. */
  write(bytes: Uint8Array, length: number): number {
    const { terminal } = this;
    const output = Buffer.from(bytes.buffer, bytes.byteOffset, length);
    for (let from = 0; from < length; ) {
      const piece = this.piece ?? this.nextPiece(output, from);
      const reached = terminal.write(bytes, from, Math.min(length, from + piece.left));
      piece.left -= reached - from;
      from = reached;
      this.piece = piece.left > 0 ? piece : undefined;
      if (!this.piece) this.pieceWritten(piece);
      if (terminal.isPaused) return from;
    }
    return length;
  }

  /** No more lines are waited for, until there is input again. */
  rest(): void {
    this.spareReads = 0;
  }

  /** The line that started the job in the foreground, which `shell` is the parent of. It has no text if it is unknown. */
  lineOf(process: ProcessInfo, names: readonly string[], shell: Shell): TypedLine {
    const { taken = {}, enters } = this;
    const { text } = taken;
    const isPrivate = taken.isPrivate || this.past?.hadSecrets || enters.some((enter) => enter.isPrivate);
    const unknown = { isPrivate: isPrivate || undefined };
    if (!text || taken.isPrivate || this.isOver || refersBack(text)) return unknown;
    // After `exec`, the job is the shell's own process.
    const isExec = process.job === taken.shell?.pid;
    const typedAt = taken.isDirect ? taken.shell : undefined;
    if (typedAt && !isExec && (typedAt.pid !== shell.pid || typedAt.name !== shell.name)) return unknown;
    // A shell without a line editor gives no sign of taking a line that was typed ahead.
    if (typedAt && !this.isEditor(typedAt) && enters.some(({ job }) => job !== process.job)) return unknown;
    // The shell may have taken a later line unseen.
    const isCommand = taken.isCommand && !enters.some((enter) => enter.shell);
    if (!isCommand && !namesIn(text).some((name) => names.includes(name))) return unknown;
    const reading = checkReading(taken, text, process.foreground ?? []);
    if (reading === "wrong") return unknown;
    // A line that was typed ahead began in the directory that the shell is in now, unless it may have moved it.
    const isFolderKnown = (typedAt !== undefined || !hasSteps(text)) && !returnsToFolder(text);
    const { name, cwd } = typedAt ?? shell;
    const isSure = reading === "right" && isFolderKnown && taken.isShellFresh && shell.pid === process.pid;
    return { text, shell: name, cwd, isSure: isSure || undefined };
  }

  private isEditor(shell: Shell | undefined): boolean {
    return shell !== undefined && this.editor === `${shell.pid} ${shell.name}`;
  }

  private nextPiece(output: Buffer, from: number): Piece {
    const { redrawing } = this;
    const moves = redrawing && !redrawing.hasBegun ? lengthOfMoves(output, from) : 0;
    if (moves > 0) {
      // The moves have only come in a later read than the change of mode.
      this.redrawing = undefined;
      return { left: moves, wasOn: true, endsAt: output[from + moves - 1] === LF ? "feed" : "mode" };
    }
    if (redrawing) redrawing.hasBegun = true;
    const [next] = this.enters;
    const wasOn = this.terminal.input.bracketedPaste;
    const wantsFeed = redrawing || (next?.isDirect && !wasOn && !this.isEditor(next.shell));
    const feed = wantsFeed && !this.terminal.alternateScreen ? output.indexOf(LF, from) + 1 : 0;
    const change = endOfModeChange(output, from);
    const to = Math.min(feed || output.length, change || output.length);
    const isFeed = to === feed || (wasOn && to === change && output[to - 1] === LF);
    return { left: to - from, wasOn, endsAt: isFeed ? "feed" : to === change ? "mode" : undefined };
  }

  private pieceWritten({ wasOn, endsAt }: Piece): void {
    const { terminal, redrawing } = this;
    if (terminal.input.bracketedPaste) {
      if (!wasOn) this.lineEditorStarted();
    } else if (endsAt === "feed") {
      this.redrawing = undefined;
      this.take(redrawing?.isOneLine ?? true, redrawing !== undefined);
    } else if (wasOn && (endsAt !== "mode" || isOnFreshRow(terminal) || this.enters.at(-1)?.isInProgram)) {
      this.take(endsAt === "mode");
    } else if (wasOn && !terminal.alternateScreen && this.enters.length > 0) {
      const prompt = this.enters[0]?.prompt;
      const isOneLine = !prompt || startsLike(rowText(terminal, promptAtCursor(terminal).row), prompt.left);
      this.redrawing = { isOneLine };
    }
  }

  private addText(text: string, isFirst: boolean): void {
    const draft = this.draft ?? this.beginDraft(text);
    const isEditing = this.terminal.input.bracketedPaste && !this.terminal.alternateScreen;
    const isWhole = draft.sent !== undefined && (isFirst || this.isPasting || isEditing);
    draft.hasQuotedKey ||= text.includes("\x16");
    const sent = isWhole ? draft.sent + text.replace(/\r\n?/g, "\n") : undefined;
    const isText = sent && sent.length <= MAX_LINE_BYTES && !CONTROL.test(sent) && (this.isPasting || !/\t/.test(text));
    draft.sent = isText ? sent : undefined;
  }

  private beginDraft(text: string): Draft {
    const { terminal, hasLeftovers } = this;
    const job = this.processes.foregroundJob();
    const isReady = !terminal.alternateScreen && !this.isAwaited();
    if (isReady && terminal.input.bracketedPaste && job === this.taken?.shell?.pid) this.isOver = true;
    const seen = isReady && !hasLeftovers ? promptAtCursor(terminal) : undefined;
    const left = seen && promptWithin(seen.left, this.usual?.left);
    const prompt = seen && left ? { ...seen, left } : undefined;
    this.draft = { job, prompt, sent: hasLeftovers ? undefined : "", isPrivate: text.startsWith(" ") };
    return this.draft;
  }

  /** Whether the shell has been sent a line that it has not been seen to take. */
  isAwaited(): boolean {
    const [next] = this.enters;
    return next?.isDirect === true && performance.now() - next.at < ENTER_LAPSES_MS;
  }

  private enter(): void {
    const { terminal, draft = {} } = this;
    const job = this.processes.foregroundJob();
    if (this.asked?.stamp !== terminal.stamp || this.asked.job !== job) {
      const shell = terminal.alternateScreen ? undefined : this.processes.waitingShell();
      this.asked = { stamp: terminal.stamp, job, shell };
    }
    const { shell } = this.asked;
    const isEditing = terminal.input.bracketedPaste;
    if (shell && isEditing) this.editor = `${shell.pid} ${shell.name}`;
    const isDirect = shell !== undefined && (isEditing || !this.isEditor(shell)) && !this.isAwaited();
    const { sent = this.draft ? undefined : "", isPrivate, hasQuotedKey } = draft;
    const enter: Enter = { job, at: performance.now(), shell, isDirect, sent, isPrivate, hasQuotedKey };
    enter.isInProgram = isEditing && !shell;
    if (isDirect) {
      // In fish, Enter within a block only starts another row of the same line.
      const begun = this.enters[0]?.isDirect ? this.enters[0].prompt : undefined;
      const prompt = (draft.job === job ? draft.prompt : undefined) ?? begun;
      const { left } = promptAtCursor(terminal);
      enter.prompt = prompt;
      enter.shown = prompt && left.startsWith(prompt.left) ? left.slice(prompt.left.length) : undefined;
      enter.isAlone = shell.isAlone && !this.hadJobs;
      this.hadJobs = !shell.isAlone;
      for (const unseen of this.enters) if (unseen.shell && unseen.sent) this.remember(unseen.sent);
      this.enters = [];
      this.isOver = true;
    }
    // The first may be a direct one, and the last tells who has the terminal.
    if (this.enters.length === MAX_WAITING_ENTERS) this.enters.pop();
    this.enters.push(enter);
    this.draft = undefined;
    this.hasLeftovers = false;
  }

  /** Keys that came earlier may have been read by a program, or may be about to appear on this line. */
  private lineEditorStarted(): void {
    this.redrawing = undefined;
    if (this.processes.foregroundJob() === this.taken?.shell?.pid) this.isOver = true;
    // A shell that was sent a line while it was starting has only echoed it so far.
    if (this.enters[0]?.isDirect && !this.isEditor(this.enters[0].shell)) this.enters[0].isDirect = false;
    for (const enter of this.enters) enter.isInProgram = false;
    if (!this.draft) return;
    this.hasLeftovers = true;
    this.draft = undefined;
  }

  /** A line editor has stopped, or a line feed has come. `isExact` says that no later output is on the screen. */
  private take(isExact: boolean, mayHaveOutput = false): void {
    const { terminal, enters, usual } = this;
    const [first] = enters;
    const direct = first?.isDirect ? first : undefined;
    const last = enters.at(-1);
    const row = cursorRow(terminal);
    const readByProgram = direct ? 0 : enters.findIndex(({ isInProgram }) => isInProgram) + 1;
    if (readByProgram > 0) return void enters.splice(0, readByProgram);
    const isProgramsOwn = !direct && last && !last.shell && last.job === this.processes.foregroundJob();
    if (isProgramsOwn || terminal.alternateScreen || (!direct && row === this.takenRow)) return;

    const prompt = this.marked ? { ...this.marked, right: direct?.prompt?.right ?? "" } : direct?.prompt;
    const name = (direct ?? last)?.shell?.name ?? this.taken?.shell?.name;
    const right = name === "bash" || name === "sh" ? undefined : prompt?.right || (usual?.right ?? "");
    const sent = (direct ? [direct] : enters).flatMap((enter) => enter.sent || []);
    const clues = {
      prompt,
      usual: usual?.left,
      sent,
      shown: direct?.shown,
      isAlone: direct?.isAlone && !mayHaveOutput,
    };
    // A key other than Enter may hand the line to an editor first.
    const isReadable = isExact && (first !== undefined || (!this.draft && this.spareReads-- > 0));
    const lines = isReadable
      ? linesAboveCursor(
          terminal,
          Math.min(prompt?.row ?? Infinity, terminal.screenTop),
          prompt?.left ?? usual?.left,
          right,
        )
      : [];
    const found = findLine(lines, { ...clues, indents: name === "fish" });
    if (!found && !first && !this.draft) return;

    const place = found?.wasSent ? enters.findIndex((enter) => enter.sent?.trimEnd() === found.text.trimEnd()) : 0;
    const enter = enters.splice(0, place + 1).at(-1);
    this.taken = this.judge(found, enter);
    this.remember(this.taken.doubt === "keys" ? `${found?.text}\n${enter?.sent}` : (found?.text ?? enter?.sent));
    if (this.taken.isPrivate && !this.past?.hadSecrets) this.past = { ...this.past, hadSecrets: true };
    if (found?.prompt && this.taken.prompt === found.prompt)
      this.usual = { left: found.prompt, right: right ?? "", row };
    this.takenRow = row;
    this.marked = undefined;
    this.isOver = false;
    if (enter) this.spareReads = MAX_SPARE_READS;
    this.tookLine();
  }

  /** Notes what a line that the shell has taken means for later ones. One that is unknown may have done anything. */
  private remember(text: string | undefined): void {
    if (!this.past?.changedShell && (text === undefined || changesShell(text)))
      this.past = { ...this.past, changedShell: true };
    if (!this.past?.hadSecrets && text !== undefined && expandsValues(text) && startsBackgroundJob(text))
      this.past = { ...this.past, hadSecrets: true };
    this.hadJobs ||= text === undefined || startsBackgroundJob(text);
  }

  /** Not all that is typed at a shell is a command: it may be the rest of one, or the answer to `read`. */
  private judge(found: FoundLine | undefined, enter: Enter | undefined): Taken {
    const { taken: before, usual } = this;
    const origin = {
      shell: enter?.shell ?? before?.shell,
      isDirect: enter?.isDirect,
      isShellFresh: !this.past?.changedShell,
      doubt: found && doubtAbout(found, enter, this.hadJobs),
    };
    if (!found) return { ...origin, isPrivate: enter?.isPrivate };
    const { prompt, text } = found;
    const isPrivate = text.startsWith(" ");
    // With no prompt it is only the terminal's echo, and the shell may still have earlier lines to run.
    if (prompt === "") return before ? { ...origin, isPrivate } : { ...origin, ...found, isPrivate };
    const asksForMore = usual !== undefined && prompt !== usual.left && isContinuation(prompt);
    const isUsual = !asksForMore && endingOf(prompt) === endingOf(usual?.left ?? prompt) && !/[:?]\s*$/.test(prompt);
    const isSameShell = origin.shell?.pid === before?.shell?.pid;
    const asksQuestion = /\b(?:read|vared|select)\b/.test(before?.text ?? "");
    if (!isUsual && isSameShell && before?.text && mayContinue(before.text) && !asksQuestion)
      return {
        ...before,
        text: `${before.text}\n${text}`,
        wasSent: before.wasSent && found.wasSent,
        doubt: before.doubt ?? origin.doubt,
      };
    if (asksForMore) return { ...origin, isPrivate: before?.isPrivate };
    // A line editor may draw its prompt again elsewhere. A later row that starts with "# " may only be a comment.
    const isWhole = found.isAnchored || (this.isEditor(origin.shell) && prompt !== "# ");
    return { ...origin, ...found, isPrivate, isCommand: isUsual && origin.isDirect && isWhole };
  }
}

function doubtAbout({ text, wasSent }: FoundLine, enter: Enter | undefined, hadJobs: boolean): Taken["doubt"] {
  if (wasSent) return undefined;
  // In fish, the keys between two Enters may be only one row of a block.
  const rows = (enter?.shell?.name === "fish" ? text.split("\n") : [text]).map((row) => row.trim());
  if (enter?.hasQuotedKey || (enter?.isDirect && enter.sent && !rows.includes(enter.sent.trim()))) return "keys";
  return (enter?.isDirect ? enter.isAlone : !hadJobs) ? undefined : "jobs";
}

/** Checks a line that was read off the screen against the arguments of the job that it started. */
function checkReading({ wasSent, doubt }: Taken, text: string, argv: readonly string[]): "right" | "unsure" | "wrong" {
  if (wasSent) return "right";
  // The screen shows a control character as ^X, and a tab as blanks.
  if (argv.some((word) => word.includes("\t") || (CONTROL.test(word) && /\^[@-_]/.test(text)))) return "wrong";
  const matches = isCommandOf(text, argv);
  if (matches) return "right";
  if (doubt === "keys" || (doubt && matches === false) || text.endsWith("\\")) return "wrong";
  return doubt || mayEndInQuotedBlank(text) ? "unsure" : "right";
}

/** Enter, Ctrl-V, a key that ends programs, or what may be the end of a paste's marker. */
function isBoundary(byte: number): boolean {
  return byte === CR || byte === LF || byte === CTRL_C || byte === CTRL_D || byte === CTRL_V || byte === TILDE;
}

/** The index after the next change of bracketed paste, or 0 if there is none. */
function endOfModeChange(output: Buffer, from: number): number {
  const start = output.indexOf(PASTE_MODE, from);
  if (start < 0) return 0;
  const end = start + PASTE_MODE.length + 1;
  return Math.min(output.length, end + (output[end - 1] === MODE_OFF ? lengthOfMoves(output, end) : 0));
}

function lengthOfMoves(output: Buffer, from: number): number {
  return MOVES.exec(output.toString("latin1", from, from + MAX_MOVES_BYTES))![0].length;
}
