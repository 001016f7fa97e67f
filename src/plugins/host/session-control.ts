import { failed } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import { within } from "../../base/timeout.ts";
import { endSession, forEachSession, removeSession } from "../../directory/removal.ts";
import { afterOn } from "../../os/loop/after.ts";
import { homeFolder } from "../../storage/paths.ts";
import { savesFolder } from "../../storage/saves.ts";
import type { PluginContext } from "../api/define.ts";

// What plugins do to sessions other than their own.

const END_TIMEOUT_MS = 15_000;

export function startingFolder({ folders, isBuiltin }: PluginContext, cwd: string | undefined): string {
  if (cwd === undefined) return folders.host;
  // A built-in plugin passes on what the user has typed.
  return isBuiltin ? resolve(folders.host, cwd.replace(/^~(?=\/|$)/, homeFolder)) : folders.resolve(cwd);
}

export async function killSessions(context: PluginContext, names: readonly string[]): Promise<void> {
  const { session, services } = context;
  const remover = { own: session.name, after: afterOn(services.loop), warn: (text: string) => services.log.warn(text) };
  const kill = async (name: string): Promise<void> => {
    if (name === session.name) return void (await context.act("quit", { force: true }));
    await session.files.ownFoldersAnswer();
    const ending = endSession(name, remover).then(() => true);
    if (!(await within(ending, END_TIMEOUT_MS, remover.after)))
      throw failed(`Session "${name}" has been told to end, and is still running.`);
  };
  return names.length === 1 ? kill(names[0]!) : forEachSession(names, session.name, kill);
}

/** Runs in a file worker. */
export function deleteExited(name: string): Promise<void> {
  return removeSession(name, () => {
    throw failed(`Session "${name}" is running.`);
  });
}

export async function deleteAllExited({ session, services }: PluginContext): Promise<void> {
  const names = (await services.directory.read()).exited.map(({ name }) => name);
  await forEachSession(names, session.name, (name) => services.files.run(savesFolder(), deleteExited, name));
}
