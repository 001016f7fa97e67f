import { invalid } from "../base/errors.ts";
import type { Json } from "../protocol/action-call.ts";
import type { Printed } from "../protocol/messages.ts";
import { asksForJson, hasFlag, type Invocation } from "./command.ts";
import { findTarget, type Target } from "./find-session.ts";
import { printError, streamBytes, streamLine } from "./output.ts";

const BROKEN_PIPE_STATUS = 141;
const MAX_INPUT_BYTES = 8 * 1024 * 1024;

/**
 * Has the server parse, run and format an action. Loading the declarations here would take a third of the call,
 * so that is done only for help, or to report bad usage when there is no server to do it.
 */
export async function perform(
  invocation: Invocation,
  path: string,
  name: string,
  words: readonly string[],
): Promise<void> {
  if (hasFlag(words, /^--all-sessions$/))
    return (await import("./all-sessions.ts")).performInAll(invocation, path, name, words);
  const target = await reach(invocation, path, name, words, true);
  if (!target) return;
  const print = ({ text }: Printed): void => {
    // Standard output has been closed, as by `head`.
    if (text !== undefined && !streamLine(text)) process.exit(0);
  };
  let isWatchingReader = false;
  const onItem = (item: Json): void => {
    const { base64 } = item as Printed;
    if (base64 !== undefined) {
      // The status of the command that printed them is not known, and must not read as success.
      if (!streamBytes(Uint8Array.fromBase64(base64))) process.exit(BROKEN_PIPE_STATUS);
      return;
    }
    print(item as Printed);
    if (isWatchingReader) return;
    isWatchingReader = true;
    import("./reader-watch.ts").then(({ exitWhenReaderLeaves }) => exitWhenReaderLeaves());
  };
  const input = hasFlag(words, /^--stdin$/) ? await readInput() : undefined;
  const mayNameLayout =
    (name === "override-layout" || hasFlag(words, /^(--layout($|=)|-[a-z]*l)/)) &&
    words.some((word) => /[/.]/.test(word));
  const layout = mayNameLayout ? await (await import("./action-usage.ts")).layoutNamedIn(name, words) : undefined;
  const printed = await target((link, caller) =>
    link.command(name, words, { ...caller, input, layout, opensPaths: true }, { onItem }),
  );
  if (printed.path === undefined) print(printed);
  else (await import("../os/files/write-path.ts")).writeToPath(printed.path, `${printed.text}\n`);
  if (printed.note !== undefined) printError(printed.note);
  if (printed.status) process.exit(printed.status);
}

/** Connects for an action, unless the words ask for its help. */
export async function reach(
  invocation: Invocation,
  path: string,
  name: string,
  words: readonly string[],
  isBrief = false,
): Promise<Target | undefined> {
  invocation.json = asksForJson(words);
  const checkHere = async (): Promise<boolean> =>
    (await import("./action-usage.ts")).checkUsage(invocation, path, name, words);
  // Only the declarations can tell whether a word such as `-aj` holds the flag for JSON or for help.
  if (hasFlag(words, /^(--help$|-h|-j[a-z]|-[a-z]+[hj])/) && !(await checkHere())) return undefined;
  return findTarget(invocation.globals.session, isBrief).catch(async (error: unknown) => {
    await checkHere();
    throw error;
  });
}

async function readInput(): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of Bun.stdin.stream()) {
    bytes += chunk.length;
    if (bytes > MAX_INPUT_BYTES) throw invalid("--stdin takes at most 8 MiB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

export async function runAction(
  invocation: Invocation,
  summary: string,
  [name, ...words]: readonly string[],
): Promise<void> {
  if (name === "help" && words[0]) return runAction(invocation, summary, [words[0], "--help"]);
  if (name !== undefined && !["help", "-h", "--help"].includes(name))
    return perform(invocation, `action ${name}`, name, words);
  return (await import("./action-usage.ts")).listActions(invocation, summary, name !== undefined);
}
