// Decides how a pane that ran a coding agent is resurrected: into its own conversation, and never with its first prompt.

import type { Conversation } from "../../config/agents/conversation.ts";
import { type AgentDeclaration, commandsOf, labelOf, type Resumable } from "../../config/agents/declaration.ts";
import type { OfferedLine, PaneSpec } from "../../config/layouts/layout.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Environment } from "../../os/process/variables.ts";
import {
  type AgentCommand,
  agentInArguments,
  agentInLine,
  asResumable,
  NO_RESUME,
} from "../../session/conversations/agent-command.ts";
import { isConversationId, resumeArguments } from "../../session/conversations/arguments.ts";
import { looksRetitled, quoteWords, variablesNeeded } from "../../session/panes/shell-text.ts";
import { readConversations, storeOf } from "../conversations/stores.ts";
import type { SavedPane } from "./format.ts";

export interface AgentResurrection {
  runsCommands: boolean;
  /** The option `resume_agents`. */
  resumesAgents: boolean;
  variables: Environment;
  agents: readonly AgentDeclaration[];
}

export type Reopened = Partial<PaneSpec> & { notes: string[] };

type Command = AgentCommand<string | string[]>;
type Fate = { kind: "resume" | "stale"; id: string; file?: string } | { kind: "empty" } | { kind: "uncertain" };

/** The agent's command in the pane. It is not `isWhole` if the agent was started by something that is not in it. */
function commandOf(pane: SavedPane, agents: readonly Resumable[]): (Command & { isWhole: boolean }) | undefined {
  const { found, program, conversation, unconfirmed } = pane;
  const running = agents.find(({ kind }) => kind === conversation?.agent);
  const search = running ? { agents: [running], wasRunning: true, isAlias: conversation?.isAlias } : { agents };
  const argv = found ? found.argv : program.kind === "command" ? program.argv : undefined;
  const inArguments = argv && !looksRetitled(argv) ? agentInArguments({ ...search, isAlias: false }, argv) : undefined;
  const command = found?.text === undefined ? inArguments : agentInLine(search, found.text);
  if (command) return { ...command, isWhole: !unconfirmed && !found?.argv };
  const bare = running && agentInArguments({ agents: [running] }, commandsOf(running).slice(0, 1));
  return bare && { ...bare, isWhole: false };
}

function fateOf(
  { agent: { resume }, id: named }: Command,
  saved: Conversation | undefined,
  variables: Environment,
): Fate {
  const id = saved ? saved.id : named;
  if (!isConversationId(id)) return { kind: saved?.isEmpty ? "empty" : "uncertain" };
  const trusted: Fate = { kind: "resume", id, file: saved?.file };
  if (storeOf(resume) === undefined) return trusted;
  try {
    const [stored] = readConversations(resume, variables, { id, file: saved?.file });
    if (stored && !stored.isEmpty) return { ...trusted, file: stored.file };
  } catch {
    // The agent may be able to read what girih cannot, and will say so if not.
    return trusted;
  }
  if (!saved) return { kind: "uncertain" };
  return saved.isEmpty ? { kind: "empty" } : saved.file === undefined ? trusted : { kind: "stale", id };
}

/** The pane's own command, which runs only on Enter. */
function waiting({ found, program, cwd, conversation }: SavedPane, agent: string, note: string): Reopened {
  const kept = { conversation: { ...conversation, agent, job: undefined }, notes: [note] };
  if (!found) return { ...kept, program, suspended: true };
  const { text, shell, isSure, isPlain } = found;
  const offer: OfferedLine | undefined =
    text === undefined ? undefined : { text, shell, isSure, isPlain, stage: "type" };
  return { ...kept, program: { kind: "shell" }, cwd: found.cwd ?? cwd, offer };
}

/** Undefined for a pane that ran no agent, or one that holds no conversation. */
export function reopenAgent(pane: SavedPane, how: AgentResurrection): Reopened | undefined {
  const { found, program, conversation: saved } = pane;
  if (pane.isUnstarted || (!found && program.kind !== "command")) return undefined;
  const command = commandOf(pane, how.agents.map(asResumable));
  if (!command) {
    const note = `This waits for Enter, because the agent ${cleanLabel(saved?.agent ?? "")} is not declared.`;
    return saved && waiting(pane, saved.agent, note);
  }
  const { agent } = command;
  const label = labelOf(agent);
  if (agent.resume === NO_RESUME && command.words.length > 0)
    return waiting(pane, agent.kind, `This waits for Enter, because it may send a prompt to ${label} again.`);
  if (agent.resume === NO_RESUME || command.mode === "other") return undefined;
  if (command.mode === "once" || saved?.runsOnce)
    return waiting(pane, agent.kind, `This waits for Enter, because it would send its prompt to ${label} again.`);

  const variables = { ...how.variables, ...pane.env };
  const fate = fateOf(command, saved, variables);
  const isMoved = command.isMovable && saved?.folder !== undefined;
  const cwd = isMoved ? saved.folder : (found?.cwd ?? pane.cwd);
  const rewritten = command.rewrite(fate.kind === "resume" ? resumeArguments(agent.resume, fate.id) : [], isMoved);
  const text = typeof rewritten === "string" ? rewritten : quoteWords(rewritten);
  if (fate.kind === "stale" || fate.kind === "uncertain") {
    const why =
      fate.kind === "stale"
        ? `Cannot resume ${label}: its conversation ${fate.id} is gone.`
        : `It is not certain which conversation ${label} had here, so none is resumed.`;
    const notes = [why, `To start it again: ${cleanLabel(text)}`];
    return { program: { kind: "shell" }, cwd, conversation: undefined, notes };
  }

  const doubts: string[] = [];
  const unset = found && variablesNeeded(text).find((name) => variables[name] === undefined);
  if (!command.isWhole) doubts.push(`${label} was started by another command, whose settings this lacks`);
  if (command.unknownLauncher !== undefined)
    doubts.push(`${cleanLabel(command.unknownLauncher)} may not pass these arguments on to ${label}`);
  if (command.unknown.length > 0)
    doubts.push(`${command.unknown.join(" and ")} may have held a prompt, and is left out`);
  if (unset) doubts.push(`$${unset} may not be set`);
  else if (found && command.isWhole && !found.isSure) doubts.push("it may not do the same in a new shell");
  const notes = doubts.map((doubt) => `This waits for Enter, because ${doubt}.`);
  if (!command.isWhole && found?.text !== undefined) notes.unshift(`Was running: ${cleanLabel(found.text)}`);
  const continues = how.resumesAgents && !saved?.wasQuit;
  const runs = doubts.length === 0 && (continues || how.runsCommands);
  const conversation: Conversation = {
    agent: agent.kind,
    folder: isMoved ? cwd : undefined,
    isAlias: saved?.isAlias,
    wasQuit: saved?.wasQuit,
    ...(fate.kind === "resume" && { id: fate.id, file: fate.file, isResuming: true }),
    ...(fate.kind === "empty" && { isEmpty: true }),
  };
  if (!found && command.isWhole && typeof rewritten !== "string" && program.kind === "command")
    return { program: { ...program, argv: rewritten }, cwd, suspended: !runs, conversation, notes };
  // The agent's own command is not what a later save may run unasked, since it lacks what started the agent.
  const shell = command.isWhole ? found?.shell : undefined;
  const offer: OfferedLine = { text, shell, isSure: found?.isSure, stage: runs ? "run" : "type" };
  return { program: { kind: "shell" }, cwd, offer, conversation, notes };
}
