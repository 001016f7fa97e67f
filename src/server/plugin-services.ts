import type { PluginServices } from "../plugins/host/services.ts";
import { markChanged } from "../session/changes.ts";
import type { Session } from "../session/state.ts";
import { createInertScreen } from "./panes/inert-screen.ts";
import { environmentOf } from "./panes/launch.ts";
import type { SessionRuntime } from "./session-runtime.ts";

export function pluginServices(runtime: SessionRuntime): PluginServices {
  return {
    get session(): Session {
      return runtime.session;
    },
    loop: runtime.loop,
    log: runtime.log,
    files: runtime.files,
    watches: runtime.watches,
    createScreen: createInertScreen,
    run: (client, calls) => runtime.run(client, calls),
    holdInput: (client, work) => runtime.inputHolds.hold(client, work),
    report: (error) => runtime.explain(error),
    tell: (client, error) => runtime.tell(client, error),
    edition: () => runtime.session.revision,
    redraw(): void {
      for (const { display } of runtime.attachments) display.invalidate(false);
    },
    environmentOf: (pane) => environmentOf(runtime.session, pane, pane.cwd),
    configFile: () => runtime.settings.configFile(),
    settingsOf: (client) => ({
      layers: () => runtime.settings.layersOf(client),
      async apply(change): Promise<void> {
        try {
          await runtime.settings.change(client, change);
        } finally {
          markChanged(runtime.session);
        }
      },
      previewSave: (change) => runtime.settings.previewSave(client, change),
      save: (change) => runtime.settings.save(client, change),
    }),
    ensureWebServer: async () => (await import("./web-start.ts")).ensureWebServer(runtime),
    tellBrowser: (client, control) => runtime.attachmentOf(client)?.browser?.send(control),
    savedAt: () => runtime.saver.savedAt,
  };
}
