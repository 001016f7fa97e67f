// `girih agent install`, `uninstall` and `status`.

import { isatty } from "node:tty";
import { json, table } from "../actions/core/table.ts";
import { invalid } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { Direction } from "../config/agents/install/files.ts";
import { agentStatus, Plan } from "../config/agents/install/installer.ts";
import type { AgentSetup } from "../protocol/agent-setup.ts";
import type { Globals } from "./command.ts";
import { configPlace } from "./config-place.ts";
import { confirm } from "./confirm.ts";
import { printError, printLine } from "./output.ts";

const CONTEXT_LINES = 2;
const COLOURS: Readonly<Record<string, number>> = { "+": 32, "-": 31, "@": 36 };

interface Choices {
  kind?: readonly string[] | undefined;
  yes?: boolean | undefined;
  dryRun?: boolean | undefined;
  json?: boolean | undefined;
}

export function printStatus(globals: Globals, choices: Choices): void {
  const setups = agentStatus(configPlace(globals, undefined) ?? {}, choices.kind);
  const columns = {
    AGENT: ({ agent }: AgentSetup) => agent,
    FOUND: ({ found }: AgentSetup) => found,
    HOOKS: ({ hooks }: AgentSetup) => hooks?.state,
    MCP: ({ mcp }: AgentSetup) => mcp?.state,
    SKILL: ({ skill }: AgentSetup) => skill?.state,
  };
  printLine(choices.json ? json(setups) : table(setups, [columns]));
  const errors = setups.flatMap(({ hooks, mcp, skill }) => [hooks, mcp, skill].flatMap((part) => part?.error ?? []));
  if (!choices.json) for (const error of new Set(errors)) printError(error);
}

function printDiff(diff: string): void {
  const hasColour = isatty(1) && !process.env.NO_COLOR;
  const lines = diff.trimEnd().split("\n");
  const shown = lines.map((line, index) => {
    const text = line
      .split("\t")
      .map((piece) => printable(piece))
      .join("\t");
    const style = index < 2 ? 1 : COLOURS[line[0]!];
    return hasColour && style ? `\x1b[${style}m${text}\x1b[m` : text;
  });
  printLine(`${shown.join("\n")}\n`);
}

export function changeSetup(direction: Direction, globals: Globals, choices: Choices): void {
  const plan = new Plan(direction, configPlace(globals, undefined) ?? {}, choices.kind);
  const described = plan.describe(choices.json ? 0 : CONTEXT_LINES);
  const { agents, changes, notes } = described;
  const files = `${changes.length} ${changes.length === 1 ? "file" : "files"}`;
  if (!choices.json) {
    // Every agent gets the same skill, which is shown once.
    const seen = new Map<string, string>();
    for (const { path, diff } of changes) {
      const [from, to, ...body] = diff.split("\n");
      const first = seen.get(body.join("\n"));
      printDiff(first ? `${from}\n${to}\n(the same change as to ${first})` : diff);
      if (!first) seen.set(body.join("\n"), path);
    }
  }
  const isToApply = changes.length > 0 && !choices.dryRun;
  if (isToApply && !choices.yes) {
    if (choices.json || !isatty(0) || !isatty(1))
      throw invalid(
        "Nothing was changed, as there is nobody to ask.",
        "Give --yes to make the changes, or --dry-run to see them.",
      );
    confirm(`Change ${files}?`);
  }
  if (isToApply) plan.apply();
  if (choices.json) printLine(json({ ...described, applied: !choices.dryRun }));
  else if (changes.length === 0) printLine([`Nothing to change for ${agents.join(", ")}.`, ...notes].join("\n"));
  else if (choices.dryRun) printLine(`Would change ${files}.`);
  else printLine([`Changed ${files}. Agents that are running must be started again.`, ...notes].join("\n"));
}
