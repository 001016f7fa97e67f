import { MAX_PARAMETER_VALUE, MAX_PARAMETERS } from "../limits.ts";
import { Parameters } from "./parameters.ts";
import { type SavedDecoder, Utf8Decoder } from "./utf8.ts";

/** `other` is a PM or SOS string, or a DCS whose head is malformed. */
export type StringKind = "osc" | "dcs" | "apc" | "name" | "other";
export type Terminator = "\x07" | "\x1b\\";

/** What the parser finds. It knows the shape of sequences and nothing of their meaning. */
export interface ParserSink {
  /** `bytes[from]` is printable ASCII. Takes as much of that run as it likes, and returns where it stopped. */
  printAscii(bytes: Uint8Array, from: number, to: number): number;
  /** The same for text beyond ASCII, except that it may take nothing. What it leaves comes to `printCharacter`. */
  printUtf8(bytes: Uint8Array, from: number, to: number): number;
  printCharacter(codePoint: number): void;
  control(byte: number): void;
  escapeSequence(marks: number, final: number): void;
  controlSequence(parameters: Parameters, final: number): void;
  /** Whether `ESC k` starts a string. */
  readsNames?(): boolean;
  /** A string is handed over in pieces, so that the sink decides what is kept. Only a DCS has a head. */
  startString(kind: StringKind, head: Parameters, final: number): void;
  stringData(bytes: Uint8Array, from: number, to: number): void;
  /** There is no terminator if the string was cancelled. */
  endString(terminator: Terminator | undefined): void;
}

const BELL = 0x07;
const CANCEL = 0x18;
const SUBSTITUTE = 0x1a;
const ESC = 0x1b;
const SPACE = 0x20;
const ZERO = 0x30;
const COLON = 0x3a;
const SEMICOLON = 0x3b;
const FIRST_FINAL = 0x40;
const DELETE = 0x7f;
// The bytes that follow ESC.
const DCS = 0x50;
const SOS = 0x58;
const CSI = 0x5b;
const ST = 0x5c;
const OSC = 0x5d;
const PM = 0x5e;
const APC = 0x5f;
const NAME = 0x6b;

// Snapshots hold these numbers, so they never change.
const GROUND = 0;
const MID_CHARACTER = 1;
const ESCAPE = 2;
const CSI_HEAD = 3;
const DCS_HEAD = 4;
const OSC_STRING = 5;
const OTHER_STRING = 6;
const STRING_ESCAPE = 7;
/** Lasts only from `pause` until `parse` returns, and is a state so that the usual path has nothing more to test. */
const PAUSING = -1;
export const LAST_PARSER_STATE = STRING_ESCAPE;

/** The value of `marks` in a sequence that is read to its end and ignored. */
export const MALFORMED = -1;

export interface SavedParser {
  state: number;
  value: number;
  values: number[];
  colons: number;
  marks: number;
  decoder: SavedDecoder;
}

/** Splits a stream of bytes into text, controls and sequences. The stream may be cut anywhere. */
export class Parser {
  private state = GROUND;
  private stateAfterPause = GROUND;
  /** Of the sequence being read, or the last one. */
  readonly parameters = new Parameters();
  /** The parameter being read. */
  private value = 0;
  private readonly decoder = new Utf8Decoder();
  private readonly sink: ParserSink;

  constructor(sink: ParserSink) {
    this.sink = sink;
  }

  get isInSequence(): boolean {
    return this.state >= ESCAPE;
  }

  /** Each step reads at most one sequence or one run of text. Returns `to`, or where it was paused. */
  parse(bytes: Uint8Array, from: number, to: number): number {
    const sink = this.sink;
    let at = from;
    while (at < to) {
      const byte = bytes[at]!;
      if (this.state !== GROUND) {
        if (this.state === PAUSING) break;
        at = this.resume(bytes, at, to);
      } else if (byte >= SPACE && byte < DELETE) {
        at = sink.printAscii(bytes, at, to);
      } else if (byte === ESC) {
        // Nearly every escape starts a control sequence, which is worth going to directly.
        const isCsi = at + 1 < to && bytes[at + 1] === CSI;
        this.begin(isCsi ? CSI_HEAD : ESCAPE);
        at = isCsi ? this.readHead(bytes, at + 2, to) : at + 1;
      } else if (byte > DELETE) {
        const end = sink.printUtf8(bytes, at, to);
        at = end > at ? end : this.readTextByte(byte, at);
      } else {
        sink.control(byte);
        at++;
      }
    }
    if (this.state === PAUSING) this.state = this.stateAfterPause;
    return at;
  }

  /** From a sink's handler of a sequence: makes `parse` return before it reads any more. */
  pause(): void {
    if (this.state === PAUSING) return;
    this.stateAfterPause = this.state;
    this.state = PAUSING;
  }

  /** Forgets a sequence or character that has not been finished. */
  reset(): void {
    if (this.state >= OSC_STRING) this.sink.endString(undefined);
    this.decoder.missing = 0;
    this.state = GROUND;
  }

  save(): SavedParser {
    const { state, value, parameters, decoder } = this;
    const { colons, marks } = parameters;
    return { state, value, values: [...parameters.list()], colons, marks, decoder: decoder.save() };
  }

  load({ state, value, values, colons, marks, decoder }: SavedParser): void {
    this.state = state;
    this.value = value;
    this.parameters.values.set(values);
    Object.assign(this.parameters, { count: values.length, colons, marks });
    this.decoder.load(decoder);
  }

  private resume(bytes: Uint8Array, at: number, to: number): number {
    switch (this.state) {
      case MID_CHARACTER:
        return this.readTextByte(bytes[at]!, at);
      case ESCAPE:
        return this.readEscape(bytes[at]!, at);
      case CSI_HEAD:
      case DCS_HEAD:
        return this.readHead(bytes, at, to);
      case STRING_ESCAPE:
        // `DCS tmux;` wraps a sequence and doubles each ESC in it. The first ends the DCS, and the rest is then read
        // as it stands, so only a doubled terminator needs this.
        if (bytes[at] === ESC) return at + 1;
        this.begin(ESCAPE);
        this.sink.endString(bytes[at] === ST ? "\x1b\\" : undefined);
        return at;
      default:
        return this.readString(bytes, at, to);
    }
  }

  private begin(state: number): void {
    this.state = state;
    this.value = 0;
    this.parameters.count = 0;
    this.parameters.colons = 0;
    this.parameters.marks = 0;
  }

  private readTextByte(byte: number, at: number): number {
    const isTaken = this.decoder.accepts(byte);
    const codePoint = this.decoder.push(byte);
    this.state = this.decoder.missing > 0 ? MID_CHARACTER : GROUND;
    if (codePoint !== 0) this.sink.printCharacter(codePoint);
    return isTaken ? at + 1 : at;
  }

  private readEscape(byte: number, at: number): number {
    if (byte < SPACE || byte >= DELETE) return this.interrupt(byte, at);
    const marks = this.parameters.marks;
    if (byte < ZERO) {
      this.addMark(byte);
    } else if (marks === 0 && (byte === CSI || byte === DCS)) {
      this.state = byte === CSI ? CSI_HEAD : DCS_HEAD;
    } else if (marks === 0 && (byte === OSC || byte === APC || byte === PM || byte === SOS)) {
      this.startString(byte === OSC ? "osc" : byte === APC ? "apc" : "other", byte);
    } else if (marks === 0 && byte === NAME && this.sink.readsNames?.()) {
      this.startString("name", byte);
    } else {
      this.state = GROUND;
      if (marks !== MALFORMED) this.sink.escapeSequence(marks, byte);
    }
    return at + 1;
  }

  /** Reads the parameters and final byte of a CSI or DCS. Numbers, being most of it, are kept in locals. */
  private readHead(bytes: Uint8Array, from: number, to: number): number {
    const parameters = this.parameters;
    const values = parameters.values;
    let count = parameters.count | 0;
    let value = this.value | 0;
    let byte = 0;
    let at = from | 0;
    // This loop takes numbers of up to three digits, with masks for branches, since their length cannot be predicted.
    // The next one takes whatever it leaves.
    const lastStart = value === 0 ? (to - 4) | 0 : -1;
    while (at <= lastStart && count < MAX_PARAMETERS - 1) {
      const first = bytes[at]! - ZERO;
      if (first < 0 || first > 9) break;
      const second = bytes[at + 1]! - ZERO;
      const third = bytes[at + 2]! - ZERO;
      const hasSecond = ((second - 10) & ~second) >> 31;
      const hasThird = (((third - 10) & ~third) >> 31) & hasSecond;
      const ofTwo = first + ((first * 9 + second) & hasSecond);
      value = (ofTwo + ((ofTwo * 9 + third) & hasThird)) | 0;
      at = (at + 1 - hasSecond - hasThird) | 0;
      if (bytes[at] !== SEMICOLON) break;
      values[count] = value;
      count = (count + 1) | 0;
      value = 0;
      at = (at + 1) | 0;
    }
    for (; at < to; at++) {
      byte = bytes[at]!;
      if (byte < ZERO || byte > SEMICOLON) break;
      if (byte < COLON) {
        value = Math.min((Math.imul(value, 10) + byte - ZERO) | 0, MAX_PARAMETER_VALUE);
        continue;
      }
      if (count === MAX_PARAMETERS - 1) parameters.marks = MALFORMED;
      else values[count++] = value;
      if (byte === COLON) parameters.colons |= 1 << count;
      value = 0;
    }
    if (byte >= FIRST_FINAL && byte < DELETE) {
      values[count] = value;
      parameters.count = count + 1;
      this.endHead(byte);
      return at + 1;
    }
    parameters.count = count;
    this.value = value;
    return at === to ? to : this.readMark(byte, at);
  }

  /** A byte in a head that is no part of a number. A private marker must come before all else. */
  private readMark(byte: number, at: number): number {
    if (byte < SPACE || byte >= DELETE) return this.interrupt(byte, at);
    const { count, marks } = this.parameters;
    if (byte < ZERO || (count === 0 && marks === 0 && this.value === 0)) this.addMark(byte);
    else this.parameters.marks = MALFORMED;
    return at + 1;
  }

  private addMark(byte: number): void {
    const marks = this.parameters.marks;
    this.parameters.marks = marks === MALFORMED || marks > 0xff ? MALFORMED : (marks << 8) | byte;
  }

  private endHead(final: number): void {
    const isValid = this.parameters.marks !== MALFORMED;
    if (this.state === DCS_HEAD) {
      this.startString(isValid ? "dcs" : "other", final);
    } else {
      this.state = GROUND;
      if (isValid) this.sink.controlSequence(this.parameters, final);
    }
  }

  /** A control inside a sequence acts as usual, unless it ends the sequence. So does text that is not ASCII. */
  private interrupt(byte: number, at: number): number {
    if (byte === ESC || byte === CANCEL || byte === SUBSTITUTE || byte > DELETE) {
      this.state = GROUND;
      return at;
    }
    if (this.state !== DCS_HEAD) this.sink.control(byte);
    return at + 1;
  }

  private startString(kind: StringKind, final: number): void {
    this.state = kind === "osc" ? OSC_STRING : OTHER_STRING;
    this.sink.startString(kind, this.parameters, final);
  }

  /** Controls that do not end the string are left out of it. */
  private readString(bytes: Uint8Array, from: number, to: number): number {
    let at = from;
    while (at < to && bytes[at]! >= SPACE) at++;
    if (at > from) this.sink.stringData(bytes, from, at);
    if (at === to || this.state === PAUSING) return at;
    const byte = bytes[at]!;
    if (byte === ESC) {
      this.state = STRING_ESCAPE;
    } else if (byte === CANCEL || byte === SUBSTITUTE || (byte === BELL && this.state === OSC_STRING)) {
      this.state = GROUND;
      this.sink.endString(byte === BELL ? "\x07" : undefined);
    }
    return at + 1;
  }
}
