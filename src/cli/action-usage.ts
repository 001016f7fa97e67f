import { parseWords } from "../actions/core/words.ts";
import { ACTIONS, requireAction } from "../actions/registry.ts";
import { invalid } from "../base/errors.ts";
import type { GivenLayout } from "../protocol/messages.ts";
import { readGivenLayout } from "../rpc/given-layout.ts";
import { currentFolder } from "../storage/paths.ts";
import { type Invocation, type Outline, printHelp, readArgs } from "./command.ts";

/** Throws if the words are not a good use of the action. Returns false if they asked for help, which it prints. */
export async function checkUsage(
  invocation: Invocation,
  path: string,
  name: string,
  words: readonly string[],
): Promise<boolean> {
  const { summary, args } = requireAction(name);
  return (await readArgs(invocation, { path, summary, args }, words)) !== undefined;
}

/** Reads the file that an action's words name as its layout, if they do. */
export function layoutNamedIn(name: string, words: readonly string[]): Promise<GivenLayout | undefined> {
  return readGivenLayout(parseWords(requireAction(name).args, words).values.layout, currentFolder());
}

export function actionOutline(name: string): Outline {
  const { summary, args } = requireAction(name);
  return { name, summary, args };
}

/** All that can follow `action`, by name. */
export function actionOutlines(): Outline[] {
  const declared = [...ACTIONS.values()].filter(({ internal }) => !internal).map(({ name }) => actionOutline(name));
  return declared.sort((a, b) => a.name.localeCompare(b.name));
}

export function listActions({ program }: Invocation, summary: string, asked: boolean): Promise<void> {
  if (!asked) throw invalid("Which action?", `Run \`${program} action --help\` to see them all.`);
  const entries = actionOutlines().map((action) => [action.name, action.summary] as const);
  return printHelp({
    path: `${program} action`,
    summary,
    args: {},
    list: { heading: "Actions", placeholder: "ACTION", entries },
  });
}
