import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Config } from "../config/config.ts";
import { linksFolder, linkTarget, pointLink } from "../os/links.ts";
import { fitsSocketAddress } from "../os/paths.ts";
import type { Session } from "../session/state.ts";

type Variables = Readonly<Record<string, string | undefined>>;

const AGENT = "SSH_AUTH_SOCK";
const AGENT_LINK = "agent";

/**
 * A client that runs in a pane has a session's link for its agent, and some login scripts point a link of their own
 * at the variable. Following links to their end keeps ours out of a loop. Undefined for one that leads nowhere.
 */
function resolveAgent(path: string): string | undefined {
  if (!isAbsolute(path)) return path;
  try {
    return realpathSync(path);
  } catch {
    return linkTarget(path) === undefined ? path : undefined;
  }
}

/** Points the session's link at its agent, and returns the link. Undefined if there can be none. */
function linkAgent(session: Session): string | undefined {
  const agent = session.environment[AGENT];
  if (!agent || !isAbsolute(agent)) return undefined;
  const folder = linksFolder(session.name, (path) => fitsSocketAddress(`${path}/${AGENT_LINK}`));
  const link = folder && `${folder}/${AGENT_LINK}`;
  return link && agent !== link && pointLink(link, agent) ? link : undefined;
}

/** Takes a client's values of the variables in `update_environment`. With no agent, it leaves old shells theirs. */
export function refreshEnvironment(session: Session, config: Config, env: Variables): void {
  const { environment } = session;
  for (const name of config.options.update_environment) {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    environment[name] = (name === AGENT && value ? (resolveAgent(value) ?? environment[name]) : value) ?? null;
  }
  linkAgent(session);
}

/** The server's own variables, with what attaching has changed. */
export function sessionVariables(session: Session): Record<string, string> {
  // Until a client attaches, the command that started the session stands in for one.
  if (Object.keys(session.environment).length === 0) refreshEnvironment(session, session.config, process.env);
  const link = linkAgent(session);
  const variables = Object.entries({ ...process.env, ...session.environment, ...(link && { [AGENT]: link }) });
  return Object.fromEntries(variables.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}
