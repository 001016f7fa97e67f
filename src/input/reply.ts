type ReplyContent =
  | { kind: "device-attributes"; features: number[] }
  | { kind: "mode"; mode: number; state: number }
  | { kind: "cell-size"; width: number; height: number }
  | { kind: "window-size"; width: number; height: number }
  | { kind: "color"; which: "foreground" | "background" | number; red: number; green: number; blue: number }
  | { kind: "theme"; dark: boolean }
  | { kind: "kitty-keyboard"; flags: number }
  | { kind: "kitty-graphics" }
  | { kind: "sixel-colors"; count: number }
  | { kind: "nesting"; payload: string }
  | { kind: "clipboard"; base64: string }
  | { kind: "notification"; metadata: string; payload: string }
  | { kind: "other" };

/**
 * What the tty answered; `text` is the whole sequence. Sizes are in pixels, colour channels are 0-255,
 * modes are DEC private ones, and `features` leaves out the terminal's class, which DA1 lists first.
 */
export type TtyReply = ReplyContent & { text: string };

export type ColorReply = Extract<TtyReply, { kind: "color" }>;

/** Whether `CSI parameters final` is something that only a terminal says, and no key does. */
export function isCsiReply(parameters: string, final: string): boolean {
  return /^[<=>?]|[ -#%-/]$/.test(parameters) || (parameters !== "" && "Rntxy".includes(final));
}

/** Reads a whole CSI, OSC, DCS or APC reply. */
export function parseReply(text: string): TtyReply {
  return {
    ...(parseCsi(text) ?? parseColor(text) ?? parseRelayed(text) ?? parseAnnouncement(text) ?? { kind: "other" }),
    text,
  };
}

function parseCsi(text: string): ReplyContent | undefined {
  const match = /^\x1b\[(\??)([\d;]+)(\$?[a-zS])$/.exec(text);
  if (!match) return undefined;
  const [first = 0, ...rest] = match[2]!.split(";").filter(Boolean).map(Number);
  const [second = 0, third = 0] = rest;
  switch (match[1]! + match[3]!) {
    case "?c":
      return { kind: "device-attributes", features: rest };
    case "?$y":
      return { kind: "mode", mode: first, state: second };
    case "?u":
      return { kind: "kitty-keyboard", flags: first };
    case "?S":
      return first === 1 && second === 0 ? { kind: "sixel-colors", count: third } : undefined;
    case "?n":
      return first === 997 && (second === 1 || second === 2) ? { kind: "theme", dark: second === 1 } : undefined;
    case "t":
      if (rest.length !== 2 || (first !== 4 && first !== 6)) return undefined;
      return { kind: first === 4 ? "window-size" : "cell-size", width: third, height: second };
    default:
      return undefined;
  }
}

const COLOR_REPLY = /^\x1b\](?:(10|11)|4;(\d{1,3}));rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})[/\x07\x1b]/i;

function parseColor(text: string): ReplyContent | undefined {
  const match = COLOR_REPLY.exec(text);
  if (!match) return undefined;
  const [, special, index, red, green, blue] = match;
  const which = index ? Number(index) : special === "10" ? "foreground" : "background";
  return { kind: "color", which, red: channel(red!), green: channel(green!), blue: channel(blue!) };
}

const STRING_END = /(?:\x07|\x1b\\)$/;

/** These go on to a pane, so they are taken only if they hold nothing that could end the sequence early. */
function parseRelayed(text: string): ReplyContent | undefined {
  const body = text.replace(STRING_END, "");
  if (body.startsWith("\x1b]52;")) {
    const base64 = body.slice(body.lastIndexOf(";") + 1);
    return { kind: "clipboard", base64: /[^A-Za-z0-9+/=]/.test(base64) ? "" : base64 };
  }
  const [, metadata, payload = ""] = /^\x1b\]99;([^;\p{Cc}]*)(?:;(\P{Cc}*))?$/u.exec(body) ?? [];
  return metadata === undefined ? undefined : { kind: "notification", metadata, payload };
}

/** The id is that of the question which a client's terminal is asked at the start. */
const KITTY_GRAPHICS_OK = "\x1b_Gi=31;OK";
const NESTING_START = "\x1bP26661n";

function parseAnnouncement(text: string): ReplyContent | undefined {
  const body = text.replace(STRING_END, "");
  if (body.startsWith(NESTING_START)) return { kind: "nesting", payload: body.slice(NESTING_START.length) };
  return body === KITTY_GRAPHICS_OK ? { kind: "kitty-graphics" } : undefined;
}

function channel(digits: string): number {
  return Math.round((Number.parseInt(digits, 16) * 255) / (16 ** digits.length - 1));
}
