import type { AgentDeclaration } from "../../config/agents/declaration.ts";
import type { Pane, Session } from "../state.ts";
import { AgentScreen } from "./agent-screen.ts";

/** The declaration of the agent that a pane was last seen to run. `activityOf` brings that up to date. */
export function agentOf(session: Session, pane: Pane): AgentDeclaration | undefined {
  const kind = pane.activity?.agent;
  return kind === undefined ? undefined : session.agents.current().find((agent) => agent.kind === kind);
}

/** Whether the input box of a pane's agent holds text that has not been submitted. */
export function hasDraft(session: Session, pane: Pane): boolean {
  const agent = agentOf(session, pane);
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  return agent !== undefined && terminal !== undefined && new AgentScreen(terminal).hasDraft(agent);
}
