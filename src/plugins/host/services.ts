import type { ConfigChange } from "../../config/config.ts";
import type { SavePreview } from "../../config/edit/line-changes.ts";
import type { ConfigLayer } from "../../config/layer.ts";
import type { Directory } from "../../directory/directory.ts";
import type { Size } from "../../layout/rect.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import type { PathWatches } from "../../os/files/path-watches.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { ServerControl } from "../../protocol/web.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Log } from "../../storage/log.ts";
import type { SegmentText } from "../api/view.ts";

type Savable = Pick<ConfigChange, "text" | "keyEdits">;

/** One client's config, and the file behind it. */
export interface ClientSettings {
  /** The layers that it shares with other clients, and its own over them. */
  layers(): { shared: readonly ConfigLayer[]; own: readonly ConfigLayer[] };
  apply(change: Savable): Promise<void>;
  previewSave(change: Savable): Promise<SavePreview>;
  /** Writes a change that has been applied. Returns the path of the backup, if one was made. */
  save(change: Savable): Promise<string | undefined>;
}

/** What plugins need of the server, besides the session's ports. */
export interface PluginServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly log: Log;
  readonly files: FileWorkers;
  readonly watches: PathWatches;
  readonly directory: Directory;
  createScreen(size: Size): PaneScreen;
  /** Runs actions as a key would: a failure is shown to the client, not thrown. */
  run(client: Client, calls: readonly ActionCall[]): void;
  /** Keeps the client's keys waiting, for a short time at most, until the work is done. */
  holdInput(client: Client, work: Promise<unknown>): void;
  /** Logs an error, unless it was meant for the user. */
  report(error: unknown): void;
  /** Shows a client an error, until its next key. */
  tell(client: Client, error: unknown): void;
  /** A plugin has something new to show, though the session has not changed. */
  redraw(): void;
  /** What the config's segments say, or nothing if the client does not see `bar`. */
  segments(client: Client, bar: Pane): SegmentText[];
  /** The variables that a program started in a pane would get. */
  environmentOf(pane: Pane): Readonly<Record<string, string>>;
  /** The config file that the session reads, or would read if it existed. */
  configFile(): string | undefined;
  settingsOf(client: Client): ClientSettings;
  /** The session that a client came from, under the name that it had then. */
  lastSessionOf(client: Client): string | undefined;
  /** Starts the web server with the session's config, unless one is running. */
  ensureWebServer(): Promise<void>;
  /** It does nothing unless the client has come through the web server. */
  tellBrowser(client: Client, control: ServerControl): void;
  /** When the session was last saved, in milliseconds since the epoch. */
  savedAt(): number | undefined;
}
