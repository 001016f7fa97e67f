import type { ArgRecord } from "../actions/core/define.ts";
import { cellText } from "../actions/core/table.ts";
import { requireAction } from "../actions/registry.ts";
import { AllSessionsClient } from "../directory/all-sessions/client.ts";
import type { Json } from "../protocol/action-call.ts";
import type { InSession, Waited } from "../protocol/events.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { type Invocation, readArgs } from "./command.ts";
import { printError, printLine, streamLine } from "./output.ts";
import { exitWhenReaderLeaves } from "./reader-watch.ts";

/** Runs an action that has been given `--all-sessions`. No one server is asked, so it is parsed and printed here. */
export async function performInAll(
  invocation: Invocation,
  path: string,
  name: string,
  words: readonly string[],
): Promise<void> {
  const { summary, args: declared, print } = requireAction(name);
  const args = (await readArgs(invocation, { path, summary, args: declared }, words)) as ArgRecord | undefined;
  if (!args) return;
  if (name === "events") exitWhenReaderLeaves();
  const onItem = (item: Json): void => {
    if (!streamLine(JSON.stringify(item))) process.exit(0);
  };
  const result = await new AllSessionsClient(BunChannel.open, printError).request({ name, args }, { onItem });
  const text = print?.(result, args);
  const prefix = name === "wait" && !args.json ? `${cellText((result as InSession<Waited>).session)}\t` : "";
  if (text !== undefined) printLine(prefix + text);
}
