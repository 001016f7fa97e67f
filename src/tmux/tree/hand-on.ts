import { attempt } from "../../base/eventual.ts";
import type { Session } from "../../session/state.ts";
import { groupOf, ownerOf } from "../lookup.ts";
import type { TmuxServer } from "../model.ts";
import { moveHome } from "./apply.ts";
import { closeSession } from "./sessions.ts";
import { syncAround } from "./sync.ts";
import { closeLink } from "./windows.ts";

/**
 * For a session that girih is about to end. A window that another of girih's sessions shows too goes on there, as after
 * tmux's `kill-session`, and the session lets go of those that live elsewhere, so that it does not outlast its home.
 */
export function handOnWindows(server: TmuxServer, home: Session): void {
  syncAround(server, () => {
    const owner = ownerOf(server, home);
    for (const window of server.windows.values()) {
      const heir = window.links.find(({ session }) => session.home && session.home !== home)?.session.home;
      if (window.home !== home || !heir) continue;
      attempt(
        () => moveHome(window, heir),
        (error) => server.host.logError(error),
      );
    }
    // Unlinking would take the windows from the rest of its group too.
    if (owner && groupOf(server, owner).some((member) => member !== owner && member.home)) closeSession(server, owner);
    for (const link of owner?.links ?? []) if (link.window.home !== home) closeLink(server, link);
  });
}
