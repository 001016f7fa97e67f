// The lines that tell a control client of changes. As in tmux, each describes the server as it is when the line is sent.

import { expand } from "../formats/expand.ts";
import { linkTo, targetOf } from "../lookup.ts";
import type { Notification, TmuxClient, TmuxServer } from "../model.ts";

type Describe = (notification: Notification, reader: TmuxClient, server: TmuxServer) => string | false | undefined;

const LAYOUT = "%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}";

function aboutWindow(verb: string, isNamed: boolean = false): Describe {
  return ({ window }, { session }) =>
    window &&
    session &&
    `%${linkTo(session, window) ? "" : "unlinked-"}window-${verb} @${window.id}${isNamed ? ` ${window.name}` : ""}`;
}

export const DESCRIPTIONS: Readonly<Record<string, Describe | undefined>> = {
  "pane-mode-changed": ({ pane }) => pane && `%pane-mode-changed %${pane.id}`,
  "window-layout-changed": ({ window }, { session }, server) => {
    const link = window && session && linkTo(session, window);
    return link && link.window.panes.length > 0 && expand(server, LAYOUT, targetOf(link));
  },
  "window-pane-changed": ({ window }) => window && `%window-pane-changed @${window.id} %${window.active.id}`,
  "window-linked": aboutWindow("add"),
  "window-unlinked": aboutWindow("close"),
  "window-renamed": aboutWindow("renamed", true),
  "client-session-changed": ({ client }, reader) => {
    if (!client?.session || !reader.session) return undefined;
    const session = `$${client.session.id} ${client.session.name}`;
    return client === reader ? `%session-changed ${session}` : `%client-session-changed ${client.name} ${session}`;
  },
  "client-detached": ({ client }, reader) => client && client !== reader && `%client-detached ${client.name}`,
  "session-renamed": ({ session }) => session && `%session-renamed $${session.id} ${session.name}`,
  "session-created": () => "%sessions-changed",
  "session-closed": () => "%sessions-changed",
  "session-window-changed": ({ session }, _reader, { sessions }) =>
    session && sessions.has(session.id) && `%session-window-changed $${session.id} @${session.current.window.id}`,
  "paste-buffer-changed": ({ buffer }) => `%paste-buffer-changed ${buffer}`,
  "paste-buffer-deleted": ({ buffer }) => `%paste-buffer-deleted ${buffer}`,
};
