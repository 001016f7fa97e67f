// A command that is followed by a verb: `girih agent start` is the action `agent-start`.

import { invalid } from "../base/errors.ts";
import { nearestHint } from "../base/nearest.ts";
import { perform } from "./act.ts";
import { type Command, type Invocation, printHelp } from "./command.ts";
import { outlineOf } from "./outline.ts";

export interface Group {
  name: string;
  summary: string;
  /** Loads the verbs that need no session. One takes the place of an action of its name. */
  ownVerbs?(): Promise<readonly Command[]>;
}

async function verbsOf({ name: group, ownVerbs }: Group): Promise<Command[]> {
  const { ACTIONS } = await import("../actions/registry.ts");
  const prefix = `${group}-`;
  const actions = [...ACTIONS.values()].filter(({ name }) => name.startsWith(prefix));
  const derived = actions.map(({ name: action, summary, args }): Command => {
    const name = action.slice(prefix.length);
    return {
      name,
      summary,
      usage: async () => ({ args }),
      run: (invocation, words) => perform(invocation, `${group} ${name}`, action, words),
    };
  });
  const byName = new Map([...derived, ...((await ownVerbs?.()) ?? [])].map((verb) => [verb.name, verb]));
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name));
}

async function runVerb(group: Group, invocation: Invocation, words: readonly string[]): Promise<void> {
  const [name, ...rest] = words[0] === "help" && words[1] ? [words[1], "--help"] : words;
  const path = `${invocation.program} ${group.name}`;
  const verbs = await verbsOf(group);
  const verb = verbs.find((each) => each.name === name);
  if (verb) return verb.run(invocation, rest);
  if (name === "help" || name === "-h" || name === "--help") {
    const entries = verbs.map((each) => [each.name, each.summary] as const);
    const list = { heading: "Commands", placeholder: "COMMAND", entries };
    return printHelp({ path, summary: group.summary, args: {}, list });
  }
  const names = verbs.map((each) => each.name);
  const all = `It takes ${names.join(", ")}.`;
  if (name === undefined || name.startsWith("-")) throw invalid(`\`${path}\` needs a command.`, all);
  throw invalid(`\`${path}\` has no command named ${JSON.stringify(name)}.`, nearestHint(name, names) ?? all);
}

export function defineGroup(group: Group): Command {
  return {
    name: group.name,
    summary: group.summary,
    isGroup: true,
    usage: async () => ({ args: {}, children: await Promise.all((await verbsOf(group)).map(outlineOf)) }),
    run: (invocation, words) => runVerb(group, invocation, words),
  };
}
