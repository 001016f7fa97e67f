// What a girih session asks of tmux's keys, mouse and modes.

import type { Cover, SessionAdapter } from "../../session/adapter.ts";
import type { Pane } from "../../session/state.ts";
import { noteInput } from "../clients/activity.ts";
import { clientFor, paneFor } from "../lookup.ts";
import type { TmuxServer } from "../model.ts";
import { coverOf } from "./copy/look.ts";
import { isInMode, modeOf } from "./copy/mode.ts";
import { wantsMouse } from "./mouse.ts";
import { filterInput } from "./route.ts";
import { recipientsOf } from "./typing.ts";

export function keysAdapter(
  server: TmuxServer,
): Pick<SessionAdapter, "filterInput" | "wantsMouse" | "recipientsOf" | "coverOf"> {
  return {
    filterInput(own, event): ReturnType<typeof filterInput> {
      const client = event.type === "reply" || event.type === "focus" ? undefined : clientFor(server, own);
      if (client) noteInput(server, client);
      return filterInput(server, own, event);
    },
    wantsMouse(own): boolean | undefined {
      const client = clientFor(server, own);
      return client?.session && !client.session.isOrdinary ? wantsMouse(server, client) : undefined;
    },
    recipientsOf(own): Pane[] | undefined {
      const pane = paneFor(server, own);
      if (!pane) return undefined;
      const recipients = recipientsOf(server, pane);
      // Where tmux has nothing to add, girih's own rules hold: its synced tabs, and the keys of a held pane.
      const isPlain = recipients.length === 1 || (own.held !== undefined && !isInMode(pane));
      return isPlain ? undefined : recipients.map((each) => each.pane);
    },
    coverOf(own, viewer): Cover | undefined {
      const pane = paneFor(server, own);
      // View mode has the output of commands, such as the buffers and the environment.
      if (pane && viewer.watching && viewer.isWeb && modeOf(pane)?.name === "view-mode") return undefined;
      return pane && coverOf(server, pane);
    },
  };
}
