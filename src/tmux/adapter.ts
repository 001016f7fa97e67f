// Makes a girih server answer as tmux. It is loaded when the first of tmux's requests arrives.

import { createNotifications } from "./events.ts";
import type { TmuxHost } from "./host.ts";
import type { CommandRunner, ServerData, TmuxServer } from "./model.ts";
import { sessionAdapter } from "./session-adapter.ts";

function emptyServer(): ServerData {
  return {
    startedAt: Date.now(),
    options: { server: {}, session: {}, window: {} },
    environment: {},
    next: { session: 0, window: 0, pane: 0 },
    paneIds: {},
  };
}

export function createServer(host: TmuxHost, createRunner: (server: TmuxServer) => CommandRunner): TmuxServer {
  const parts: Omit<TmuxServer, "commands"> = {
    ...emptyServer(),
    host,
    events: createNotifications(host),
    adapterFor: (home) => sessionAdapter(parts as TmuxServer, home),
    sessions: new Map(),
    windows: new Map(),
    panes: new Map(),
    clients: new Set(),
  };
  return Object.assign(parts, { commands: createRunner(parts as TmuxServer) });
}
