import { version } from "../../package.json";
import { failed, invalid, messageOf, UserError } from "../base/errors.ts";
import { liveSessions, requireAnswer, requireLink } from "../directory/sessions.ts";
import { installedExecutable } from "../os/process/self.ts";
import { printLine } from "./output.ts";

async function upgradeOne(name: string): Promise<string> {
  const link = await requireLink(name);
  await requireAnswer(link);
  try {
    await link.upgrade(installedExecutable());
    return `Session "${name}" now runs on girih ${version}.`;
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

export async function upgradeSessions(name: string | undefined, all: boolean): Promise<void> {
  if (!all) {
    const wanted = name ?? process.env.ZELLIJ_SESSION_NAME;
    if (!wanted) throw invalid("Name a session, or give --all.");
    return printLine(await upgradeOne(wanted));
  }
  const failures: string[] = [];
  for (const session of await liveSessions())
    await upgradeOne(session.name).then(printLine, (error) => failures.push(messageOf(error)));
  if (failures.length > 0) throw failed(failures.join("\n"));
}
