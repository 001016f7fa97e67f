import { isatty } from "node:tty";
import { invalid, UserError } from "../base/errors.ts";
import { writeAll } from "../os/ipc/write-all.ts";
import type { Json } from "../protocol/action-call.ts";
import type { Caller, PipeItem, Printed } from "../protocol/messages.ts";
import type { RpcClient } from "../rpc/client.ts";
import { reach } from "./act.ts";
import type { Invocation } from "./command.ts";

const [STDIN, STDOUT] = [0, 1];
const MAX_LINE_BYTES = 2 * 1024 * 1024;
const LINE_FEED = 0x0a;

/** With their line feeds. The next is read only when it is asked for. */
async function* inputLines(): AsyncGenerator<string> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of Bun.stdin.stream()) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(LINE_FEED); end >= 0 && end < MAX_LINE_BYTES; end = rest.indexOf(LINE_FEED)) {
      yield rest.toString("utf8", 0, end + 1);
      rest = rest.subarray(end + 1);
    }
    if (rest.length > MAX_LINE_BYTES) throw invalid("A line of a pipe's input is at most 2 MiB.");
  }
  if (rest.length > 0) yield rest.toString();
}

async function feed(link: RpcClient, pipeId: string): Promise<void> {
  const send = (payload?: string): Promise<unknown> => link.request({ name: "feed-pipe", args: { pipeId, payload } });
  // A line can reach a new server just ahead of the request that opens the pipe again.
  const deliver = (payload?: string): Promise<unknown> =>
    send(payload).catch((error: unknown) =>
      error instanceof UserError && error.code === "not_found" ? send(payload) : Promise.reject(error),
    );
  for await (const payload of inputLines()) await deliver(payload);
  await deliver();
}

export async function runPipe(invocation: Invocation, path: string, words: readonly string[]): Promise<void> {
  const target = await reach(invocation, path, "pipe", words);
  await target?.((link, caller) => pipe(link, caller, words));
}

/** One request holds the pipe open and brings its output. Others send its input, a line at a time. */
async function pipe(link: RpcClient, caller: Caller, words: readonly string[]): Promise<void> {
  const fault = Promise.withResolvers<never>();
  const onItem = (printed: Json): void => {
    const item = JSON.parse((printed as Printed).text!) as PipeItem;
    if ("feed" in item) feed(link, item.feed).catch(fault.reject);
    else if (!writeAll(STDOUT, item.output)) process.exit(0);
  };
  await Promise.race([
    link.command("pipe", words, { ...caller, stdin: isatty(STDIN) ? "terminal" : "stream" }, { onItem }),
    fault.promise,
  ]);
}
