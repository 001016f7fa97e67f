import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { type GitHead, readGitHead } from "../../os/files/git-head.ts";
import { type Followed, PathFollower, type WatchServices } from "../../os/files/path-follower.ts";

export type BranchListener = (branch: string | undefined) => void;

/** One folder's branch, read again whenever its repository's `HEAD` changes. */
class FollowedFolder implements Followed {
  readonly listeners = new Set<BranchListener>();
  readonly follower: PathFollower;
  /** Undefined until the first read has ended. */
  head: GitHead | undefined;

  constructor(
    private readonly services: WatchServices,
    private readonly folder: string,
  ) {
    this.follower = new PathFollower(services, this);
    void this.follower.refreshNow();
  }

  paths(): string[] {
    return [this.head?.path ?? join(this.folder, ".git", "HEAD")];
  }

  async refresh(): Promise<void> {
    const { files, loop } = this.services;
    const head = await files.run(this.folder, readGitHead, this.folder).catch((error: unknown): GitHead => {
      // On a mount that does not answer, the branch is not known.
      if (!(error instanceof UserError)) loop.report(error);
      return { path: this.paths()[0]!, branch: undefined };
    });
    this.head = head;
    for (const listener of [...this.listeners]) listener(head.branch);
  }
}

/** A server's knowledge of git branches. It holds a watch for each folder that someone follows, and nothing else. */
export class GitBranches {
  private readonly folders = new Map<string, FollowedFolder>();

  constructor(private readonly services: WatchServices) {}

  /** Calls back once the folder's branch is known and when it may have changed, until the returned function is called. */
  follow(folder: string, listener: BranchListener): () => void {
    const followed = this.folders.getOrInsertComputed(folder, () => new FollowedFolder(this.services, folder));
    followed.listeners.add(listener);
    if (followed.head) listener(followed.head.branch);
    return () => {
      if (!followed.listeners.delete(listener) || followed.listeners.size > 0) return;
      followed.follower.close();
      this.folders.delete(folder);
    };
  }
}
