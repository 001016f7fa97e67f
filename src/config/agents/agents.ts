// The user's `agents.kdl`, laid over the bundled declarations.

import type { ConfigPlace } from "../../protocol/messages.ts";
import { type ConfigFile, readConfigFile } from "../config-file.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { type KdlNode, stringOf } from "../kdl/nodes.ts";
import { parseKdl } from "../kdl/parse.ts";
import { quoteKdl } from "../kdl/strings.ts";
import { BUNDLED_AGENTS } from "./bundled/index.ts";
import type { AgentDeclaration } from "./declaration.ts";
import { agentForm } from "./form.ts";

export const AGENTS_FILE = "agents.kdl";
const MAX_AGENTS = 100;
const KIND = /^[a-z\d][a-z\d_.-]{0,39}$/;

/** Each part that the user gives replaces the bundled one, but the user's rules come before the bundled rules. */
function readAgent(node: KdlNode): AgentDeclaration {
  const [first, ...args] = node.args;
  const kind = stringOf(first) ?? "";
  if (!KIND.test(kind)) {
    const hint = 'A kind is up to 40 small letters, digits, dots and dashes, as in: agent "my-agent" { ... }';
    throw kdlError(first?.at ?? node.at, "An agent needs a kind.", hint);
  }
  const { replace, ...parts } = agentForm.read([{ ...node, args }]);
  const bundled = replace ? undefined : BUNDLED_AGENTS.find((each) => each.kind === kind);
  return { ...bundled, ...parts, kind, rules: [...(parts.rules ?? []), ...(bundled?.rules ?? [])] };
}

/** The user's agents, and then the bundled ones that the file does not name. */
export function parseAgents(file: ConfigFile | undefined): readonly AgentDeclaration[] {
  const agents = new Map<string, AgentDeclaration>();
  for (const node of file ? parseKdl(file.text, file.path).nodes : []) {
    if (node.name !== "agent")
      throw kdlError(node.at, `${quoted(node.name)} is not an agent.`, 'Each begins like this: agent "my-agent" {');
    if (agents.size === MAX_AGENTS) throw kdlError(node.at, `There can be at most ${MAX_AGENTS} agents.`);
    const agent = readAgent(node);
    if (agents.has(agent.kind)) throw kdlError(node.at, `The agent ${quoted(agent.kind)} is declared twice.`);
    agents.set(agent.kind, agent);
  }
  return [...agents.values(), ...BUNDLED_AGENTS.filter(({ kind }) => !agents.has(kind))];
}

/** For commands that need no session. A session has `session.agents`. */
export function loadAgents(place: ConfigPlace): readonly AgentDeclaration[] {
  return parseAgents(readConfigFile(place, AGENTS_FILE));
}

/** A whole declaration, as `agents.kdl` would have it. */
export function agentText({ kind, ...parts }: AgentDeclaration): string {
  return agentForm.write(`agent ${quoteKdl(kind)}`, { ...parts, replace: true }).join("\n");
}
