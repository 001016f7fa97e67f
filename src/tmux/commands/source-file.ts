import { failed, messageOf } from "../../base/errors.ts";
import { decodeOs } from "../../base/os-string.ts";
import { type Attempt, type Matches, readMatching } from "../../os/files/glob.ts";
import { type Call, defineCommand, Runaway } from "../command.ts";
import { originIn, parseConfig } from "../config.ts";
import { NO_SUCH_FILE } from "../config-paths.ts";
import { expand } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";
import { MAX_TEXT_LENGTH } from "../language/parse.ts";
import { isValid } from "../lookup.ts";
import { parseContext } from "../parse-context.ts";
import { printConfigErrors } from "../report.ts";

const MAX_NESTED_FILES = 50;

async function readCallers({ client }: Call, path: string): Promise<Attempt<string>> {
  if (!client?.process || client.session || client.isControl) return { reason: "Bad file descriptor" };
  const pieces: Uint8Array[] = [];
  let length = 0;
  try {
    await client.process.readFile(path, (bytes) => {
      length += bytes.length;
      if (length > MAX_TEXT_LENGTH) throw failed("File too large");
      pieces.push(Uint8Array.from(bytes));
    });
  } catch (error) {
    return { reason: messageOf(error) };
  }
  return { value: decodeOs(Buffer.concat(pieces)) };
}

async function read(call: Call, pattern: string): Promise<Matches> {
  const { server, client } = call;
  const cwd = folderFor(server, client);
  const touched = pattern.startsWith("/") ? pattern : cwd;
  const found =
    pattern === "-" ? "descriptor" : await server.host.files.run(touched, readMatching, pattern, cwd, MAX_TEXT_LENGTH);
  return found === "descriptor" ? { value: [[pattern, await readCallers(call, pattern)]] } : found;
}

async function load(call: Call, file: string, text: string): Promise<void> {
  const { server, client, flags, target } = call;
  const origin = originIn(file, { ...call.origin, current: isValid(server, target) ? target : call.origin.current });
  const context = parseContext(server, origin);
  if (flags.has("n")) context.assign = (): void => {};
  const show = flags.has("v") && !client?.isControl ? call.print : undefined;
  const commands = await parseConfig(server, text, context, { file, show });
  if (!commands && client && !client.session) client.status = 1;
  if (commands && !flags.has("n")) call.insert(commands, origin);
}

async function source(call: Call): Promise<void> {
  const { server, client, flags } = call;
  const files: [string, Attempt<string>][] = [];
  const faults: string[] = [];
  for (const operand of call.operands) {
    const pattern = flags.has("F") ? expand(server, operand, call.scope) : operand;
    const found = await read(call, pattern);
    if ("reason" in found) faults.push(`${found.reason}: ${pattern}`);
    else if (found.value.length > 0) files.push(...found.value);
    else if (!flags.has("q")) faults.push(`${NO_SUCH_FILE}: ${pattern}`);
  }
  // The command has failed only if it has nothing to load.
  const last = files.length === 0 ? faults.pop() : undefined;
  for (const fault of faults) call.error(fault);
  if (last !== undefined) throw failed(last);
  for (const [file, text] of files) {
    if ("reason" in text) call.error(`${text.reason}: ${file}`);
    else await load(call, file, text.value);
  }
  if (client && files.length > 0) printConfigErrors(server, client);
}

export const sourceFile = defineCommand({
  name: "source-file",
  alias: "source",
  summary: "Run the commands in files.",
  flags: "t:Fnqv",
  operands: [1, Number.POSITIVE_INFINITY],
  usage: "[-Fnqv] [-t target-pane] path ...",
  target: { kind: "pane", mayFail: true },
  run(call): Promise<void> {
    if ((call.origin.fileDepth ?? 0) >= MAX_NESTED_FILES) throw new Runaway("too many nested files");
    return source(call);
  },
});
