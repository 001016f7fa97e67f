// Reads and parses config files, for the server's start and for `source-file`.

import { failed, messageOf, UserError } from "../base/errors.ts";
import { resolve } from "../base/path.ts";
import { readWholeText } from "../os/files/glob.ts";
import { configPaths, NO_SUCH_FILE } from "./config-paths.ts";
import { lookUpVariable } from "./environment.ts";
import { MAX_TEXT_LENGTH, type ParseContext, type ParseOptions, parseInSteps } from "./language/parse.ts";
import type { CommandList } from "./language/syntax.ts";
import type { Origin, TmuxServer } from "./model.ts";
import { parseContext } from "./parse-context.ts";
import { addConfigError, showConfigErrors } from "./report.ts";

const SLICE_MS = 4;

export function sleep({ host }: TmuxServer, milliseconds: number): Promise<void> {
  return new Promise((done) => host.loop.timer(done).setIn(milliseconds));
}

/** Rejects with the system's text. */
async function readConfigText({ host }: TmuxServer, path: string): Promise<string> {
  const read = await host.files.run(path, readWholeText, path, MAX_TEXT_LENGTH);
  if ("reason" in read) throw failed(read.reason);
  return read.value;
}

/** A file with an error gives no commands at all, and leaves its error to be shown. */
export async function parseConfig(
  server: TmuxServer,
  text: string,
  context: ParseContext,
  options: ParseOptions,
): Promise<CommandList | undefined> {
  const parsing = parseInSteps(text, context, { ...options, groupsByLine: true });
  try {
    for (; ; await sleep(server, 0)) {
      for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline; ) {
        const { done, value } = parsing.next();
        if (done) return value;
      }
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    addConfigError(server, error.message);
    return undefined;
  }
}

/** What the commands of a file run with. */
export function originIn(file: string, outer: Origin): Origin {
  return { ...outer, variables: { ...outer.variables, current_file: file }, fileDepth: (outer.fileDepth ?? 0) + 1 };
}

async function runFiles(server: TmuxServer, mayBeMissing: boolean): Promise<void> {
  const lists: [string, CommandList | undefined][] = [];
  for (const file of server.configFiles) {
    const text = await readConfigText(server, file).catch((error: unknown) => {
      if (!mayBeMissing || messageOf(error) !== NO_SUCH_FILE) addConfigError(server, `${file}: ${messageOf(error)}`);
    });
    if (text) lists.push([file, await parseConfig(server, text, parseContext(server, {}), { file })]);
  }
  await Promise.all(lists.map(([file, commands]) => commands && server.commands.run(commands, originIn(file, {}))));
}

/** Runs the files of `-f`, or without any the usual ones. `cwd` is that of the client that started the server. */
export async function loadConfig(server: TmuxServer, files: readonly string[], cwd: string): Promise<void> {
  const usual = configPaths((name) => lookUpVariable(server, name));
  server.configFiles = files.length > 0 ? files.map((file) => resolve(cwd, file)) : usual;
  // Scripts give this for every server that they start, and it should not cost them a file worker.
  if (server.configFiles.every((file) => file === "/dev/null")) return;
  server.loading = { cwd };
  try {
    await runFiles(server, files.length === 0);
  } finally {
    server.loading = undefined;
    showConfigErrors(server);
  }
}
