import type { Action } from "../actions/define.ts";
import { ACTIONS, requireAction } from "../actions/registry.ts";
import { currentFolder } from "../os/paths.ts";
import { invalid } from "../protocol/errors.ts";
import { type Invocation, printHelp, readArgs } from "./command.ts";
import { linkToTarget } from "./find-session.ts";
import { printLine } from "./output.ts";

async function perform(invocation: Invocation, path: string, action: Action, words: readonly string[]): Promise<void> {
  const args = (await readArgs(invocation, { path, summary: action.summary, args: action.args }, words)) as
    | Parameters<Action["run"]>[1]
    | undefined;
  if (!args) return;
  const link = await linkToTarget(invocation.globals.session);
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID } = process.env;
  const paneId = ZELLIJ_SESSION_NAME === link.name && ZELLIJ_PANE_ID ? `terminal_${ZELLIJ_PANE_ID}` : undefined;
  const result = await link.request({ name: action.name, args }, { cwd: currentFolder(), paneId });
  const text = action.print ? action.print(result, args) : result?.toString();
  if (text !== undefined) printLine(text);
}

export async function runAction(
  invocation: Invocation,
  summary: string,
  [name, ...words]: readonly string[],
): Promise<void> {
  if (name === undefined)
    throw invalid("Which action?", `Run \`${invocation.program} action --help\` to see them all.`);
  if (name === "help" && words[0]) return runAction(invocation, summary, [words[0], "--help"]);
  if (name !== "help" && name !== "-h" && name !== "--help")
    return perform(invocation, `action ${name}`, requireAction(name), words);
  const listed = [...ACTIONS.values()]
    .filter((action) => !action.internal)
    .sort((a, b) => a.name.localeCompare(b.name));
  const entries = listed.map((action) => [action.name, action.summary] as const);
  await printHelp({
    path: `${invocation.program} action`,
    summary,
    args: {},
    list: { heading: "Actions", placeholder: "ACTION", entries },
  });
}

/** `run` is `new-pane` with a command that must be given. */
export function runCommand(invocation: Invocation, summary: string, words: readonly string[]): Promise<void> {
  const newPane = requireAction("new-pane");
  const { command, borderless } = newPane.args;
  const args = {
    ...newPane.args,
    borderless: { ...borderless!, short: "b" },
    command: { ...command!, required: true },
  };
  return perform(invocation, "run", { ...newPane, summary, args }, words);
}
