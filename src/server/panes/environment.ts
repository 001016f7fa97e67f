// The variables of a session's programs: those that it was started with, and what attaching has changed.

import { isAbsolute } from "node:path";
import type { Config } from "../../config/config.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { OF_A_TERMINAL } from "../../os/process/terminal-variables.ts";
import type { Session } from "../../session/state.ts";
import { pointAgentLink } from "../../storage/agent-link.ts";

const AGENT = "SSH_AUTH_SOCK";

function currentAgent({ environment, defaults, config }: Session): string | undefined {
  const isRefreshed = Object.hasOwn(environment, AGENT);
  const agent =
    isRefreshed || !config.options.update_environment.includes(AGENT) ? environment[AGENT] : defaults.variables[AGENT];
  return agent && isAbsolute(agent) ? agent : undefined;
}

/** Only for a server's start: it touches the user's paths. */
export function linkAgent(session: Session): void {
  const [link, agent] = [session.links?.agent, currentAgent(session)];
  if (link && agent) pointAgentLink(link, agent);
}

/**
 * Takes a client's values of the variables in `update_environment`, and of those that name its terminal.
 * If the client has no SSH agent, the link still points to the last one, which running shells go on using.
 */
export function refreshEnvironment(
  session: Session,
  config: Config,
  env: Readonly<Record<string, string | undefined>>,
  files: FileWorkers,
): void {
  const { environment, defaults, links } = session;
  // The first client is usually the command that started the session, whose agent has just been linked.
  const isLinked = Object.keys(environment).length === 0 && env[AGENT] === defaults.variables[AGENT];
  const ofTerminals = Object.keys({ ...defaults.variables, ...environment, ...env }).filter((name) =>
    OF_A_TERMINAL.test(name),
  );
  for (const name of [...ofTerminals, ...config.options.update_environment])
    environment[name] = (Object.hasOwn(env, name) ? env[name] : undefined) ?? null;
  const agent = currentAgent(session);
  // If the link's folder does not answer, neither would the link.
  if (links?.agent && agent && !isLinked) files.run(links.agent, pointAgentLink, links.agent, agent).catch(() => {});
}

export function sessionVariables(session: Session): Record<string, string> {
  const link = currentAgent(session) && session.links?.agent;
  const variables = Object.entries({
    ...session.defaults.variables,
    ...session.environment,
    ...(link && { [AGENT]: link }),
  });
  return Object.fromEntries(variables.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}
