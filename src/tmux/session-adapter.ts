// Joins each part of the adapter to the place where a girih session asks for it.

import type { SessionAdapter } from "../session/adapter.ts";
import type { Session } from "../session/state.ts";
import { followStartedPane } from "./control/client.ts";
import { drawingAdapter } from "./draw/adapter.ts";
import { endPopup } from "./draw/popup.ts";
import { keysAdapter } from "./keys/adapter.ts";
import { clientsOf, ownerOf, paneFor, windowFor } from "./lookup.ts";
import type { TmuxServer } from "./model.ts";
import { monitorHome } from "./monitors.ts";
import { endPane } from "./panes/ending.ts";
import { borderStatusOf, layOutWindow } from "./panes/layout.ts";
import { suspendIfBusy } from "./queue/new-panes.ts";
import { handOnWindows } from "./tree/hand-on.ts";
import { programStart } from "./tree/spawn.ts";

export function sessionAdapter(server: TmuxServer, home: Session): SessionAdapter {
  home.events.subscribe((event) => {
    if (event.type !== "pane_started") return;
    followStartedPane(server, home, event.pane);
    suspendIfBusy(server, home, event.pane);
  });
  return {
    layOut(tab): void {
      const window = windowFor(server, tab);
      if (window) layOutWindow(server, window);
    },
    borderStatusOf,
    countOtherClients(): number {
      const session = ownerOf(server, home);
      return session ? clientsOf(server, session).filter(({ isControl }) => isControl).length : 0;
    },
    ...keysAdapter(server),
    programEnded: (pane, status, ending) =>
      endPopup(pane, status, ending) || endPane(server, home, pane, status, ending),
    isDead: (pane) => paneFor(server, pane)?.dead !== undefined,
    ...monitorHome(server, home),
    ...drawingAdapter(server, home),
    beforeEnd: () => handOnWindows(server, home),
    programStart: (pane) => programStart(server, home, pane),
  };
}
