import type { SixelString } from "../graphics/sixel.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { ParserSink, StringKind, Terminator } from "../parser/parser.ts";
import { carriageReturn, moveLeft, tabForward } from "../screen/cursor.ts";
import { draftAscii, draftCharacter, draftTab, draftUtf8, openDraft } from "../screen/drafting.ts";
import { growEmoji, printAscii, printCharacter, printUtf8 } from "../screen/print.ts";
import { index } from "../screen/scroll.ts";
import type { TerminalState } from "../screen/state.ts";
import { JOINER } from "../width.ts";
import { WORK_PER_CHECK } from "../work.ts";
import { colorSequences } from "./colors.ts";
import { cursorSequences } from "./cursor.ts";
import { editingSequences } from "./editing.ts";
import type { Sequences } from "./handler.ts";
import { applicationCommand, imageSequences, startSixel } from "./images.ts";
import { keyboardSequences } from "./keyboard.ts";
import { labelFrom } from "./label.ts";
import { modeSequences } from "./modes.ts";
import { rectangleSequences } from "./rectangles.ts";
import { renditionSequences } from "./rendition.ts";
import { reportSequences } from "./reports.ts";
import { signalSequences } from "./signals.ts";
import { type SavedBuffer, StringBuffer } from "./string-buffer.ts";
import { useClipboard, windowSequences } from "./window.ts";

/** The parameter of the `DCS n` by which a session that runs inside the pane talks to this one. */
const GUEST_PARAMETER = 26661;
const guestSequences: Sequences = { dcs: { n: ({ callbacks }, payload) => callbacks.guestSaid?.(payload) } };

const TOPICS: Sequences[] = [
  colorSequences,
  cursorSequences,
  editingSequences,
  guestSequences,
  imageSequences,
  keyboardSequences,
  modeSequences,
  rectangleSequences,
  renditionSequences,
  reportSequences,
  signalSequences,
  windowSequences,
];

const BELL = 0x07;
const BACKSPACE = 0x08;
const TAB = 0x09;
const LINE_FEED = 0x0a;
const VERTICAL_TAB = 0x0b;
const FORM_FEED = 0x0c;
const CARRIAGE_RETURN = 0x0d;
const SHIFT_OUT = 0x0e;
const SHIFT_IN = 0x0f;

function keyOf(marks: number, final: number): number {
  return (marks << 8) | final;
}

function keyOfName(name: string): number {
  return [...name].reduce((marks, character) => keyOf(marks, character.charCodeAt(0)), 0);
}

function gather<Handler>(
  pick: (topic: Sequences) => Record<string, Handler> | undefined,
  toKey: (name: string) => number,
): Map<number, Handler> {
  const entries = TOPICS.flatMap((topic) => Object.entries(pick(topic) ?? {}));
  return new Map(entries.map(([name, handler]) => [toKey(name), handler]));
}

const CSI_HANDLERS = gather((topic) => topic.csi, keyOfName);
const ESCAPE_HANDLERS = gather((topic) => topic.escape, keyOfName);
const DCS_HANDLERS = gather((topic) => topic.dcs, keyOfName);
const OSC_HANDLERS = gather((topic) => topic.osc, Number);
/** The sequences that fill a screen have no marks, and an array finds them faster than a map. */
const UNMARKED_CSI_HANDLERS = Array.from({ length: 0x80 }, (_, final) => CSI_HANDLERS.get(final));
/** The sequences that cost no more than their length, and those that edit only the cursor's row. */
const CHEAP_FINALS = "mHfABCDEFGd`hl";
const ROW_FINALS = "KX@P";
/**
 * The cost of each sequence in rows, by final byte. Any other may touch the whole screen, so it is always followed by a
 * chance to pause.
 */
const ROWS_OF_WORK = Int32Array.from({ length: 0x80 }, (_, final) => {
  const name = String.fromCharCode(final);
  return CHEAP_FINALS.includes(name) ? 0 : ROW_FINALS.includes(name) ? 1 : WORK_PER_CHECK;
});
/** Programs set modes all the time, and the few that are costly count their own work. */
const DEC_PRIVATE = keyOfName("?");
const SGR = keyOfName("m");
/** The "t" of `DCS tmux;` is its final byte. */
const WRAPPER = keyOf(0, 0x74);
const STRING_END = 0x5c;
const SIXEL = keyOfName("q");
const GUEST = keyOfName("n");

/** A tab that passes over text only moves the cursor. */
function printTab(state: TerminalState): void {
  const from = tabForward(state, 1);
  const { row, column } = state.cursor;
  if (column === from || draftTab(state, from)) return;
  if (state.screen.grid.row(row).isBlank(from, column)) state.editRow(row).putTab(from, column);
  state.work.spend(column - from);
}

/** The string being read. */
export interface SavedString extends SavedBuffer {
  kind: StringKind;
  key: number;
}

/** Hands what the parser finds to the code that gives it meaning. Unknown sequences are ignored. */
export class Dispatcher implements ParserSink {
  private readonly state: TerminalState;
  private readonly buffer = new StringBuffer(() => this.state.callbacks.copyTooLarge?.());
  /** The string being read. One that nothing handles counts as `other`, and is not kept. */
  private stringKind: StringKind = "other";
  /** Between `DCS tmux;` and its end. */
  private isWrapped = false;
  private stringKey = 0;
  /** Sixel data is decoded as it comes. To a snapshot it is a string of no kind, whose rest is passed over. */
  private sixel: SixelString | undefined;

  constructor(state: TerminalState) {
    this.state = state;
  }

  save(): SavedString {
    return { kind: this.stringKind, key: this.stringKey, ...this.buffer.save() };
  }

  load(saved: SavedString): void {
    this.stringKind = saved.kind;
    this.stringKey = saved.key;
    this.buffer.load(saved);
  }

  printAscii(bytes: Uint8Array, from: number, to: number): number {
    const end = draftAscii(this.state, bytes, from, to);
    return end > from ? end : printAscii(this.state, bytes, from, to);
  }

  printUtf8(bytes: Uint8Array, from: number, to: number): number {
    if (this.state.lastPrinted === JOINER) return from;
    const draft = openDraft(this.state);
    return draft ? draftUtf8(this.state, draft, bytes, from, to) : printUtf8(this.state, bytes, from, to);
  }

  printCharacter(codePoint: number): void {
    if (growEmoji(this.state, codePoint)) return;
    if (!draftCharacter(this.state, codePoint)) printCharacter(this.state, codePoint);
  }

  control(byte: number): void {
    const state = this.state;
    state.lastPrinted = 0;
    switch (byte) {
      case LINE_FEED:
      case VERTICAL_TAB:
      case FORM_FEED:
        index(state);
        if (state.input.newline) carriageReturn(state);
        break;
      case CARRIAGE_RETURN:
        carriageReturn(state);
        break;
      case BACKSPACE:
        moveLeft(state, 1);
        break;
      case TAB:
        printTab(state);
        break;
      case BELL:
        state.callbacks.bell();
        break;
      case SHIFT_OUT:
      case SHIFT_IN:
        state.charsets.active = byte === SHIFT_OUT ? 1 : 0;
        break;
    }
  }

  escapeSequence(marks: number, final: number): void {
    this.state.lastPrinted = 0;
    if (final === STRING_END) this.isWrapped = false;
    ESCAPE_HANDLERS.get(keyOf(marks, final))?.(this.state);
    this.state.work.spend(WORK_PER_CHECK);
  }

  controlSequence(parameters: Parameters, final: number): void {
    const { marks, colons } = parameters;
    if (colons !== 0 && final !== SGR) return;
    // The mask changes nothing, but shows the compiler that the index is a small integer.
    const handler = marks === 0 ? UNMARKED_CSI_HANDLERS[final & 0x7f] : CSI_HANDLERS.get(keyOf(marks, final));
    handler?.(this.state, parameters);
    this.state.lastPrinted = 0;
    const rows = marks === 0 || marks === DEC_PRIVATE ? ROWS_OF_WORK[final & 0x7f]! : WORK_PER_CHECK;
    if (rows !== 0) this.state.work.spend(rows * this.state.columns);
  }

  readsNames(): boolean {
    return this.state.callbacks.rules?.()?.readsNames === true;
  }

  startString(kind: StringKind, head: Parameters, final: number): void {
    this.stringKey = keyOf(head.marks, final);
    if (kind === "dcs") this.isWrapped = this.stringKey === WRAPPER;
    const isKnown = this.stringKey === GUEST ? head.at(0) === GUEST_PARAMETER : DCS_HANDLERS.has(this.stringKey);
    this.stringKind = kind === "dcs" && !isKnown ? "other" : kind;
    if (kind === "dcs" && this.stringKey === SIXEL) this.sixel = startSixel(this.state, head);
  }

  stringData(bytes: Uint8Array, from: number, to: number): void {
    if (this.stringKind !== "other") this.buffer.append(bytes, from, to);
    else this.sixel?.write(bytes, from, to);
  }

  endString(terminator: Terminator | undefined): void {
    this.sixel?.end(terminator !== undefined);
    this.sixel = undefined;
    if (terminator === undefined) this.buffer.take();
    else this.obeyString(terminator);
    this.state.work.spend(WORK_PER_CHECK);
  }

  private obeyString(terminator: Terminator): void {
    const copy = this.stringKind === "osc" ? this.buffer.takeClipboard() : undefined;
    if (copy) this.state.work.run(useClipboard(this.state, copy, terminator, this.isWrapped));
    const text = copy ? undefined : this.buffer.take();
    if (text === undefined) return;
    if (this.stringKind === "dcs") {
      DCS_HANDLERS.get(this.stringKey)?.(this.state, text, terminator);
    } else if (this.stringKind === "name") {
      this.state.callbacks.named?.(labelFrom(text));
    } else if (this.stringKind === "apc") {
      applicationCommand(this.state, text);
    } else if (this.stringKind === "osc") {
      const command = /^(\d+)(?:;|$)/.exec(text);
      if (command) OSC_HANDLERS.get(Number(command[1]))?.(this.state, text.slice(command[0].length), terminator);
    }
  }
}
