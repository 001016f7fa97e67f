import { dispatchWords } from "../../actions/core/dispatch.ts";
import { failed } from "../../base/errors.ts";
import { andThen } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { leadingClient } from "../../session/lookup.ts";
import { textWidth } from "../../vt/width.ts";
import { clientNamed, currentClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { showMessage } from "../draw/message.ts";
import { expand } from "../formats/expand.ts";
import { runCopyCommand } from "../keys/copy/commands.ts";
import { dragSlider, startDrag } from "../keys/copy/drag.ts";
import { enterCopyMode, leaveAllModes, liveScreen, modeOf } from "../keys/copy/mode.ts";
import { parseKeyName, sortKeyNames } from "../keys/names.ts";
import { pressForClient } from "../keys/route.ts";
import { namesOf, type Stroke, sendMouse, sendStrokes, strokeOf } from "../keys/send.ts";
import { keyTables, requireKeyTable, setBinding } from "../keys/tables.ts";
import { printCommands } from "../language/print.ts";
import { quoteWord } from "../language/quote.ts";
import type { Flags } from "../language/syntax.ts";
import type { Binding, Target } from "../model.ts";
import { option } from "../options/read.ts";
import { numberIn } from "./lengths.ts";

const MAX_REPEAT_COUNT = 0xffffffff;

function tableNameOf(flags: Flags): string {
  return flags.get("T") ?? (flags.has("n") ? "root" : "prefix");
}

function requireKeyName(text: string): string {
  const name = parseKeyName(text);
  if (name === undefined) throw failed(`unknown key: ${text}`);
  return name;
}

export const bindKey = defineCommand({
  name: "bind-key",
  alias: "bind",
  summary: "Bind a key to commands, or change the note or the repeating of a binding.",
  flags: "nrN:T:",
  operands: [1, Number.POSITIVE_INFINITY],
  usage: "[-nr] [-T key-table] [-N note] key [command [argument ...]]",
  takesBlock: () => true,
  run({ server, flags, operands, arguments: [, ...words], origin }) {
    const [table, key] = [tableNameOf(flags), requireKeyName(operands[0]!)];
    const [note, repeats] = [flags.get("N"), flags.has("r")];
    if (words.length > 0) {
      const commands =
        words.length === 1 ? server.commands.parse(words[0]!, origin) : server.commands.parseWords(words);
      return setBinding(server, table, key, { commands, note: note || undefined, repeats });
    }
    const old = keyTables(server).get(table)?.get(key);
    if (!old) return;
    const { commands } = old;
    setBinding(server, table, key, {
      commands,
      note: (note ?? old.note) || undefined,
      repeats: repeats || old.repeats,
    });
  },
});

export const unbindKey = defineCommand({
  name: "unbind-key",
  alias: "unbind",
  summary: "Remove the binding of a key, or all those of a table.",
  flags: "anqT:",
  operands: [0, 1],
  usage: "[-anq] [-T key-table] key",
  run({ server, flags, operands: [text] }) {
    const name = tableNameOf(flags);
    const key = text === undefined ? undefined : parseKeyName(text);
    const table = keyTables(server).get(name);
    const isMissing = !table && (flags.has("a") || flags.has("T"));
    let problem = isMissing ? `table ${name} doesn't exist` : undefined;
    if (flags.has("a") && text !== undefined) problem = "key given with -a";
    else if (!flags.has("a") && key === undefined)
      problem = text === undefined ? "missing key" : `unknown key: ${text}`;
    if (problem !== undefined && !flags.has("q")) throw failed(problem);
    if (problem === undefined && table)
      for (const each of key === undefined ? [...table.keys()] : [key]) setBinding(server, name, each, null);
  },
});

interface Listed extends Binding {
  table: string;
  key: string;
}

function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - textWidth(text)));
}

function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

function listed({ server }: Call, table: string, only: string | undefined): Listed[] {
  const bindings = keyTables(server).get(table) ?? new Map<string, Binding>();
  const keys = sortKeyNames(bindings.keys()).filter((key) => only === undefined || key === only);
  return keys.map((key) => ({ ...bindings.get(key)!, table, key }));
}

function asCommands(call: Call, only: string | undefined): string[] {
  const wanted = call.flags.get("T");
  const names = wanted === undefined ? [...keyTables(call.server).keys()].sort() : [wanted];
  const tables = names.map((name) => listed(call, name, only).map((each) => ({ ...each, key: quoteWord(each.key) })));
  const all = tables.flat();
  const once = all.some(({ repeats }) => repeats) ? "   " : "";
  const [tableWidth, keyWidth] = [widest(all.map(({ table }) => table)), widest(all.map(({ key }) => key))];
  return all.map(
    ({ table, key, repeats, commands }) =>
      `bind-key ${repeats ? "-r " : once}-T ${pad(table, tableWidth)} ${pad(key, keyWidth)} ${printCommands(commands, "\\;")}`,
  );
}

/** The lines of each table. */
function asNotes(call: Call, only: string | undefined): string[][] {
  const { server, flags } = call;
  const wanted = flags.get("T");
  const prefixKey = option(server, "prefix");
  const prefix = flags.get("P") ?? (wanted !== undefined || prefixKey === "None" ? "" : `${prefixKey} `);
  const names = wanted !== undefined ? [wanted] : prefixKey === "None" ? ["root"] : ["root", "prefix"];
  const tables = names.map((name) => listed(call, name, only).filter(({ key }) => !/Mouse|Wheel|Click/.test(key)));
  const width = widest(tables.flat().flatMap(({ key, note }) => (note === undefined ? [] : key)));
  return tables.map((bindings) =>
    bindings.flatMap(({ table, key, note, commands }) => {
      const start = wanted === undefined && table === "root" ? " ".repeat(textWidth(prefix)) : prefix;
      if (note === undefined && !flags.has("a")) return [];
      return start + pad(key, width + 1) + (note ?? printCommands(commands, "\\;"));
    }),
  );
}

export const listKeys = defineCommand({
  name: "list-keys",
  alias: "lsk",
  summary: "List key bindings, as commands or with their notes.",
  flags: "1aNP:T:",
  operands: [0, 1],
  usage: "[-1aN] [-P prefix-string] [-T key-table] [key]",
  run(call) {
    const { server, flags, client } = call;
    const [text] = call.operands;
    const only = text === undefined ? undefined : parseKeyName(text);
    if (text !== undefined && only === undefined) throw failed(`invalid key: ${text}`);
    if (flags.has("T")) requireKeyTable(server, flags.get("T")!);
    const notes = flags.has("N") ? asNotes(call, only) : undefined;
    const lines = notes?.flatMap((each) => (flags.has("1") ? each.slice(0, 1) : each)) ?? asCommands(call, only);
    if (lines.length === 0 && only !== undefined) throw failed(`unknown key: ${text}`);
    if (flags.has("1") && client?.viewer && lines.length > 0) showMessage(server, client, lines[0]!);
    else for (const line of lines) call.print(line);
  },
});

function repeatCount({ server, flags, scope }: Call<Target>): number {
  const given = flags.get("N");
  return given === undefined ? 1 : numberIn("repeat count", expand(server, given, scope), 1, MAX_REPEAT_COUNT);
}

function strokesOf({ flags, operands, origin }: Call<Target>): Stroke[] {
  if (operands.length === 0) return flags.has("N") || flags.has("R") || !origin.key ? [] : [{ name: origin.key }];
  if (!flags.has("H")) return operands.map((word) => (flags.has("l") ? { text: word } : strokeOf(word)));
  const bytes = operands.filter((word) => /^(0x)?0*[\da-f]{1,2}$/i.test(word));
  return bytes.map((word) => ({ byte: Number.parseInt(word, 16) }));
}

export const sendKeys = defineCommand({
  name: "send-keys",
  alias: "send",
  summary: "Send keys or a mouse event to a pane or a client, or a command to copy mode.",
  flags: "c:FHKlMN:Rt:X",
  operands: [0, Number.POSITIVE_INFINITY],
  usage: "[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]",
  target: { kind: "pane" },
  run(call) {
    const { server, flags, operands, origin, target } = call;
    const { pane } = target;
    const count = repeatCount(call);
    const mode = modeOf(pane);
    if (mode && flags.has("N") && (flags.has("X") || operands.length === 0)) mode.count = count;
    if (flags.has("X")) {
      if (!mode) throw failed("not in a mode");
      return runCopyCommand(
        call,
        mode,
        flags.has("F") ? operands.map((word) => expand(server, word, call.scope)) : operands,
      );
    }
    if (flags.has("M")) {
      if (!origin.mouse?.target.pane) throw failed("no mouse target");
      return sendMouse(origin.mouse.target.pane, origin.mouse, call.client);
    }
    const terminal = flags.has("R") ? liveScreen(pane)?.terminal : undefined;
    if (terminal) {
      terminal.resetModes();
      terminal.writeText("\x1b[m\x1b[H\x1b[2J");
      markChanged(pane.window.home);
    }
    if (!flags.has("K")) return sendStrokes(call, strokesOf(call), count);
    const client = flags.has("c") ? clientNamed(server, flags.get("c")!) : currentClient(server, origin);
    if (client) pressForClient(server, client, namesOf(strokesOf(call), count));
  },
});

export const sendPrefix = defineCommand({
  name: "send-prefix",
  summary: "Send the prefix key to a pane.",
  flags: "2t:",
  operands: [0, 0],
  usage: "[-2] [-t target-pane]",
  target: { kind: "pane" },
  run(call) {
    const name = parseKeyName(option(call.server, call.flags.has("2") ? "prefix2" : "prefix", call.target.session));
    if (name !== undefined) sendStrokes(call, [{ name }]);
  },
});

export const copyMode = defineCommand({
  name: "copy-mode",
  summary: "Put a pane in copy mode, or take it out of its modes.",
  flags: "deHMqSs:t:u",
  operands: [0, 0],
  usage: "[-deHMqSu] [-s src-pane] [-t target-pane]",
  target: { kind: "pane" },
  source: { kind: "pane", mayFail: true },
  run(call) {
    const { server, flags, origin } = call;
    if (flags.has("q")) return leaveAllModes(server, call.target.pane);
    const pane = flags.has("M") ? origin.mouse?.target.pane : call.target.pane;
    if (!pane || !liveScreen(pane)) return;
    if (flags.has("s") && !call.source.pane) throw failed(`can't find pane: ${flags.get("s")}`);
    const isNew = modeOf(pane)?.name !== "copy-mode";
    const mode = enterCopyMode(server, pane, flags.has("s") ? call.source.pane : pane);
    if (isNew) Object.assign(mode, { leavesAtBottom: flags.has("e"), hidesPosition: flags.has("H") });
    if (origin.mouse && flags.has("M") && isNew) return startDrag(server, pane, mode, origin.mouse);
    if (origin.mouse && flags.has("S")) return dragSlider(server, pane, mode, origin.mouse);
    const down = flags.has("e") ? "page-down-and-cancel" : "page-down";
    return andThen(flags.has("u") ? runCopyCommand(call, mode, ["page-up"]) : undefined, () =>
      flags.has("d") ? runCopyCommand(call, mode, [down]) : undefined,
    );
  },
});

export const girih = defineCommand({
  name: "girih",
  summary: "Run one of girih's own actions for the client, such as toggle-sidebar. tmux has no such command.",
  flags: "",
  operands: [1, Number.POSITIVE_INFINITY],
  usage: "action [argument ...]",
  run({ client, target, operands: [name, ...words], print }) {
    const session = client?.viewer?.home ?? target.window?.home;
    if (!session) throw failed("no current target");
    const context = {
      session,
      client: client?.viewer?.client ?? leadingClient(session),
      mayAsk: Boolean(client?.viewer),
    };
    return andThen(dispatchWords(context, name!, words), ({ text }) => {
      // The id of a new pane is of use to a script, but would cover the screen of whoever pressed a key.
      if (text && !client?.viewer) print(text);
    });
  },
});
