// The JSON document in a snapshot: its types, and the check of it.

import { dictionary, ifPresent, readAs, type Shape, unchecked, withDefault } from "../../base/shape.ts";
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
import { damaged, type Span } from "./container.ts";
import {
  choiceField,
  flagField,
  flagFields,
  integerField,
  labelField,
  listField,
  recordField,
  spanField,
} from "./fields.ts";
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
  "directoryUrl",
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
  /** images.ts checks and reads them. */
  images: unknown;
  /** Without these two, the parser is at rest. */
  parser: SavedParser | undefined;
  string: Stored<SavedString> | undefined;
}

/** Shapes are built for each use, so that a process that restores nothing pays nothing. */
export function readSaved(document: unknown): SavedTerminal {
  const dimension = integerField(MAX_DIMENSION, 1);
  const size = readAs(recordField<SavedSize>({ columns: dimension, rows: dimension }), document, "terminal", damaged);
  const screen = screenShape(size);
  const terminal = recordField<SavedTerminal>({
    columns: dimension,
    rows: dimension,
    plain: plainShape(size),
    tabStops: spanField,
    main: screen,
    alternate: ifPresent(screen),
    onAlternate: flagField(),
    styles: spanField,
    styleIds: ifPresent(listField(integerField())),
    links: recordField<SavedLinks>({
      ids: listField(integerField(MAX_WORD), MAX_LINKS),
      keys: listField(labelField(2 * MAX_LABEL_BYTES + 1), MAX_LINKS),
      lastId: integerField(MAX_WORD),
    }),
    history: historyShape(size),
    images: unchecked,
    parser: ifPresent(parserShape()),
    string: ifPresent(
      recordField<Stored<SavedString>>({
        kind: choiceField("other", "osc", "dcs", "apc", "name"),
        key: withDefault(integerField(MAX_WORD, -MAX_WORD), 0),
        bytes: spanField,
        isTooLong: flagField(),
      }),
    ),
  });
  return readAs(terminal, document, "terminal", damaged);
}

function penShape(): Shape<Pen> {
  const word = integerField(MAX_WORD);
  return recordField<Pen>({ foreground: word, background: word, underlineColor: word, attributes: word });
}

function charsetsShape(): Shape<Charsets> {
  const lastSlot = 3;
  const slots = listField(choiceField("B", "A", "0"), lastSlot + 1);
  return recordField<Charsets>({
    slots: (value, place) => Object.assign(["B", "B", "B", "B"], slots(value, place)),
    active: integerField(lastSlot),
    singleShift: integerField(lastSlot),
  });
}

function plainShape({ columns, rows }: SavedSize): Shape<PlainState> {
  const row = integerField(rows - 1);
  const column = integerField(columns - 1);
  const parameter = integerField(MAX_PARAMETER_VALUE);
  return recordField<PlainState>({
    stamp: integerField(),
    epoch: integerField(),
    pen: penShape(),
    protection: choiceField(0, PROTECTED),
    guarded: flagField(),
    charsets: charsetsShape(),
    lastPrinted: integerField(MAX_CODE_POINT),
    cursor: recordField<Cursor>({ row, column, pendingWrap: flagField(), visible: flagField(true), shape: parameter }),
    margins: recordField<Margins>({
      top: row,
      bottom: withDefault(row, rows - 1),
      left: column,
      right: withDefault(column, columns - 1),
    }),
    modes: recordField<Modes>(flagFields(defaultModes())),
    input: recordField<InputModes>({
      ...flagFields(defaultInputModes()),
      mouseTracking: choiceField(0, 9, 1000, 1002, 1003),
      mouseEncoding: choiceField(0, 1005, 1006, 1015, 1016),
      kittyKeyboard: parameter,
      modifyOtherKeys: choiceField(0, 1, 2),
    }),
    savedModes: withDefault(dictionary(flagField()), {}),
    conformance: withDefault(parameter, DEFAULT_CONFORMANCE),
    attributeExtent: parameter,
    colors: withDefault(dictionary(integerField(MAX_WORD)), {}),
    title: labelField(MAX_LABEL_BYTES),
    directoryUrl: labelField(MAX_LABEL_BYTES),
    titleStack: listField(labelField(MAX_LABEL_BYTES), MAX_STACK_DEPTH),
  });
}

function screenShape({ columns, rows }: SavedSize): Shape<SavedScreen> {
  const row = recordField<SavedRow>({
    cells: spanField,
    clusters: ifPresent(spanField),
    wrapped: flagField(),
    wrappedEarly: flagField(),
    changedAt: integerField(),
  });
  const savedCursor = recordField<SavedCursor>({
    row: integerField(rows - 1),
    column: integerField(columns - 1),
    pendingWrap: flagField(),
    pen: penShape(),
    protection: choiceField(0, PROTECTED),
    origin: flagField(),
    charsets: charsetsShape(),
  });
  return recordField<SavedScreen>({
    rows: listField(row, rows),
    savedCursor: ifPresent(savedCursor),
    keyboardStack: listField(integerField(MAX_PARAMETER_VALUE), MAX_STACK_DEPTH),
    keyboardFlags: integerField(MAX_PARAMETER_VALUE),
  });
}

function historyShape({ columns }: SavedSize): Shape<SavedTerminal["history"]> {
  const chunk = recordField<Stored<SavedChunk>>({
    bytes: spanField,
    capacity: integerField(MAX_CHUNK_BYTES),
    row: integerField(),
    column: integerField(columns),
    lastStamp: integerField(Number.MAX_SAFE_INTEGER, -1),
  });
  const stored = ifPresent(recordField<StoredEnd>({ serial: integerField(), length: integerField(MAX_CHUNK_BYTES) }));
  return recordField({
    firstRow: integerField(),
    endRow: integerField(),
    mayContinue: flagField(true),
    droppedStamp: ifPresent(integerField(Number.MAX_SAFE_INTEGER, -1)),
    chunks: listField(chunk),
    stored,
  });
}

function parserShape(): Shape<SavedParser> {
  const parameter = integerField(MAX_PARAMETER_VALUE);
  return recordField<SavedParser>({
    state: integerField(LAST_PARSER_STATE),
    value: parameter,
    values: listField(parameter, MAX_PARAMETERS),
    colons: withDefault(integerField(MAX_WORD, -MAX_WORD - 1), 0),
    marks: withDefault(integerField(MAX_WORD, MALFORMED), 0),
    decoder: recordField<SavedDecoder>({
      missing: integerField(3),
      partial: integerField(MAX_CODE_POINT),
      lowest: integerField(MAX_BYTE),
      highest: integerField(MAX_BYTE),
    }),
  });
}
