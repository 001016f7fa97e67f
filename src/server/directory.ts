import { Directory } from "../directory/directory.ts";
import { savedSessions } from "../directory/sessions.ts";
import type { Source } from "../directory/sources.ts";
import { PathFollower, type WatchServices } from "../os/files/path-follower.ts";
import { afterOn } from "../os/loop/after.ts";
import { ownFoldersAnswer } from "../storage/own-folders.ts";
import { savesFolder } from "../storage/saves.ts";
import { serverSocketPath } from "../storage/server-sockets.ts";
import { type FeedServices, SessionFeed } from "./session-feed.ts";

/** A server's directory, which reads its own sessions directly and leaves watching and listing saves to file workers. */
export function createDirectory(
  server: FeedServices & WatchServices & { readonly socket: { name: string } | undefined },
): Directory {
  const { loop, files } = server;
  const source: Source = (update, signal) =>
    new Promise((resolve) => {
      const feed = new SessionFeed(server, (sessions) => {
        update(sessions);
        return true;
      });
      signal.addEventListener("abort", () => resolve(feed.close()));
    });
  return new Directory({
    own: { socketPath: () => server.socket && serverSocketPath(server.socket.name), source },
    after: afterOn(loop),
    foldersAnswer: () => ownFoldersAnswer(files),
    listSaved: () => files.run(savesFolder(), savedSessions),
    watch(folders, changed, signal): void {
      const follower = new PathFollower(server, { paths: () => folders, refresh: changed });
      void follower.refreshNow();
      signal.addEventListener("abort", () => follower.close());
    },
    report: loop.report,
  });
}
