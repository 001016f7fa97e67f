// When a server starts, and when it ends.

import type { TmuxStart } from "../../protocol/tmux.ts";
import { loadConfig } from "../config.ts";
import { controlOf } from "../control/client.ts";
import { inheritEnvironment } from "../environment.ts";
import { killJobs } from "../jobs.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { closeSession } from "../tree/sessions.ts";
import { sync } from "../tree/sync.ts";
import { dismissForExit, exitClient } from "./attachment.ts";

/** Resolves when the config files have run. */
export async function startServer(server: TmuxServer, { defaults, shell, configFiles, cwd }: TmuxStart): Promise<void> {
  inheritEnvironment(server, defaults.variables, shell);
  await loadConfig(server, configFiles, cwd);
}

export function isUnwanted(server: TmuxServer): boolean {
  if (server.clients.size > 0 || server.commands.isBusy || !option(server, "exit-empty")) return false;
  return server.host.homes().length === 0 || option(server, "exit-unattached");
}

/** Sends every client away but `asker`, and ends the jobs. */
export function releaseServer(server: TmuxServer, asker?: TmuxClient): void {
  server.host.stopServing();
  for (const client of [...server.clients]) {
    if (client.session) dismissForExit(server, client);
    // A command that is still waiting has not succeeded.
    else if (client !== asker) exitClient(server, client, { status: 1, reason: "server exited" });
  }
  killJobs(server);
}

export function killServer(server: TmuxServer, asker?: TmuxClient): void {
  for (const client of server.clients) if (client.session) controlOf(client)?.serverEnding();
  releaseServer(server, asker);
  for (const session of [...server.sessions.values()]) closeSession(server, session);
  sync(server);
}
