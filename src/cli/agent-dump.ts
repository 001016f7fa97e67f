import { agentText, loadAgents } from "../config/agents/agents.ts";
import { requireAgent } from "../config/agents/lookup.ts";
import type { Globals } from "./command.ts";
import { printLine } from "./output.ts";
import { configPlace } from "./start.ts";

export function dumpAgent(globals: Globals, kind: string): void {
  printLine(agentText(requireAgent(loadAgents(configPlace(globals, undefined) ?? {}), kind)));
}
