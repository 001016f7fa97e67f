import type { ErrorDetails } from "../../base/errors.ts";
import { type ConfigFile, readConfigFile } from "../../config/config-file.ts";
import { candidateFolders, configIn } from "../../config/find.ts";
import { reasonOf } from "../../os/files/files.ts";
import { PathFollower, type WatchServices } from "../../os/files/path-follower.ts";
import { withVariables } from "../../os/process/variables.ts";
import { markChanged } from "../../session/changes.ts";
import type { Notice, Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import type { Settings } from "../settings/settings.ts";

export interface FollowedFileServices extends WatchServices {
  readonly session: Session;
  readonly log: Log;
  readonly settings: Pick<Settings, "kept">;
  explain(error: unknown): ErrorDetails;
}

/** A file in the config folder that is read again whenever it changes. Its errors go to the status bar and the log. */
export class FollowedFile {
  /** Resolves when the file has first been read, or has failed to be. */
  readonly firstRead: Promise<void>;
  private notice: Notice | undefined;
  private file: ConfigFile | undefined;
  private readonly follower: PathFollower | undefined;

  /** `adopt` is given each new version of the file, and throws if it is faulty. */
  constructor(
    private readonly runtime: FollowedFileServices,
    name: string,
    private readonly adopt: (file: ConfigFile | undefined) => void,
  ) {
    const { place } = runtime.settings.kept().source;
    const folders = withVariables(runtime.session.defaults.variables, () => candidateFolders(place));
    // A config file that comes or goes changes which folders are looked in.
    const paths = folders.flatMap((folder) => [`${folder}/${name}`, configIn(folder)]);
    const refresh = async (trouble: unknown): Promise<void> => {
      if (trouble) runtime.log.warn(`${name} may not be reloaded when it changes: ${reasonOf(trouble)}`);
      try {
        this.take(await runtime.files.run(paths[0]!, readConfigFile, place, name));
      } catch (error) {
        this.complain(error);
      }
    };
    if (paths.length > 0) this.follower = new PathFollower(runtime, { paths: () => paths, refresh });
    this.firstRead = this.follower?.refreshNow() ?? Promise.resolve();
  }

  complain(error: unknown): void {
    const { runtime } = this;
    const { message } = runtime.explain(error);
    runtime.log.warn(message);
    this.notice = { level: "error", text: message.split("\n")[0]! };
    for (const client of runtime.session.clients) client.notice = this.notice;
    markChanged(runtime.session);
  }

  close(): void {
    this.follower?.close();
  }

  private take(file: ConfigFile | undefined): void {
    if (!this.notice && Bun.deepEquals(file, this.file)) return;
    this.file = file;
    for (const client of this.runtime.session.clients) if (client.notice === this.notice) client.notice = undefined;
    this.notice = undefined;
    markChanged(this.runtime.session);
    this.adopt(file);
  }
}
