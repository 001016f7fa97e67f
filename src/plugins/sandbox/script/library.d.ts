// What `girih/plugin` offers besides the commands. Its published types include this file as it is.

/** Asks for `render` to be called, as returning true from `update` does. It is for code that runs after an `await`. */
export function redraw(): void;
/** The environment variables that the plugin may see. */
export function environment(): Record<string, string>;
/** How many cells a text without escape sequences takes. */
export function textWidth(text: string): number;
/** As much of a text without escape sequences as fits in so many cells. */
export function truncate(text: string, columns: number): string;
/** The text of UTF-8 bytes, such as the output of a command. */
export function decodeText(bytes: Uint8Array | readonly number[]): string;
/** The UTF-8 bytes of a text. */
export function encodeText(text: string): Uint8Array;

export interface FileInfo {
  name: string;
  kind: "file" | "folder" | "link" | "other";
}

/** Reads a UTF-8 file. A path is under `/host`, `/data`, `/cache` or `/tmp`, and a relative one is under `/host`. */
export function readFile(path: string): string;
/** Replaces a file's text, or adds to it. */
export function writeFile(path: string, text: string, options?: { append?: boolean }): void;
/** What a folder holds, in order of name. */
export function listFolder(path: string): FileInfo[];
/** Describes a file or folder, or gives undefined if there is none. `modified` is a time as `Date.now` gives it. */
export function fileInfo(path: string): (FileInfo & { size: number; modified: number }) | undefined;
/** Makes a folder in one that exists. */
export function makeFolder(path: string): void;
/** Renames a file or folder. */
export function moveFile(from: string, to: string): void;
/** Deletes a file or an empty folder. */
export function removeFile(path: string): void;

/** The whole text, or the characters at these places, which count code points from 0. */
export type Extent = boolean | readonly number[];

/** Text in the theme's colours. */
export interface StyledText {
  text: string;
  selected?: boolean;
  /** It has the theme's background. */
  opaque?: boolean;
  /** Lists ignore it. */
  disabled?: boolean;
  emphasis0?: Extent;
  emphasis1?: Extent;
  emphasis2?: Extent;
  emphasis3?: Extent;
  dim?: Extent;
  /** Not bold. */
  thin?: Extent;
  error?: Extent;
  success?: Extent;
}

export type Item = string | StyledText;

/** Where a component goes, in cells from the pane's top left corner. Without one it starts at the cursor. */
export interface Place {
  x: number;
  y: number;
  width?: number;
  height?: number;
}

/** A line of text, to be included in what `render` returns. */
export function text(item: Item, place?: Place): string;
/** A label like a tab of the tab bar. */
export function ribbon(item: Item, place?: Place): string;
/** A table, whose first row is its heading. */
export function table(rows: readonly (readonly Item[])[], place?: Place): string;
/** A list with bullets, whose items are indented by their `depth`. */
export function nestedList(items: readonly (string | (StyledText & { depth?: number }))[], place?: Place): string;

/** What `load` is called with. */
export type Configuration = Record<string, string | undefined>;

/** What `render` is called with. */
export interface Size {
  rows: number;
  columns: number;
}
