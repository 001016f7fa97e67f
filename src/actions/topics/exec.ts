import { failed, invalid } from "../../base/errors.ts";
import { noProgramIn } from "../../session/focus/typing.ts";
import { isPlugin } from "../../session/lookup.ts";
import type { LineRequest } from "../../session/ports.ts";
import { arg, toMilliseconds } from "../core/arg.ts";
import { defineAction, type Exchange } from "../core/define.ts";

const MAX_LINE_BYTES = 16 * 1024;
/** The caller holds a result whole. The command line prints output as it comes, and has no limit. */
const MAX_RESULT_BYTES = 64 * 1024 * 1024;

export type Executed = { pane_id: string; exit_status: number; output: string };

/** Makes output the text of a result, in parts if the caller takes those. */
function gatherText({ emitPart }: Exchange): { print: LineRequest["print"]; finish(): { output?: string } } {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let [unsent, size] = ["", 0];
  return {
    print(bytes): Promise<void> | undefined {
      size += bytes.length;
      if (size > MAX_RESULT_BYTES)
        throw failed("The line has printed more than the 64 MiB that a result holds.", "Send its output to a file.");
      const output = decoder.decode(bytes, { stream: true });
      if (emitPart) return emitPart({ output }) ?? undefined;
      unsent += output;
      return undefined;
    },
    finish(): { output?: string } {
      const output = unsent + decoder.decode();
      if (!emitPart) return { output };
      void emitPart({ output });
      return {};
    },
  };
}

export const exec = defineAction({
  name: "exec",
  summary: "Run a line in a pane's own shell, print its output, and exit with its status.",
  target: "pane",
  internal: true,
  args: {
    paneId: arg.paneId({ short: "p", required: true, unless: "panePurpose", help: "The pane whose shell runs it" }),
    line: arg.text({
      positional: true,
      required: true,
      help: "Commands in the language of that shell, as one argument",
    }),
    timeout: arg.duration({ help: "Give up after this long, with status 124, and leave the line running" }),
    ansi: arg.flag({ short: "a", help: "Keep colours and other escape sequences" }),
    json: arg.flag({ short: "j", help: "Print JSON with the output and the status, once the line has ended" }),
  },
  async run({ session, pane, exchange }, { line, timeout, ansi = false, json }): Promise<Executed> {
    if (!exchange) throw invalid("Only a script can use exec.");
    if (line.trim() === "" || line.includes("\0")) throw invalid("LINE takes a command, with no NUL in it.");
    if (Buffer.byteLength(line) > MAX_LINE_BYTES)
      throw invalid("LINE takes at most 16 KiB.", "Put the commands in a file, and source that.");
    if (isPlugin(pane)) throw failed(`Pane ${pane.id} is a plugin, not a terminal.`);
    if (pane.held) throw noProgramIn(pane);
    const printBytes = json ? undefined : exchange.printBytes;
    const text = printBytes ? { print: printBytes, finish: () => ({}) } : gatherText(exchange);
    const exit_status = await session.paneRuntime.runLine(pane, {
      line,
      keepsSequences: ansi,
      timeoutMs: timeout === undefined ? undefined : toMilliseconds(timeout),
      signal: exchange.signal,
      print: text.print,
    });
    return { pane_id: pane.id, exit_status, ...text.finish() } as Executed;
  },
  status: (result) => result.exit_status,
  printPart: ({ output }: Pick<Executed, "output">, _, followsPart) =>
    `${followsPart ? "" : '{"output":"'}${JSON.stringify(output).slice(1, -1)}`,
  print(result, { json }) {
    if (!json) return undefined;
    return "output" in result ? JSON.stringify(result) : `",${JSON.stringify(result).slice(1)}`;
  },
});
