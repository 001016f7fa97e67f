// Finds where a client is to switch to, and which client is to switch. `Attachment.switchTo` then moves it.

import { failed } from "../../base/errors.ts";
import { askSession } from "../../directory/sessions.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { afterOn } from "../../os/loop/after.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Session } from "../../session/state.ts";
import { isSaved, savesFolder } from "../../storage/saves.ts";

export interface LookupServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileWorkers;
}

/** A session may have been renamed since a client left it. One that has gone for good is not to be started afresh. */
export async function currentNameOf({ session, loop, files }: LookupServices, name: string): Promise<string> {
  await session.files.ownFoldersAnswer();
  const running = await askSession(
    name,
    (link) => link.status(),
    (silent) => silent,
    afterOn(loop),
  );
  if (running) return running.name;
  if (await files.run(savesFolder(), isSaved, name)) return name;
  throw failed(`Session "${name}", which this client came from, has ended.`);
}
