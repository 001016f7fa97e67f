import { cellPixelsOf, consult } from "../callbacks.ts";
import { pushBounded } from "../limits.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { Terminator } from "../parser/parser.ts";
import type { TerminalState } from "../screen/state.ts";
import { FLAGS_MASK, LINK_SHIFT } from "../style.ts";
import { type Steps, WORK_PER_CHECK } from "../work.ts";
import type { Sequences } from "./handler.ts";
import { isShortEnough, labelFrom, splitOnce, withoutControls } from "./label.ts";

/** In `CSI 22 t` and `CSI 23 t`: the icon's name alone, which a pane does not have. */
const ICON_ONLY = 1;
const CLIPBOARD_HEAD_BYTES = 13;

export function setTitle(state: TerminalState, text: string): void {
  const title = labelFrom(text);
  if (title === state.title || state.callbacks.rules?.()?.ignoresTitles) return;
  state.title = title;
  state.callbacks.titleChanged(title);
}

/** Shells percent-encode the path under `file:`, and leave it as it is under kitty's scheme. */
function setDirectory(state: TerminalState, url: string): void {
  const { callbacks } = state;
  state.directoryUrl = labelFrom(url);
  const [, scheme, machine = "", written] = /^(file|kitty-shell-cwd):\/\/([^/]*)(\/.*)$/s.exec(url) ?? [];
  if (written === undefined) return;
  const path = scheme === "file" ? written.replace(/(?:%[0-9a-f]{2})+/gi, decodePercents) : written;
  if (isShortEnough(path) && path === withoutControls(path)) callbacks.directoryChanged(path, machine);
}

function decodePercents(escapes: string): string {
  return Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
}

function setLink(state: TerminalState, text: string): void {
  const [options, target] = splitOnce(withoutControls(text)) ?? ["", ""];
  const name = /(?:^|:)id=([^:]*)/.exec(options)?.[1] ?? "";
  const isLink = target !== "" && isShortEnough(target) && isShortEnough(name);
  const id = isLink ? state.links.intern(name, target) : 0;
  state.pen.attributes = (state.pen.attributes & FLAGS_MASK) | (id << LINK_SHIFT);
  state.penChanged();
}

/** OSC 52, whose `bytes` are the selections, a semicolon, and a question mark or up to 16 MiB of base64. */
export function* useClipboard(
  { callbacks }: TerminalState,
  bytes: Buffer,
  terminator: Terminator,
  isWrapped: boolean,
): Steps {
  const [head, selections] = /^([cpqs0-7]{0,12});/.exec(bytes.toString("latin1", 0, CLIPBOARD_HEAD_BYTES)) ?? [];
  if (head === undefined) return;
  const target = selections || "c";
  const data = bytes.subarray(head.length);
  if (data.length === 1 && data.toString() === "?") {
    callbacks.readClipboard?.(target, (base64) => callbacks.reply(`\x1b]52;${target};${base64}${terminator}`));
    return;
  }
  for (let at = 0; at < data.length; at += WORK_PER_CHECK) {
    if (/[^A-Za-z0-9+/=]/.test(data.toString("latin1", at, at + WORK_PER_CHECK))) return;
    yield WORK_PER_CHECK;
  }
  callbacks.copy(data, target, isWrapped);
}

/** Mode 2048's report. */
export function reportSize({ callbacks, rows, columns }: TerminalState): void {
  const { width, height } = cellPixelsOf(callbacks);
  callbacks.reply(`\x1b[48;${rows};${columns};${rows * height};${columns * width}t`);
}

/** Requests to move or resize the window are ignored. So is reading the title, which would let output type input. */
function operateOnWindow(state: TerminalState, parameters: Parameters): void {
  const { callbacks, rows, columns, titleStack } = state;
  const operation = parameters.at(0);
  if (operation === 14 || operation === 16) {
    consult(callbacks, "\x1b[16t", () => {
      const { width, height } = cellPixelsOf(callbacks);
      callbacks.reply(
        operation === 14 ? `\x1b[4;${state.rows * height};${state.columns * width}t` : `\x1b[6;${height};${width}t`,
      );
    });
  } else if (operation === 18) {
    callbacks.reply(`\x1b[8;${rows};${columns}t`);
  } else if (operation === 22 && parameters.at(1) !== ICON_ONLY) {
    pushBounded(titleStack, state.title);
  } else if (operation === 23 && parameters.at(1) !== ICON_ONLY) {
    setTitle(state, titleStack.pop() ?? state.title);
  }
}

/** What concerns the pane around the text: its title, size, directory and links. */
export const windowSequences: Sequences = {
  csi: { t: operateOnWindow }, // XTWINOPS
  osc: { 0: setTitle, 2: setTitle, 7: setDirectory, 8: setLink },
};
