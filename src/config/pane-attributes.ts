const MAX_NAME_LENGTH = 256;

/** Makes a user's text safe to show on one line. */
export function cleanLabel(text: string): string {
  return [...text.replace(/[\x00-\x1f\x7f-\x9f\u2028\u2029]/g, "")].slice(0, MAX_NAME_LENGTH).join("");
}

export type AttributeDeclaration = {
  help: string;
  /** Its short flag on the commands that open a pane. */
  short?: string;
} & ({ type: "text" } | { type: "boolean" });

/** What can be said of any pane, under the names that layouts use. Flags and listings are derived from this. */
export const PANE_ATTRIBUTES = {
  name: { type: "text", short: "n", help: "The title, which the program cannot overwrite" },
  borderless: { type: "boolean", help: "Draw no frame or title" },
  pinned: { type: "boolean", help: "Keep a floating pane on top while the others are hidden" },
} as const satisfies Record<string, AttributeDeclaration>;

type Declared = typeof PANE_ATTRIBUTES;

export type PaneAttributes = {
  -readonly [Name in keyof Declared]?: Declared[Name]["type"] extends "text" ? string : boolean;
};
