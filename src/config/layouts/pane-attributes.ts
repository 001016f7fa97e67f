import { type Color, rgbColor } from "../../vt/color.ts";

const MAX_LABEL_LENGTH = 256;
const MAX_MESSAGE_LENGTH = 2000;
const PANE_COLOR = /^(?:#(?:[\da-f]{3}){1,4}|rgb:[\da-f]{1,4}\/[\da-f]{1,4}\/[\da-f]{1,4})$/i;

/** Makes a user's text safe to show on one line. */
export function cleanLabel(text: string): string {
  return [...withoutControls(text)].slice(0, MAX_LABEL_LENGTH).join("");
}

/** The same for a pane's message, which may be a question of several lines. A cut is marked. */
export function cleanMessage(text: string): string {
  const characters = [...withoutControls(text.replace(/[\r\n]+/g, " "))];
  const isCut = characters.length > MAX_MESSAGE_LENGTH;
  return isCut ? `${characters.slice(0, MAX_MESSAGE_LENGTH - 1).join("")}…` : characters.join("");
}

function withoutControls(text: string): string {
  return text.replace(/[\x00-\x1f\x7f-\x9f\u2028\u2029]/g, "");
}

/** Reads `#rrggbb` or `rgb:rr/gg/bb`. As in X11, a channel may have one to four digits. */
export function parsePaneColor(text: string): Color | undefined {
  if (!PANE_COLOR.test(text)) return undefined;
  const width = (text.length - 1) / 3;
  const channels = text.startsWith("#")
    ? [0, 1, 2].map((index) => text.slice(1 + index * width, 1 + (index + 1) * width))
    : text.slice("rgb:".length).split("/");
  const [red, green, blue] = channels.map((digits) => Number.parseInt(digits.repeat(2).slice(0, 2), 16));
  return rgbColor(red!, green!, blue!);
}

function cleanColor(text: string): string {
  return parsePaneColor(text) === undefined ? "" : text;
}

/** How the values of each type that is held as a string are cleaned. */
const CLEANERS = { text: cleanLabel, color: cleanColor } as const;

export type Placement = "tiled" | "floating";

export interface AttributeDeclaration {
  type: "boolean" | keyof typeof CLEANERS;
  help: string;
  /** The one kind of pane that a layout may give it to. By default, both. */
  only?: Placement;
  /** A layout that puts it on a pane which only holds other panes is refused. By default it has no effect there. */
  leafOnly?: boolean;
  /** The commands that open a pane have a flag of this name. */
  flag?: boolean;
  short?: string;
  /** `list-panes --json` has a key of this name, null when it is unset. */
  listed?: boolean;
}

const DECLARED = {
  name: { type: "text", flag: true, short: "n", help: "The title, which the program cannot overwrite" },
  purpose: {
    type: "text",
    leafOnly: true,
    flag: true,
    listed: true,
    help: "A label by which scripts find the pane; it is not access control",
  },
  borderless: { type: "boolean", leafOnly: true, flag: true, help: "Draw no frame or title" },
  pinned: {
    type: "boolean",
    only: "floating",
    flag: true,
    help: "Keep a floating pane on top while the others are hidden",
  },
  exclude_from_sync: { type: "boolean", only: "tiled", help: "Leave the pane out of synced input" },
  default_fg: { type: "color", listed: true, help: "The colour of text that sets none" },
  default_bg: { type: "color", listed: true, help: "The colour behind text that sets none" },
} as const satisfies Record<string, AttributeDeclaration>;

type Declared = typeof DECLARED;

export type AttributeName = keyof Declared;

/** The attributes that have a flag, or a key in `list-panes`. */
export type AttributeWith<Trait extends "flag" | "listed"> = {
  [Name in AttributeName]: Declared[Name] extends Record<Trait, true> ? Name : never;
}[AttributeName];

export type PaneAttributes = {
  -readonly [Name in AttributeName]?: Declared[Name]["type"] extends "boolean" ? boolean : string;
};

/** What can be said of any pane, under the names that layouts use. Layouts, flags and listings are derived from this. */
export const PANE_ATTRIBUTES: Readonly<Record<AttributeName, AttributeDeclaration>> = DECLARED;

export const ATTRIBUTE_NAMES = Object.keys(DECLARED) as readonly AttributeName[];

export function attributesWith<Trait extends "flag" | "listed">(trait: Trait): AttributeWith<Trait>[] {
  return ATTRIBUTE_NAMES.filter((name) => PANE_ATTRIBUTES[name][trait]) as AttributeWith<Trait>[];
}

export function attributesAllowed(placement: Placement): AttributeName[] {
  return ATTRIBUTE_NAMES.filter((name) => (PANE_ATTRIBUTES[name].only ?? placement) === placement);
}

/** The value as it is stored and compared, whatever its source. Empty text, or no colour, means unset. */
export function cleanAttribute<Name extends AttributeName>(
  name: Name,
  value: PaneAttributes[Name],
): PaneAttributes[Name] {
  const { type } = PANE_ATTRIBUTES[name];
  if (type === "boolean" || typeof value !== "string") return value;
  return (CLEANERS[type](value) || undefined) as PaneAttributes[Name];
}
