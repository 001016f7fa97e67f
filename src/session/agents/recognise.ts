// Tells which agent a pane runs, from its processes.

import { basename } from "node:path";
import { type AgentDeclaration, commandsOf } from "../../config/agents/declaration.ts";
import { isAtPrompt, programName, scriptOf } from "../activity/foreground.ts";
import type { ProcessInfo } from "../process-info.ts";
import type { Session } from "../state.ts";

/** What npm's shims and bundlers add to a command's name. */
const PACKAGING = /\.(?:[cm]?[jt]s|exe)$/;
/** At most this many processes under a wrapper script are looked at. */
const MAX_DESCENDANTS = 16;

export interface Recognised {
  agent: AgentDeclaration;
  /** The name or path that gave it away. */
  by: string;
}

/** Whether a name or path is that of the agent's command, or of a script in its package. */
export function isProgramOf(agent: AgentDeclaration, program: string): boolean {
  const file = basename(program);
  const names = [file, file.replace(PACKAGING, "")];
  const isInPackage = (name: string): boolean =>
    program.includes(`/node_modules/${name}/`) || program.includes(`-packages/${name}/`);
  return commandsOf(agent).some((command) => names.includes(basename(command))) || !!agent.packages?.some(isInPackage);
}

/** The agent that a command line starts. */
export function agentRunBy(agents: readonly AgentDeclaration[], argv: readonly string[]): Recognised | undefined {
  for (const by of [argv[0], scriptOf(argv)]) {
    if (!by) continue;
    // A process title may go on after the name.
    const program = by.includes("/") ? by : by.split(" ")[0]!;
    const agent = agents.find((each) => isProgramOf(each, program));
    if (agent) return { agent, by };
  }
  return undefined;
}

/** The command lines of the foreground job, outermost first. */
function* commandLines(session: Session, process: ProcessInfo, isInteractive: boolean): Generator<readonly string[]> {
  yield process.foreground ?? [];
  yield process.worker.argv ?? [];
  // A wrapper may start the agent beside a helper of its own. Only a program with an interface is worth that search.
  if (!isInteractive || !/^(?:ba|da|z)?sh$|^np[mx]\b/.test(programName(process.foreground?.[0] ?? ""))) return;
  const queue = [process.foregroundPid];
  for (let index = 0; index < queue.length && index <= MAX_DESCENDANTS; index++) {
    const found = session.processes.summarize(queue[index]!);
    if (found?.job !== process.job || found.isPiped) continue;
    yield found.argv ?? [];
    queue.push(...found.children);
  }
}

/** The outermost agent counts, since it may run another as a tool. */
export function recognise(session: Session, process: ProcessInfo, isInteractive: boolean): Recognised | undefined {
  if (isAtPrompt(session, process)) return undefined;
  for (const argv of commandLines(session, process, isInteractive)) {
    const found = agentRunBy(session.agents.current(), argv);
    if (found) return found;
  }
  return undefined;
}
