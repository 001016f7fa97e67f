import { version } from "../../package.json";
import { failed, invalid, messageOf, UserError } from "../base/errors.ts";
import { liveSessions, requireAnswer, requireLink } from "../directory/sessions.ts";
import { installedExecutable } from "../os/process/self.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { ownSessionName } from "../rpc/own-session.ts";
import { printLine } from "./output.ts";

/** Upgrades the server of a session. It is replaced in place, so its pid, which this returns, stays the same. */
async function upgradeServerOf(name: string): Promise<number | null> {
  const link = await requireLink(name);
  const { server_pid } = await requireAnswer(link);
  try {
    await link.upgrade(installedExecutable());
    return server_pid;
  } catch (error) {
    if (!(error instanceof UserError) || error.code !== "no_session") throw error;
    throw failed(
      `The new server stopped while taking session "${name}" over.`,
      "The old version is started again, and its programs keep running.",
    );
  } finally {
    link.close();
  }
}

function reportUpgraded(names: readonly string[]): void {
  for (const name of names) printLine(`Session "${name}" now runs on girih ${version}.`);
}

async function upgradeAll(): Promise<void> {
  const failures: string[] = [];
  for (const sessions of Map.groupBy(await liveSessions(), ({ server_pid, name }) => server_pid ?? name).values()) {
    const [first, ...others] = sessions.map(({ name }) => name) as [string, ...string[]];
    try {
      await upgradeServerOf(first);
      reportUpgraded([first, ...others]);
    } catch (error) {
      failures.push(
        messageOf(error),
        ...others.map((name) => `Session "${name}" shares its server, and is not upgraded.`),
      );
    }
  }
  if (failures.length > 0) throw failed(failures.join("\n"));
}

export async function upgradeSessions(name: string | undefined, all: boolean): Promise<void> {
  if (all) return upgradeAll();
  const wanted = name ?? (await ownSessionName(BunChannel.open));
  if (!wanted) throw invalid("Name a session, or give --all.");
  const pid = await upgradeServerOf(wanted);
  const sharing = (await liveSessions()).filter(({ server_pid }) => server_pid === pid).map((session) => session.name);
  // A session may have ended since, or have been named by a former name.
  reportUpgraded(sharing.length > 0 ? sharing : [wanted]);
}
