import type { PluginServices } from "../plugins/host/services.ts";
import type { Session } from "../session/state.ts";
import { createInertScreen } from "./panes/inert-screen.ts";
import { environmentOf } from "./panes/launch.ts";
import type { Server } from "./server.ts";

export function pluginServices(server: Server): PluginServices {
  return {
    get session(): Session {
      return server.session;
    },
    loop: server.loop,
    log: server.log,
    files: server.files,
    watches: server.watches,
    createScreen: createInertScreen,
    run: (client, calls) => server.run(client, calls),
    holdInput: (client, work) => server.inputHolds.hold(client, work),
    report: (error) => server.explain(error),
    tell: (client, error) => server.tell(client, error),
    edition: () => server.revision + server.titleRevision,
    redraw(): void {
      for (const { display } of server.attachments) display.sessionChanged(false);
    },
    environmentOf: (pane) => environmentOf(server.session, pane, pane.cwd),
    configFile: () => server.settings.configFile(),
    settingsOf: (client) => ({
      layers: () => server.settings.layersOf(client),
      async apply(change): Promise<void> {
        try {
          await server.settings.change(client, change);
        } finally {
          server.runtime.settleSoon();
        }
      },
      previewSave: (change) => server.settings.previewSave(client, change),
      save: (change) => server.settings.save(client, change),
    }),
    ensureWebServer: async () => (await import("./web-start.ts")).ensureWebServer(server),
    tellBrowser: (client, control) => server.attachmentOf(client)?.browser?.send(control),
    savedAt: () => server.saver.savedAt,
  };
}
