import type { InputModes } from "../../input/modes.ts";
import { MAX_CODE_POINT, PROTECTED } from "../cell.ts";
import type { Charsets } from "../charsets.ts";
import type { SavedChunk, SavedHistory, StoredEnd } from "../history/saved.ts";
import {
  MAX_DIMENSION,
  MAX_LABEL_BYTES,
  MAX_LINKS,
  MAX_PARAMETER_VALUE,
  MAX_PARAMETERS,
  MAX_STACK_DEPTH,
} from "../limits.ts";
import type { SavedLinks } from "../links.ts";
import { LAST_PARSER_STATE, MALFORMED, type SavedParser } from "../parser/parser.ts";
import type { SavedDecoder } from "../parser/utf8.ts";
import {
  type Cursor,
  DEFAULT_CONFORMANCE,
  defaultInputModes,
  defaultModes,
  type Margins,
  type Modes,
  type Pen,
  type SavedCursor,
  type Screen,
  type TerminalState,
} from "../screen/state.ts";
import type { SavedString } from "../sequences/dispatcher.ts";
import type { Span } from "./container.ts";
import {
  dictionary,
  flag,
  flagsOf,
  integer,
  label,
  list,
  object,
  oneOf,
  orElse,
  type Shape,
  spanShape,
} from "./shape.ts";
import type { SavedStyles } from "./styles.ts";

const MAX_WORD = 2 ** 31 - 1;
const MAX_BYTE = 0xff;
const MAX_CHUNK_BYTES = 4 << 20;

/** The fields of `TerminalState` that are plain data, and are saved as they are. */
export const PLAIN_FIELDS = [
  "stamp",
  "epoch",
  "pen",
  "protection",
  "guarded",
  "charsets",
  "lastPrinted",
  "cursor",
  "margins",
  "modes",
  "input",
  "savedModes",
  "conformance",
  "attributeExtent",
  "colors",
  "title",
  "titleStack",
] as const;

export type PlainState = Pick<TerminalState, (typeof PLAIN_FIELDS)[number]>;

export interface SavedRow {
  /** Only those that are used. */
  cells: Span;
  clusters: Span | undefined;
  wrapped: boolean;
  wrappedEarly: boolean;
  changedAt: number;
}

export interface SavedScreen extends Omit<Screen, "grid"> {
  rows: SavedRow[];
}

/** The same, with `bytes` kept among the snapshot's arrays. */
type Stored<Value> = Omit<Value, "bytes"> & { bytes: Span };

export interface SavedSize {
  columns: number;
  rows: number;
}

export interface SavedTerminal extends SavedSize, SavedStyles {
  plain: PlainState;
  tabStops: Span;
  main: SavedScreen;
  alternate: SavedScreen | undefined;
  onAlternate: boolean;
  links: SavedLinks;
  history: Omit<SavedHistory, "chunks"> & { chunks: Stored<SavedChunk>[] };
  /** See images.ts, which is loaded only for a terminal that has any. */
  images: unknown;
  /** Without these two, the parser is at rest. */
  parser: SavedParser | undefined;
  string: Stored<SavedString> | undefined;
}

/** Shapes are built for each use, so that a process that restores nothing pays nothing. */
export function readSaved(document: unknown): SavedTerminal {
  const dimension = integer(MAX_DIMENSION, 1);
  const size = object<SavedSize>({ columns: dimension, rows: dimension })(document, "terminal");
  const screen = screenShape(size);
  return object<SavedTerminal>({
    columns: dimension,
    rows: dimension,
    plain: plainShape(size),
    tabStops: spanShape(),
    main: screen,
    alternate: orElse(screen, undefined),
    onAlternate: flag(),
    styles: spanShape(),
    styleIds: orElse(list(integer()), undefined),
    links: object<SavedLinks>({
      ids: list(integer(MAX_WORD), MAX_LINKS),
      keys: list(label(2 * MAX_LABEL_BYTES + 1), MAX_LINKS),
      lastId: integer(MAX_WORD),
    }),
    history: historyShape(size),
    images: (images) => images,
    parser: orElse(parserShape(), undefined),
    string: orElse(
      object<Stored<SavedString>>({
        kind: oneOf("other", "osc", "dcs", "apc"),
        key: orElse(integer(MAX_WORD, -MAX_WORD), 0),
        bytes: spanShape(),
        isTooLong: flag(),
      }),
      undefined,
    ),
  })(document, "terminal");
}

function penShape(): Shape<Pen> {
  const word = integer(MAX_WORD);
  return object<Pen>({ foreground: word, background: word, underlineColor: word, attributes: word });
}

function charsetsShape(): Shape<Charsets> {
  const lastSlot = 3;
  const slots = list(oneOf("B", "A", "0"), lastSlot + 1);
  return object<Charsets>({
    slots: (value, name) => Object.assign(["B", "B", "B", "B"], slots(value, name)),
    active: integer(lastSlot),
    singleShift: integer(lastSlot),
  });
}

function plainShape({ columns, rows }: SavedSize): Shape<PlainState> {
  const row = integer(rows - 1);
  const column = integer(columns - 1);
  const parameter = integer(MAX_PARAMETER_VALUE);
  return object<PlainState>({
    stamp: integer(),
    epoch: integer(),
    pen: penShape(),
    protection: oneOf(0, PROTECTED),
    guarded: flag(),
    charsets: charsetsShape(),
    lastPrinted: integer(MAX_CODE_POINT),
    cursor: object<Cursor>({ row, column, pendingWrap: flag(), visible: flag(true), shape: parameter }),
    margins: object<Margins>({
      top: row,
      bottom: orElse(row, rows - 1),
      left: column,
      right: orElse(column, columns - 1),
    }),
    modes: object<Modes>(flagsOf(defaultModes())),
    input: object<InputModes>({
      ...flagsOf(defaultInputModes()),
      mouseTracking: oneOf(0, 9, 1000, 1002, 1003),
      mouseEncoding: oneOf(0, 1005, 1006, 1015, 1016),
      kittyKeyboard: parameter,
      modifyOtherKeys: oneOf(0, 1, 2),
    }),
    savedModes: dictionary(flag()),
    conformance: orElse(parameter, DEFAULT_CONFORMANCE),
    attributeExtent: parameter,
    colors: dictionary(integer(MAX_WORD)),
    title: label(MAX_LABEL_BYTES),
    titleStack: list(label(MAX_LABEL_BYTES), MAX_STACK_DEPTH),
  });
}

function screenShape({ columns, rows }: SavedSize): Shape<SavedScreen> {
  const row = object<SavedRow>({
    cells: spanShape(),
    clusters: orElse(spanShape(), undefined),
    wrapped: flag(),
    wrappedEarly: flag(),
    changedAt: integer(),
  });
  const savedCursor = object<SavedCursor>({
    row: integer(rows - 1),
    column: integer(columns - 1),
    pendingWrap: flag(),
    pen: penShape(),
    protection: oneOf(0, PROTECTED),
    origin: flag(),
    charsets: charsetsShape(),
  });
  return object<SavedScreen>({
    rows: list(row, rows),
    savedCursor: orElse(savedCursor, undefined),
    keyboardStack: list(integer(MAX_PARAMETER_VALUE), MAX_STACK_DEPTH),
    keyboardFlags: integer(MAX_PARAMETER_VALUE),
  });
}

function historyShape({ columns }: SavedSize): Shape<SavedTerminal["history"]> {
  const chunk = object<Stored<SavedChunk>>({
    bytes: spanShape(),
    capacity: integer(MAX_CHUNK_BYTES),
    row: integer(),
    column: integer(columns),
    lastStamp: integer(Number.MAX_SAFE_INTEGER, -1),
  });
  const stored = orElse(object<StoredEnd>({ serial: integer(), length: integer(MAX_CHUNK_BYTES) }), undefined);
  return object({ firstRow: integer(), endRow: integer(), mayContinue: flag(true), chunks: list(chunk), stored });
}

function parserShape(): Shape<SavedParser> {
  const parameter = integer(MAX_PARAMETER_VALUE);
  return object<SavedParser>({
    state: integer(LAST_PARSER_STATE),
    value: parameter,
    values: list(parameter, MAX_PARAMETERS),
    colons: orElse(integer(MAX_WORD, -MAX_WORD - 1), 0),
    marks: orElse(integer(MAX_WORD, MALFORMED), 0),
    decoder: object<SavedDecoder>({
      missing: integer(3),
      partial: integer(MAX_CODE_POINT),
      lowest: integer(MAX_BYTE),
      highest: integer(MAX_BYTE),
    }),
  });
}
