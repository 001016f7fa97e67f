import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import {
  BLINK,
  BOLD,
  DIM,
  HIDDEN,
  INVERSE,
  ITALIC,
  OVERLINE,
  STRIKE,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from "../../vt/style.ts";
import { parseColour } from "./colour.ts";

/** How a cell looks. The attributes are those of vt/style.ts, and the two below. */
export interface Look {
  readonly foreground: Color;
  readonly background: Color;
  readonly underlineColor: Color;
  readonly attributes: number;
}

/** Letters stand for the line-drawing characters. */
export const ACS = 1 << 16;
/** Takes no attributes from the cell that it is laid over. */
export const NO_ATTRIBUTES = 1 << 17;

export const PLAIN: Look = {
  foreground: DEFAULT_COLOR,
  background: DEFAULT_COLOR,
  underlineColor: DEFAULT_COLOR,
  attributes: 0,
};

export type Align = "left" | "centre" | "right" | "absolute-centre";

/** What a click on some text means. `id` is a session's or a pane's id, or a window's index. */
export type RangeTarget =
  | { readonly kind: "left" | "right" }
  | { readonly kind: "session" | "window" | "pane"; readonly id: number }
  | { readonly kind: "user"; readonly name: string };

export interface Style extends Look {
  readonly align?: Align | undefined;
  readonly fill?: Color | undefined;
  readonly list?: "on" | "focus" | "left-marker" | "right-marker" | undefined;
  readonly range?: RangeTarget | undefined;
  readonly changesDefault?: "push" | "pop" | "set" | undefined;
  /** The styles that follow are text. */
  readonly ignore?: boolean;
  /** Of a scrollbar. */
  readonly width?: number;
  readonly pad?: number;
}

const MAX_USER_RANGE_LENGTH = 15;
const UNDERLINES = ["", "double-", "curly-", "dotted-", "dashed-"];
const ATTRIBUTES = new Map<string, number>([
  ["acs", ACS],
  ["bright", BOLD],
  ["bold", BOLD],
  ["dim", DIM],
  ["blink", BLINK],
  ["reverse", INVERSE],
  ["hidden", HIDDEN],
  ["italics", ITALIC],
  ["strikethrough", STRIKE],
  ["overline", OVERLINE],
  ...UNDERLINES.map((kind, index): [string, number] => [`${kind}underscore`, (index + 1) << UNDERLINE_SHIFT]),
]);

const KEYWORDS = new Map<string, Partial<Style>>([
  ["none", { attributes: 0 }],
  ["ignore", { ignore: true }],
  ["noignore", { ignore: false }],
  ["push-default", { changesDefault: "push" }],
  ["pop-default", { changesDefault: "pop" }],
  ["set-default", { changesDefault: "set" }],
  ["nolist", { list: undefined }],
  ["norange", { range: undefined }],
  ["noalign", { align: undefined }],
  ...(["left", "centre", "right", "absolute-centre"] as const).map((align): [string, Partial<Style>] => [
    `align=${align}`,
    { align },
  ]),
  ...(["on", "focus", "left-marker", "right-marker"] as const).map((list): [string, Partial<Style>] => [
    `list=${list}`,
    { list },
  ]),
]);

/** Adds attributes. A cell has only one kind of underline. */
function withAttributes(attributes: number, added: number): number {
  return (added & UNDERLINE_MASK ? attributes & ~UNDERLINE_MASK : attributes) | added;
}

function withoutAttributes(attributes: number, removed: number): number {
  const isSameUnderline = (attributes & UNDERLINE_MASK) === (removed & UNDERLINE_MASK);
  return attributes & ~(isSameUnderline ? removed : removed & ~UNDERLINE_MASK);
}

function changeAttributes(attributes: number, word: string): Partial<Style> | undefined {
  if (word === "noattr") return { attributes: attributes | NO_ATTRIBUTES };
  if (word === "nonone" || word === "nodefault") return {};
  const isOff = word.startsWith("no");
  const flags = word
    .slice(isOff ? 2 : 0)
    .split("|")
    .map((name) => ATTRIBUTES.get(name));
  if (!flags.every((flag) => flag !== undefined)) return undefined;
  return { attributes: flags.reduce(isOff ? withoutAttributes : withAttributes, attributes) };
}

function changeRange(text: string): Partial<Style> | undefined {
  const bar = text.indexOf("|");
  const [kind, argument] = [
    text.slice(0, bar < 0 ? undefined : bar).toLowerCase(),
    bar < 0 ? undefined : text.slice(bar + 1),
  ];
  if (argument === "") return undefined;
  if (kind === "left" || kind === "right") return argument ? undefined : { range: { kind } };
  if (kind === "user")
    return argument ? { range: { kind, name: argument.slice(0, MAX_USER_RANGE_LENGTH) } } : undefined;
  // tmux lets an unknown kind pass.
  if (kind !== "session" && kind !== "window" && kind !== "pane") return {};
  const id = { session: /^\$(\d+)$/, window: /^(\d+)$/, pane: /^%(\d+)$/ }[kind].exec(argument ?? "")?.[1];
  return id === undefined ? undefined : { range: { kind, id: Number(id) } };
}

/** What one word changes, or undefined if it is no style. */
function changeOf(word: string, style: Style, base: Look): Partial<Style> | undefined {
  const lower = word.toLowerCase();
  if (lower === "default") return lookOf(base);
  if (KEYWORDS.has(lower)) return KEYWORDS.get(lower);
  const [, key, value = ""] = /^([a-z]+)=(.+)$/i.exec(lower) ?? [];
  if (key === undefined) return changeAttributes(style.attributes, lower);
  if (key === "range") return changeRange(word.slice("range=".length));
  if (key === "width" || key === "pad") return /^\d+$/.test(value) ? { [key]: Number(value) } : undefined;
  const colour = parseColour(value);
  if (colour === undefined) return undefined;
  if (key === "fg") return { foreground: colour || base.foreground };
  if (key === "bg") return { background: colour || base.background };
  if (key === "us") return { underlineColor: colour || base.underlineColor };
  return key === "fill" ? { fill: colour } : undefined;
}

/** Applies a style to `from`. `base` is what `default` means. Undefined if any word is wrong. */
export function parseStyle(text: string, base: Look = PLAIN, from: Style = base): Style | undefined {
  let style = from;
  for (const word of text.split(/[ ,\n]+/)) {
    const change = word === "" ? {} : changeOf(word, style, base);
    if (!change) return undefined;
    style = { ...style, ...change };
  }
  return style;
}

export function lookOf({ foreground, background, underlineColor, attributes }: Look): Look {
  return { foreground, background, underlineColor, attributes };
}

/** Lays the style of an option over a look: what it leaves at the default shows through. */
export function layOver(under: Look, over: Look): Look {
  return {
    foreground: over.foreground || under.foreground,
    background: over.background || under.background,
    underlineColor: over.underlineColor || under.underlineColor,
    attributes: withAttributes(under.attributes, over.attributes),
  };
}
