// Where packed cells lie, whether in a record of history or in a row's draft. record.ts describes their bytes.

export interface Bytes {
  readonly bytes: Uint8Array;
  readonly view: DataView;
}

/** The cells of a record, in `[cellsAt, endAt)`, and where they start on a screen of some width. */
export interface PackedCells {
  readonly chunk: Bytes;
  readonly cellsAt: number;
  readonly endAt: number;
  readonly flags: number;
  readonly width: number;
  readonly row: number;
  readonly column: number;
  readonly columns: number;
}
