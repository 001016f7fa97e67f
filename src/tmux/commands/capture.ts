import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { pour, readInSlices } from "../../session/text/history-reader.ts";
import type { Work } from "../../session/text/slices.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { act } from "../act.ts";
import { storeBuffer } from "../buffers.ts";
import { escapeOctal } from "../capture/octal.ts";
import type { LinkLookup } from "../capture/rendition.ts";
import { captureRows, chooseRows } from "../capture/rows.ts";
import { type Call, defineCommand } from "../command.ts";
import { expand } from "../formats/expand.ts";
import { leaveAllModes, modeOf } from "../keys/copy/mode.ts";
import type { Target } from "../model.ts";

const NEWLINE = 0x0a;
const MAX_CAPTURE_MIB = 256;

function linksOf(terminal: Terminal): LinkLookup {
  return (id) => {
    const target = terminal.linkTarget(id);
    return target === undefined ? undefined : { target, name: terminal.linkName(id) ?? "" };
  };
}

function captureText(call: Call<Target>, terminal: Terminal): Eventual<Uint8Array[]> {
  const { flags, target } = call;
  const { slicer } = target.window.home.scheduler;
  const [start, end] = [flags.get("S"), flags.get("E")].map((line) => line && expand(call.server, line, call.scope));
  const options = {
    linkOf: flags.has("e") ? linksOf(terminal) : undefined,
    isQuoted: flags.has("C"),
    joins: flags.has("J"),
    keepsSpaces: flags.has("N"),
    skipsEmptyCells: flags.has("T"),
  };
  function* read(text: TextSource): Work<Uint8Array[]> {
    const pieces: Uint8Array[] = [];
    let length = 0;
    const { screenTop, rows } = text;
    const chosen = chooseRows({ screenTop, rows, firstRow: flags.has("a") ? screenTop : text.firstRow }, start, end);
    yield* pour(captureRows(text, chosen, options), (piece) => {
      pieces.push(Buffer.from(piece));
      length += pieces.at(-1)!.length;
      if (length > MAX_CAPTURE_MIB << 20) throw failed(`capture too large: at most ${MAX_CAPTURE_MIB} MiB`);
    });
    return pieces;
  }
  if (terminal.alternateScreen)
    return slicer.run(read(terminal.freeze(flags.has("a") ? "main" : "shown with history")));
  if (!flags.has("a")) return readInSlices(slicer, terminal, read);
  if (flags.has("q")) return [];
  throw failed("no alternate screen");
}

function capture(call: Call<Target>): Eventual<void> {
  const { server, client, flags, target } = call;
  const mode = flags.has("M") && !flags.has("a") && !flags.has("P") ? modeOf(target.pane) : undefined;
  const { terminal } = mode?.screen ?? terminalScreen(target.window.home, target.pane.pane);
  const unfinished = flags.has("C") ? escapeOctal(terminal.unfinishedSequence) : terminal.unfinishedSequence;
  return andThen(flags.has("P") ? [unfinished] : captureText(call, terminal), (pieces) => {
    if (!flags.has("p")) return void storeBuffer(server, flags.get("b"), Buffer.concat(pieces), client);
    if (pieces.at(-1)?.at(-1) !== NEWLINE) pieces.push(Uint8Array.of(NEWLINE));
    for (const piece of pieces) call.print(piece);
  });
}

export const capturePane = defineCommand({
  name: "capture-pane",
  alias: "capturep",
  summary: "Put a pane's text in a paste buffer, or print it.",
  flags: "ab:CeE:JMNpPqS:Tt:",
  operands: [0, 0],
  usage: "[-aCeJMNpPqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]",
  target: { kind: "pane" },
  run(call): Eventual<void> {
    const { window, pane } = call.target;
    const output = window.home.paneRuntime.outputOf(pane.pane);
    return output ? output.whenParsed(() => capture(call)) : capture(call);
  },
});

export const clearHistory = defineCommand({
  name: "clear-history",
  alias: "clearhist",
  summary: "Drop a pane's history.",
  flags: "Ht:",
  operands: [0, 0],
  usage: "[-H] [-t target-pane]",
  target: { kind: "pane" },
  run({ server, flags, target: { window, pane } }): Eventual<void> {
    leaveAllModes(server, pane);
    if (flags.has("H")) terminalScreen(window.home, pane.pane).terminal.clearLinks();
    return andThen(act(window.home, "clear", { paneId: pane.pane.id, history: true }), () => {});
  },
});
