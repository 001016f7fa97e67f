import type { GivenMenu, SessionAdapter } from "../../session/adapter.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { Session } from "../../session/state.ts";
import type { Scene } from "../../session/view/scene.ts";
import { clientFor } from "../lookup.ts";
import type { TmuxServer } from "../model.ts";
import { givenMenu } from "./menu.ts";
import { clearMessage } from "./message.ts";
import { closeOverlay } from "./overlay.ts";
import { popupRect } from "./popup.ts";
import { redrawAll } from "./redraw.ts";
import { drawScene } from "./scene.ts";
import { stopRedrawing } from "./status.ts";
import { arrangeWindow, viewOf } from "./view.ts";

type Drawing = Pick<SessionAdapter, "arrangeFor" | "draw" | "showsNotices" | "popupRect" | "menuOf">;

/** The part of a girih session's adapter that decides what its clients see. */
export function drawingAdapter(server: TmuxServer, home: Session): Drawing {
  return {
    arrangeFor(client, inTab): Arrangement | undefined {
      const view = viewOf(server, home, client);
      return view && arrangeWindow(view, inTab);
    },
    draw(client, scene, arrangement, paint): Scene {
      const view = viewOf(server, home, client);
      return view ? drawScene(view, scene, arrangement, paint) : scene;
    },
    popupRect: (pane) => popupRect(home, pane),
    menuOf(viewer): GivenMenu | undefined {
      const client = clientFor(server, viewer);
      return client && givenMenu(client);
    },
    showsNotices(client): boolean {
      return viewOf(server, home, client)?.isGirihs === false;
    },
  };
}

/** Any notification may change what a status line says. */
export function followForDrawing(server: TmuxServer): void {
  // A redraw has the next command sync every window, so a run of user options shares one.
  const later = server.host.loop.timer(() => redrawAll(server));
  server.events.subscribe(({ name, client, option }) => {
    if (name === "client-detached" && client) {
      if (client.viewer) stopRedrawing(client.viewer.client);
      clearMessage(client);
      closeOverlay(client, "prompt");
      closeOverlay(client, "box");
    }
    if (option?.startsWith("@")) later.setIn(0);
    else redrawAll(server);
  });
}
