import { cellPixelsOf, consult } from "../host.ts";
import { pushBounded } from "../limits.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { Terminator } from "../parser/parser.ts";
import type { TerminalState } from "../screen/state.ts";
import { FLAGS_MASK, LINK_SHIFT } from "../style.ts";
import type { Sequences } from "./handler.ts";
import { isShortEnough, labelFrom, splitOnce, withoutControls } from "./label.ts";

/** In `CSI 22 t` and `CSI 23 t`: the icon's name alone, which a pane does not have. */
const ICON_ONLY = 1;

function setTitle(state: TerminalState, text: string): void {
  const title = labelFrom(text);
  if (title === state.title) return;
  state.title = title;
  state.host.titleChanged(title);
}

/** Shells percent-encode the path under `file:`, and leave it as it is under kitty's scheme. */
function setDirectory({ host }: TerminalState, url: string): void {
  const [, scheme, written] = /^(file|kitty-shell-cwd):\/\/[^/]*(\/.*)$/s.exec(url) ?? [];
  if (written === undefined) return;
  const path = scheme === "file" ? written.replace(/(?:%[0-9a-f]{2})+/gi, decodePercents) : written;
  if (isShortEnough(path) && path === withoutControls(path)) host.directoryChanged(path);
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

function useClipboard({ host }: TerminalState, text: string, terminator: Terminator): void {
  const [target, data] = splitOnce(text) ?? [];
  if (target === undefined || data === undefined) return;
  if (!/^[cpqs0-7]{0,12}$/.test(target)) return;
  if (data === "?")
    host.readClipboard?.(target || "c", (base64) => host.reply(`\x1b]52;${target || "c"};${base64}${terminator}`));
  else if (!/[^A-Za-z0-9+/=]/.test(data)) host.copy(Buffer.from(data, "base64").toString(), target || "c");
}

/** Mode 2048's report. */
export function reportSize({ host, rows, columns }: TerminalState): void {
  const { width, height } = cellPixelsOf(host);
  host.reply(`\x1b[48;${rows};${columns};${rows * height};${columns * width}t`);
}

/** Requests to move or resize the window are ignored. So is reading the title, which would let output type input. */
function operateOnWindow(state: TerminalState, parameters: Parameters): void {
  const { host, rows, columns, titleStack } = state;
  const operation = parameters.at(0);
  if (operation === 14 || operation === 16) {
    consult(host, "\x1b[16t", () => {
      const { width, height } = cellPixelsOf(host);
      host.reply(
        operation === 14 ? `\x1b[4;${state.rows * height};${state.columns * width}t` : `\x1b[6;${height};${width}t`,
      );
    });
  } else if (operation === 18) {
    host.reply(`\x1b[8;${rows};${columns}t`);
  } else if (operation === 22 && parameters.at(1) !== ICON_ONLY) {
    pushBounded(titleStack, state.title);
  } else if (operation === 23 && parameters.at(1) !== ICON_ONLY) {
    setTitle(state, titleStack.pop() ?? state.title);
  }
}

/** What concerns the pane around the text: its title, size, directory, links and clipboard. */
export const windowSequences: Sequences = {
  csi: { t: operateOnWindow }, // XTWINOPS
  osc: { 0: setTitle, 2: setTitle, 7: setDirectory, 8: setLink, 52: useClipboard },
};
