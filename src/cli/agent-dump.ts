import { agentText, loadAgents } from "../config/agents/agents.ts";
import { requireAgent } from "../config/agents/lookup.ts";
import type { Globals } from "./command.ts";
import { configPlace } from "./config-place.ts";
import { printLine } from "./output.ts";

export function dumpAgent(globals: Globals, kind: string): void {
  printLine(agentText(requireAgent(loadAgents(configPlace(globals, undefined) ?? {}), kind)));
}
