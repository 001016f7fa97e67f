// Gets a session ready for a client from the web, and clears up one that only greeted it.

import { homeFolder } from "../os/paths.ts";
import type { ConfigPlace, SwitchTarget, Window } from "../protocol/messages.ts";
import { Link } from "../roster/link.ts";
import { isLive, startOrFind } from "../roster/starting.ts";
import { surveySession } from "../roster/survey.ts";
import { webEnvironment } from "./environment.ts";
import { isWelcomeOnly } from "./listing.ts";

export const WELCOME_LAYOUT = "welcome";

/** Resurrects or starts it, unless it is running. */
export async function ensureRunning(
  target: SwitchTarget,
  window: Window,
  place: ConfigPlace | undefined,
): Promise<void> {
  const { name, layout = {}, layoutDir, cwd = homeFolder() } = target;
  if (await isLive(name)) return;
  const options = layoutDir === undefined ? undefined : { layout_dir: layoutDir };
  await startOrFind(
    { name, window, cwd, place, layout, options, resurrect: "waiting", shared: true },
    webEnvironment(),
  );
}

/** Otherwise every visit to the front page would leave a session behind. */
export async function endIfOnlyWelcome(name: string): Promise<void> {
  const session = await surveySession(name);
  if (!session || session.clients > 0 || !isWelcomeOnly(session)) return;
  const link = await Link.open(name);
  await link?.request({ name: "quit" }).catch(() => {});
  link?.close();
}
