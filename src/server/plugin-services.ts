import type { Directory } from "../directory/directory.ts";
import type { PathWatches } from "../os/files/path-watches.ts";
import type { Loop } from "../os/loop/loop.ts";
import type { SegmentText } from "../plugins/api/view.ts";
import type { PluginServices } from "../plugins/host/services.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import { markChanged } from "../session/changes.ts";
import type { Client, Session } from "../session/state.ts";
import type { AttachedClient } from "./clients/attached-client.ts";
import type { InputHolds } from "./input/input-holds.ts";
import { createInertScreen } from "./panes/inert-screen.ts";
import { environmentOf } from "./panes/launch.ts";
import type { Saver } from "./saving/saver.ts";
import type { Segments } from "./segments/segments.ts";
import type { SourceServices } from "./segments/sources.ts";
import type { Settings } from "./settings/settings.ts";
import { ensureWebServer, type WebStartServices } from "./web-start.ts";

export interface PluginHostServices extends WebStartServices {
  readonly server: { readonly directory: Directory } & SourceServices["server"];
  readonly loop: Loop;
  readonly inputHolds: InputHolds;
  readonly attachments: Iterable<AttachedClient>;
  readonly watches: PathWatches;
  readonly settings: Settings;
  readonly saver: Pick<Saver, "savedAt">;
  attachmentOf(client: Client): AttachedClient | undefined;
  run(client: Client, calls: readonly ActionCall[]): void;
  tell(client: Client, error: unknown): void;
}

export function pluginServices(runtime: PluginHostServices): PluginServices {
  const redraw = (): void => {
    for (const attachment of runtime.attachments) attachment.redraw(false);
  };
  let segments: Segments | undefined;
  return {
    get session(): Session {
      return runtime.session;
    },
    loop: runtime.loop,
    log: runtime.log,
    files: runtime.files,
    watches: runtime.watches,
    directory: runtime.server.directory,
    createScreen: createInertScreen,
    run: (client, calls) => runtime.run(client, calls),
    holdInput: (client, work) => runtime.inputHolds.hold(client, work),
    report: (error) => runtime.explain(error),
    tell: (client, error) => runtime.tell(client, error),
    redraw,
    segments(client, bar): SegmentText[] {
      if (client.config.segments.length === 0) return [];
      segments ??= new (require("./segments/segments.ts") as typeof import("./segments/segments.ts")).Segments(
        runtime,
        redraw,
      );
      return segments.read(client, bar);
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
    lastSessionOf: (client) => runtime.attachmentOf(client)?.lastSession,
    ensureWebServer: () => ensureWebServer(runtime),
    tellBrowser: (client, control) => runtime.attachmentOf(client)?.sendControl(control),
    savedAt: () => runtime.saver.savedAt,
  };
}
