import { realpathSync } from "node:fs";
import { linkTarget, pointLink } from "../os/files/symlinks.ts";

/**
 * A client that runs in a pane has a session's link for its agent, and some login scripts point a link of their own
 * at the variable. Following links to their end keeps ours out of a loop. Undefined for one that leads nowhere.
 */
function resolveAgent(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return linkTarget(path) === undefined ? path : undefined;
  }
}

/** Points the link that panes have in SSH_AUTH_SOCK at an agent. */
export function pointAgentLink(link: string, agent: string): void {
  const target = resolveAgent(agent);
  if (target !== undefined && target !== link) pointLink(link, target);
}
