// Makes a girih server answer as tmux. It is loaded when the first of tmux's requests arrives.

import { followForDrawing } from "./draw/adapter.ts";
import { createNotifications } from "./events.ts";
import type { TmuxHost } from "./host.ts";
import { followKeyTableOption } from "./keys/route.ts";
import type { ServerData, TmuxServer } from "./model.ts";
import { startMonitors } from "./monitors.ts";
import { Runner } from "./queue/runner.ts";
import { sessionAdapter } from "./session-adapter.ts";

export function emptyServer(): ServerData {
  return {
    startedAt: Date.now(),
    options: { server: {}, session: {}, window: {} },
    environment: {},
    next: { session: 0, window: 0, pane: 0 },
    paneIds: {},
    channels: { locked: [], signalled: [] },
    configFiles: [],
  };
}

export function createServer(host: TmuxHost): TmuxServer {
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
  const server = Object.assign(parts, { commands: new Runner(parts as TmuxServer) });
  startMonitors(server);
  followForDrawing(server);
  followKeyTableOption(server);
  return server;
}
