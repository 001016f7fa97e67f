// Tells which agent a pane runs, from the arguments of its foreground processes.

import { type AgentDeclaration, commandsOf } from "../../config/agents/declaration.ts";
import { namesIn, scriptOf } from "../activity/foreground.ts";
import type { ProcessInfo } from "../process-info.ts";

function runs(agent: AgentDeclaration, argv: readonly string[]): boolean {
  const path = scriptOf(argv) ?? argv[0] ?? "";
  return (
    namesIn(argv).some((name) => commandsOf(agent).includes(name)) ||
    (agent.packages ?? []).some((name) => path.includes(`/node_modules/${name}/`))
  );
}

/** The outermost process decides, since an agent may run another as a tool. */
export function recognise(agents: readonly AgentDeclaration[], process: ProcessInfo): AgentDeclaration | undefined {
  for (const argv of [process.foreground, process.worker.argv]) {
    const agent = argv && agents.find((each) => runs(each, argv));
    if (agent) return agent;
  }
  return undefined;
}
