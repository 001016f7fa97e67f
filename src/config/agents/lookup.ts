import { invalid } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import type { AgentDeclaration } from "./declaration.ts";

export function requireAgent(agents: readonly AgentDeclaration[], kind: string): AgentDeclaration {
  const agent = agents.find((each) => each.kind === kind);
  if (agent) return agent;
  const kinds = agents.map((each) => each.kind);
  const hint = nearestHint(kind, kinds) ?? `The kinds are ${kinds.join(", ")}.`;
  throw invalid(`There is no agent named ${JSON.stringify(kind)}.`, hint);
}
