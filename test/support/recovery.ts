import { eventually } from "./eventually.ts";
import type { Session } from "./session.ts";

export function keeperPid(session: Session): Promise<number> {
  return eventually(() => session.home.processes().find(({ command }) => command.endsWith("--keeper"))?.pid ?? null);
}

/** Kills the server, and waits until another answers. */
export async function crash(session: Session, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
  const pid = await session.serverPid();
  process.kill(pid, signal);
  await eventually(async () => (await session.serverPid()) !== pid);
}

/** Kills the server and its keeper together. */
export async function killOutright(session: Session): Promise<void> {
  const [server, keeper] = [await session.serverPid(), await keeperPid(session)];
  process.kill(server, "SIGSTOP");
  process.kill(keeper, "SIGKILL");
  process.kill(server, "SIGKILL");
}
