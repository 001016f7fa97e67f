// What a blocked pane shows, as the sidebar of any session is sent it.

/** Text in one style. The colours and the attributes are those of vt/. */
export type DialogRun = {
  text: string;
  foreground: number;
  background: number;
  attributes: number;
  /** It ends a row that the terminal wrapped, so its line goes on in the next row. */
  wraps?: true;
};

export type Dialog = {
  rows: DialogRun[][];
  /** The width of the pane. */
  columns: number;
  /** The background of most of its cells. */
  background: number;
  /** A hash of its text, which stays the same while the highlight moves from choice to choice. */
  wording: string;
  /** An answer must bring this back. It lapses when the wording changes, and when the pane gets any input. */
  token: string;
};

/** What is sent to a dialog: a key by its name, or text to paste. */
export type DialogAnswer = { key: string } | { text: string };
